//! Folders of solutions and folders of tests, as people have them.

use std::os::unix::fs::symlink;

use crate::support::{Desk, Run, bundled, c_main, gather_with, need, utf16};

/// A class with a right, two like-minded wrong, a crashing and a broken solution.
pub fn class() -> Desk {
    let desk = Desk::new();
    desk.write("class/s2/main.c", bundled("gather", "accepted/bfs.c"));
    desk.write("class/s10/main.c", gather_with("< level", "< 99"));
    desk.write("class/张伟/main.c", gather_with("cell - '0'", "cell"));
    desk.write("class/s3/main.c", gather_with("    return 0;", "    return knights == 9;"));
    desk.write("class/s4/huge.c", vec![b' '; 2 << 20]);
    desk
}

#[test]
fn a_class_ends_in_one_table() {
    need!("c", "mkfifo");
    let desk = class();
    for ignored in [
        "__MACOSX/main.c",
        ".git/hook.c",
        "s2/._main.c",
        "s2/target/debug/build.rs",
        "s2/main.o",
        "notes.docx",
    ] {
        desk.write(format!("class/{ignored}"), "junk");
    }
    symlink("..", desk.path("class/s2/loop")).unwrap();
    symlink(desk.path("one/1.ans"), desk.path("class/peek.c")).unwrap();
    assert_eq!(Run::of(&mut desk.command_of("mkfifo", "class/pipe.c")).code, 0);
    desk.judge("test gather class").expect(1, "5 solutions").snapshot("class");

    let paths = |shard: &str| -> Vec<_> {
        desk.solutions(&format!("test gather class --no-shrink --shard {shard}"))
            .iter()
            .map(|s| s["path"].to_string())
            .collect()
    };
    let [all, first, second] = ["1/1", "1/2", "2/2"].map(paths);
    assert_eq!((first.len(), second.len()), (3, 2));
    assert!(all.iter().all(|path| first.contains(path) != second.contains(path)));
    desk.judge("test gather class --shard 6/6").expect(2, "is empty");
}

#[test]
fn the_first_failure_in_test_order_counts_with_any_jobs() {
    need!("c");
    let desk = Desk::new();
    for number in 1..=12 {
        desk.write(format!("many/{number}.in"), number.to_string())
            .write(format!("many/{number}.ans"), "ok");
    }
    desk.write("a.c", c_main(r#"int n; scanf("%d", &n); if (n == 9) usleep(300000); if (n == 10) abort(); puts(n == 9 ? "no" : "ok");"#));
    for jobs in [1, 4] {
        let solution = &desk.solutions(&format!("test many a.c --jobs {jobs}"))[0];
        assert_eq!(
            (&solution["verdict"], &solution["cases"], &solution["failure"]["test"]),
            (&"WA".into(), &9.into(), &"9".into())
        );
        assert_eq!(solution["tests"].as_array().unwrap().len(), 9);
    }
    desk.judge("test many a.c --all")
        .expect(1, "fails test 9; 10/12 passed")
        .expect(1, "using 2 s")
        .expect(1, "using 1024 MiB");
}

#[test]
fn tests_saved_on_windows_give_the_same_verdict() {
    need!("python");
    let desk = Desk::new();
    desk.write("a.py", bundled("moves", "accepted/bfs.py"));
    desk.write("t/input/1.txt", utf16("A1 h8\n\n"))
        .write("t/output/1.txt", utf16("To get from a1 to h8 takes 6 knight moves.\n"));
    desk.write("t/more/input2.txt", "\u{feff}b1 c3\r\n");
    desk.judge("test moves a.py --tests t").expect(0, "passed 2 tests");
    desk.judge("test moves a.py --tests t/more/input2.txt").expect(0, "passed 1 test");
    let typed = std::fs::File::open(desk.path("t/more/input2.txt")).unwrap();
    Run::of(desk.command("test moves a.py --tests -").stdin(typed)).expect(0, "passed 1 test");
}

#[test]
fn no_file_among_the_tests_is_misread_or_passed_over_in_silence() {
    need!("c");
    let desk = Desk::new();
    desk.write("a.c", c_main("puts(\"ok\");"));
    desk.write("t/1.in", "").write("t/1.out", "ok\r\r\n").write("t/1.sol", c_main(""));
    desk.write("t/2.in.gz", "").write("t/3.ans", "").write("t/notes.md", "");
    let run = desk.judge("test t a.c");
    run.expect(0, "t/1.sol is not used")
        .expect(0, "t/2.in.gz is neither")
        .expect(0, "t/3.ans has no input");
    assert!(!run.out.contains("notes.md"));
}

#[test]
fn faulty_or_missing_tests_are_never_the_contestants_fault() {
    let desk = Desk::new();
    desk.write("a.rs", "")
        .write("t/1.in", "1 2\n11\n")
        .write("t/1.out", "0\n")
        .write("t/2.in", "1 2\n1x\n")
        .write("none/notes.md", "");
    desk.judge("test gather a.rs --tests t")
        .expect(2, "t/1.out: line 1 is \"0\", but the reference says \"-1\"")
        .expect(2, "t/2.in: line 2, column 2");
    desk.judge("test t a.rs").expect(2, "t/2.in: it has no answer file");
    desk.judge("test gather a.rs --tests none").expect(2, "found no tests");
    desk.judge("test gather a.rs --tests nowhere").expect(2, "cannot read nowhere");
    desk.judge("test gather none").expect(2, "found no source files");
    desk.judge("test gathr a.rs").expect(2, "neither a folder nor one of moves");

    std::fs::File::create(desk.path("t/3.in")).unwrap().set_len(257 << 20).unwrap();
    desk.judge("test gather a.rs --tests t").expect(2, "larger than the limit of 256 MiB");
    desk.write(format!("none/{}1.in", "d/".repeat(33)), "");
    desk.judge("test gather a.rs --tests none").expect(2, "more than 32 folders deep");
}
