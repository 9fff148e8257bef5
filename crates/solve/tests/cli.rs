//! What `solve` prints, and how it treats pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use insta_cmd::assert_cmd_snapshot;

const SAMPLE: &str = "3 5\n47.48\n4744.\n7....\n";

fn solve(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
    command.args(args);
    command
}

fn start(args: &[&str]) -> Child {
    solve(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Feeds `input` up to `times` times, until `solve` stops reading.
fn feed(mut child: Child, input: &[u8], times: usize) -> (Output, usize) {
    let mut stdin = child.stdin.take().unwrap();
    let fed = (0..times).take_while(|_| stdin.write_all(input).is_ok()).count();
    drop(stdin);
    (child.wait_with_output().unwrap(), fed)
}

#[test]
fn explanations() {
    assert_cmd_snapshot!("moves", solve(&["--explain"]).pass_stdin("a1 b2\nf6 f6\n"));
    assert_cmd_snapshot!("meeting", solve(&["gather", "--explain"]).pass_stdin(SAMPLE));
    let impossible = "3 4\n9...\n....\n.11.\n";
    assert_cmd_snapshot!("conflict", solve(&["gather-spaced", "--explain"]).pass_stdin(impossible));
}

#[test]
fn refusals() {
    assert_cmd_snapshot!("bad_square", solve(&[]).pass_stdin("\ne2 e4\ni9 a1\na1 a1\n"));
    assert_cmd_snapshot!("lone_square", solve(&[]).pass_stdin("\n  e2\n"));
    assert_cmd_snapshot!("text_after_board", solve(&["gather"]).pass_stdin("1 1\n1\n1 1\n"));
    assert_cmd_snapshot!("unknown_problem", solve(&[]).pass_stdin("# notes\n"));
}

#[test]
fn files_saved_on_windows_give_the_clean_output() {
    for (clean, answer) in
        [(SAMPLE, "17\n"), ("b1 c3\n", "To get from b1 to c3 takes 1 knight moves.\n")]
    {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for input in [clean.as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(feed(start(&[]), input, 1).0.stdout, answer.as_bytes());
        }
    }
}

#[test]
fn an_endless_token_is_refused_before_it_ends() {
    for (problem, byte) in [("moves", b'a'), ("gather", b'0')] {
        let (output, fed) = feed(start(&[problem]), &[byte; 4096], 10_000);
        assert_eq!(output.status.code(), Some(2));
        assert!(fed < 10_000);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = start(&["moves"]);
    drop(child.stdout.take());
    let (output, _) = feed(child, b"a1 h8\n", 100_000);
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn each_query_is_answered_before_the_next_is_read() {
    let mut child = start(&["moves"]);
    let mut stdin = child.stdin.take().unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let (send, answers) = std::sync::mpsc::channel();
    std::thread::spawn(move || stdout.lines().try_for_each(|line| send.send(line.unwrap())));
    for typed in ["a1 h8\n", "A1  h8\n\n\n", "a1 h8\r\n \nb"] {
        stdin.write_all(typed.as_bytes()).unwrap();
        let answer = answers.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
        assert_eq!(answer, "To get from a1 to h8 takes 6 knight moves.");
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}
