//! Headers that the user names, and builds that follow their edits.

use std::fs::File;

use crate::support::{Ended, Workdir, c_main, need};

fn including(name: &str) -> String {
    format!("#include {name}\n{}", c_main("puts(WORD);"))
}

/// Keeps the file's size and date, as restoring a backup may.
fn define_word(dir: &Workdir, header: &str, word: &str) {
    dir.write(header, format!("#define WORD \"{word}\"\n"));
    let file = File::options().write(true).open(dir.path(header)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    // A build that follows an edit more closely than this is never used again.
    std::thread::sleep(std::time::Duration::from_millis(40));
}

#[test]
fn a_named_header_is_found_and_its_edit_gives_a_new_build() {
    need!("c");
    let dir = Workdir::new();
    let lib = dir.path("my lib").display().to_string();
    dir.write("my lib/all", "#include \"inner/word.h\"\n");
    dir.write("reads.toml", format!("[c]\nreads = [{lib:?}]"));
    dir.write("flags.toml", "[c]\nflags = ['-isystem', 'my lib']");
    let ways = [
        ("<all>", format!("--flags \"c='-I{lib}'\""), ""),
        ("<all>", "--flags \"c=-I 'my lib'\"".to_owned(), ""),
        ("\"../my lib/all\"", "--flags c=-I.".to_owned(), ""),
        ("<stdio.h>", "--flags \"c=-include 'my lib/inner/word.h'\"".to_owned(), ""),
        ("<all>", "--languages flags.toml".to_owned(), ""),
        ("<all>", String::new(), "my lib"),
        (&format!("\"{lib}/all\""), "--languages reads.toml".to_owned(), ""),
        (&format!("\"{lib}/all\""), "--no-sandbox".to_owned(), ""),
        ("<all>", "--no-sandbox --flags \"c=-I 'my lib'\"".to_owned(), ""),
    ];
    for (name, options, variable) in ways {
        dir.write("work/a.c", including(name));
        for (word, code, verdict) in [("ok", 0, "AC"), ("no", 1, "WA")] {
            define_word(&dir, "my lib/inner/word.h", word);
            let mut judge = dir.command(&format!("test one work/a.c {options}"));
            Ended::of(judge.env("CPATH", variable)).expect(code, verdict);
        }
    }
}

#[test]
fn a_new_header_that_stands_before_the_old_one_gives_a_new_build() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", including("<word.h>")).write("first/other.h", "");
    define_word(&dir, "second/word.h", "ok");
    dir.judge("test one a.c --flags 'c=-Ifirst -Isecond'").expect(0, "AC");
    define_word(&dir, "first/word.h", "no");
    dir.judge("test one a.c --flags 'c=-Ifirst -Isecond'").expect(1, "WA");
}

#[test]
fn a_build_in_any_language_follows_what_it_read() {
    need!("rust");
    let dir = Workdir::new();
    dir.write("reads.toml", format!("[rust]\nreads = [\"{{1}}/lib\", {:?}]", dir.path("lib")));
    dir.write("a.rs", format!("fn main() {{ print!(include_str!({:?})) }}", dir.path("lib/word")));
    for (word, code, verdict) in [("ok", 0, "AC"), ("no", 1, "WA")] {
        dir.write("lib/word", word)
            .judge("test one a.rs --languages reads.toml")
            .expect(code, verdict);
    }
}

#[test]
fn tests_and_other_solutions_in_an_include_folder_stay_closed() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("library.c", "#define WORD \"ok\"\n")
        .write("class/s1/word.h", "#define WORD \"ok\"\n");
    dir.write("right.c", c_main("puts(\"ok\");")).write("old/1.out", "").write("old/01", "");
    std::os::unix::fs::symlink("one/1.ans", dir.path("linked.h")).unwrap();
    dir.write("class/s2/a.c", including("\"library.c\""));
    dir.judge("test one class --flags c=-I.").expect(0, "AC");
    for secret in ["one/1.ans", "old/1.out", "old/01", "linked.h", "right.c", "class/s1/word.h"] {
        dir.write("class/s2/a.c", including(&format!("\"{secret}\"")));
        dir.judge("test one class --flags c=-I.")
            .expect(1, &format!("{secret}: Permission denied"))
            .expect(1, "note: the sandbox");
    }
}
