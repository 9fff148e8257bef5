//! Folders of solutions and folders of tests, as people have them.

use std::os::unix::fs::symlink;

use crate::support::{Ended, Workdir, bundled, c_main, gather_with, need, utf16};

/// A class with a right, two like-minded wrong, a crashing and a broken solution.
pub fn class() -> Workdir {
    let dir = Workdir::new();
    dir.write("class/s2/main.c", bundled("gather", "accepted/bfs.c"));
    dir.write("class/s10/main.c", gather_with("< level", "< 99"));
    dir.write("class/张伟/main.c", gather_with("cell - '0'", "cell"));
    dir.write("class/s3/main.c", gather_with("    return 0;", "    return knights == 9;"));
    dir.write("class/s4/huge.c", vec![b' '; 2 << 20]);
    dir
}

#[test]
fn a_class_ends_in_one_table() {
    need!("c", "mkfifo");
    let dir = class();
    for ignored in [
        "__MACOSX/main.c",
        ".git/hook.c",
        "s2/._main.c",
        "s2/target/debug/build.rs",
        "s2/main.o",
        "notes.docx",
    ] {
        dir.write(format!("class/{ignored}"), "junk");
    }
    symlink("..", dir.path("class/s2/loop")).unwrap();
    symlink(dir.path("one/1.ans"), dir.path("class/peek.c")).unwrap();
    assert_eq!(Ended::of(&mut dir.command_of("mkfifo", "class/pipe.c")).code, 0);
    dir.judge("test gather class").expect(1, "5 solutions").snapshot("class");

    let paths = |shard: &str| -> Vec<_> {
        dir.solutions(&format!("test gather class --no-shrink --shard {shard}"))
            .iter()
            .map(|s| s["path"].to_string())
            .collect()
    };
    let [all, first, second] = ["1/1", "1/2", "2/2"].map(paths);
    assert_eq!((first.len(), second.len()), (3, 2));
    assert!(all.iter().all(|path| first.contains(path) != second.contains(path)));
    dir.judge("test gather class --shard 6/6").expect(2, "is empty");
}

#[test]
fn the_first_failure_in_test_order_counts_with_any_jobs() {
    need!("c");
    let dir = Workdir::new();
    for number in 1..=12 {
        dir.write(format!("many/{number}.in"), number.to_string())
            .write(format!("many/{number}.ans"), "ok");
    }
    dir.write("a.c", c_main(r#"int n; scanf("%d", &n); if (n == 9) usleep(300000); if (n == 10) abort(); puts(n == 9 ? "no" : "ok");"#));
    for jobs in [1, 4] {
        let solution = &dir.solutions(&format!("test many a.c --jobs {jobs}"))[0];
        assert_eq!(
            (&solution["verdict"], &solution["cases"], &solution["failure"]["test"]),
            (&"WA".into(), &9.into(), &"9".into())
        );
        assert_eq!(solution["tests"].as_array().unwrap().len(), 9);
    }
    dir.judge("test many a.c --all")
        .expect(1, "fails test 9; 10/12 passed")
        .expect(1, "using 2 s")
        .expect(1, "using 1024 MiB");
}

#[test]
fn tests_saved_on_windows_give_the_same_verdict() {
    need!("python");
    let dir = Workdir::new();
    dir.write("a.py", bundled("moves", "accepted/bfs.py"));
    dir.write("t/input/1.txt", utf16("A1 h8\n\n"))
        .write("t/output/1.txt", utf16("To get from a1 to h8 takes 6 knight moves.\n"));
    dir.write("t/more/input2.txt", "\u{feff}b1 c3\r\n");
    dir.judge("test moves a.py --tests t").expect(0, "passed 2 tests");
    dir.judge("test moves a.py --tests t/more/input2.txt").expect(0, "passed 1 test");
    let typed = std::fs::File::open(dir.path("t/more/input2.txt")).unwrap();
    Ended::of(dir.command("test moves a.py --tests -").stdin(typed)).expect(0, "passed 1 test");
}

#[test]
fn no_file_among_the_tests_is_misread_or_passed_over_in_silence() {
    need!("c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("puts(\"ok\");"));
    dir.write("t/1.in", "").write("t/1.out", "ok\r\r\n").write("t/1.sol", c_main(""));
    dir.write("t/2.in.gz", "").write("t/3.ans", "").write("t/notes.md", "");
    let run = dir.judge("test t a.c");
    run.expect(0, "t/1.sol is not used")
        .expect(0, "t/2.in.gz is neither")
        .expect(0, "t/3.ans has no input");
    assert!(!run.out.contains("notes.md"));
}

#[test]
fn faulty_or_missing_tests_are_never_the_contestants_fault() {
    let dir = Workdir::new();
    dir.write("a.rs", "")
        .write("t/1.in", "1 2\n11\n")
        .write("t/1.out", "0\n")
        .write("t/2.in", "1 2\n1x\n")
        .write("none/notes.md", "");
    dir.judge("test gather a.rs --tests t")
        .expect(2, "t/1.out: line 1 is \"0\", but the reference says \"-1\"")
        .expect(2, "t/2.in: line 2, column 2");
    dir.judge("test t a.rs").expect(2, "t/2.in: it has no answer file");
    dir.judge("test gather a.rs --tests none").expect(2, "found no tests");
    dir.judge("test gather a.rs --tests nowhere").expect(2, "cannot read nowhere");
    dir.judge("test gather none").expect(2, "found no source files");
    dir.judge("test gathr a.rs").expect(2, "neither a folder nor one of moves");

    std::fs::File::create(dir.path("t/3.in")).unwrap().set_len(257 << 20).unwrap();
    dir.judge("test gather a.rs --tests t").expect(2, "larger than the limit of 256 MiB");
    dir.write(format!("none/{}1.in", "d/".repeat(33)), "");
    dir.judge("test gather a.rs --tests none").expect(2, "more than 32 folders deep");
}
