//! `judge run`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Ended, JUDGE, Workdir, c_main, c_printing, need, utf16};

#[test]
fn the_streams_pass_through_from_a_file_or_a_pipe() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("a.c", c_printing("(fputs(\"aside\", stderr), 2 * n)"))
        .write("saved.txt", utf16("21\n"));
    for line in ["judge run a.c < saved.txt", "echo 21 | judge run a.c"] {
        let Ended { code, out, err } = dir.shell(line);
        assert_eq!((code, &*out, &*err), (0, "42\n", "aside"));
    }
    dir.write("flood.c", c_main("for (;;) puts(\"y\");"));
    let Ended { out, err, .. } = dir.shell("judge run flood.c | head -n 1");
    assert_eq!((&*out, &*err), ("y\n", ""));
}

#[test]
fn it_is_contained_and_limited_and_a_bad_end_is_explained() {
    need!("sandbox", "c");
    let dir = Workdir::new();
    dir.write("peek.c", c_main(&format!("return !fopen({:?}, \"r\");", dir.path("one/1.ans"))));
    dir.judge("run peek.c").expect(1, "ended with exit code 1");
    dir.write("slow.c", c_main("for (;;);")).judge("run slow.c --time-limit 0.1").expect(1, "TLE");
    dir.write("sleepy.c", c_main("sleep(30);"))
        .judge("run sleepy.c --time-limit 0.1")
        .expect(1, "sleeps");
    dir.write("broken.c", "int main(").judge("run broken.c").expect(1, "does not build");
    dir.write("zero.c", c_printing("7 / n"))
        .shell("echo 0 | judge run zero.c")
        .expect(1, "zero.c:7: this divides by zero");
    dir.write("large.c", c_printing("n * n"));
    assert_eq!(dir.shell("echo 99999 | judge run large.c").err, "");
    dir.shell("echo 99999 | judge run large.c --debug").expect(0, "99999 * 99999 overflows int");
}

#[test]
fn it_answers_before_its_input_ends_and_waiting_for_that_is_free() {
    need!("c");
    let dir = Workdir::new();
    dir.write(
        "a.c",
        c_main("for (int n; scanf(\"%d\", &n) == 1; fflush(stdout)) printf(\"%d\\n\", n + 1);"),
    );
    let mut command = dir.command("run a.c --time-limit 0.05");
    let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (judge.stdin.take().unwrap(), BufReader::new(judge.stdout.take().unwrap()).lines());
    for number in [1, 5] {
        writeln!(input, "{number}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), (number + 1).to_string());
        // Longer than it may sleep.
        std::thread::sleep(std::time::Duration::from_millis(800));
    }
    drop(input);
    assert!(judge.wait().unwrap().success());
}

/// Types only once it has seen the prompt, then presses Ctrl-D, and prints all that it saw.
const TYPIST: &str = r#"
import os, pty, signal, sys
child, terminal = pty.fork()
signal.alarm(60)
if child == 0:
    os.execv(sys.argv[1], sys.argv[1:])
seen = b""
while b"n? " not in seen:
    seen += os.read(terminal, 999)
os.write(terminal, b"20\n22\n\x04")
while b"done" not in seen:
    seen += os.read(terminal, 999)
print(seen, os.waitpid(child, 0)[1])
"#;

#[test]
fn at_a_terminal_a_prompt_shows_at_once_and_only_text_gets_through() {
    need!("sandbox", "c", "python");
    let dir = Workdir::new();
    let body = r#"int n, sum = 0; printf("n? "); scanf("%d", &sum); FILE *rest = fopen("/dev/stdin", "r");
        while (fscanf(rest, "%d", &n) == 1) sum += n; printf("\033]0;title\a%d done\n", sum);"#;
    dir.write("a.c", c_main(body)).write("typist.py", TYPIST);
    let ended = dir.shell(&format!("python3 typist.py {JUDGE} run a.c"));
    assert!(!ended.expect(0, "42 done").expect(0, "' 0\n").out.contains("title"), "{ended:?}");
}

#[test]
fn a_leftover_freopen_is_named_though_the_program_ends_well() {
    need!("supervisor", "c");
    let dir = Workdir::new();
    dir.write("a.c", c_main("freopen(\"in.txt\", \"r\", stdin); getchar();"));
    for line in ["judge run a.c < one/1.in", "echo 1 | judge run a.c"] {
        dir.shell(line).expect(0, "a.c:7: this opens \"in.txt\"");
    }
}

#[test]
fn a_runtime_that_sets_the_terminals_modes_ends_well() {
    need!("sandbox", "javascript", "python");
    let dir = Workdir::new();
    let source = "console.log('n? '); console.log(require('fs').readFileSync(0).length, 'done')";
    dir.write("a.js", source).write("typist.py", TYPIST);
    dir.shell(&format!("python3 typist.py {JUDGE} run a.js"))
        .expect(0, "6 done")
        .expect(0, "' 0\n");
}
