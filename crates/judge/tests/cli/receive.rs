//! `judge receive`, with requests in the format that Competitive Companion documents.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::support::{JUDGE, Workdir, need};

const AS_THE_EXTENSION: &str =
    "Host: localhost:1\r\nContent-Type: application/json\r\nOrigin: moz-extension://a";

struct Receiver {
    judge: Child,
    address: String,
    _errors: BufReader<ChildStderr>,
}

impl Receiver {
    fn start(dir: &Workdir, options: &str) -> Self {
        let mut command = dir.command_of(JUDGE, &format!("receive --port 0 --out got {options}"));
        let mut judge = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut errors, mut first) = (BufReader::new(judge.stderr.take().unwrap()), String::new());
        errors.read_line(&mut first).unwrap();
        let address = first.split(' ').nth(2).unwrap().trim_end_matches('.').to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{first}");
        Self { judge, address, _errors: errors }
    }

    fn status(&self, request: &str) -> u16 {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), [0; 12]);
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_exact(&mut reply).unwrap();
        str::from_utf8(&reply[9..]).unwrap().parse().unwrap()
    }

    fn post(&self, headers: &str, body: &Value) -> u16 {
        let body = body.to_string();
        self.status(&format!(
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        let _ = self.judge.kill();
        let _ = self.judge.wait();
    }
}

fn problem(name: &str, answer: &str) -> Value {
    json!({
        "name": name, "group": "A round", "url": "https://example.org/a", "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "tests": [{"input": "21\n", "output": answer}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "A"}},
        "batch": {"id": "one", "size": 2},
    })
}

fn folders(dir: &Workdir) -> Vec<String> {
    let entries = dir.path("got").read_dir().into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_contest_becomes_folders_that_are_ready_to_judge() {
    need!("python");
    let dir = Workdir::new();
    let mut receiver = Receiver::start(&dir, "--once");
    let _unused = TcpStream::connect(&receiver.address).unwrap();
    let mut with_files = problem("B. 跳马", "42");
    (with_files["input"], with_files["timeLimit"]) =
        (json!({"type": "file", "fileName": "b.in"}), Value::Null);
    for body in [problem("A. Double It", "42\n"), with_files] {
        assert_eq!(receiver.post(AS_THE_EXTENSION, &body), 200);
    }
    assert!(receiver.judge.wait().unwrap().success());
    dir.write("a.py", "print(2 * int(input()))")
        .write("b.py", "print(2 * int(open('b.in').read()))");
    let solution = dir.solutions("test got/a-double-it a.py").remove(0);
    assert_eq!(
        json!([solution["verdict"], solution["time_limit_ms"], solution["memory_limit_mib"]]),
        json!(["AC", 1500, 256])
    );
    dir.judge("test got/b-跳马 b.py").expect(0, "AC");
}

#[test]
fn names_stay_text_and_nothing_is_overwritten() {
    let dir = Workdir::new();
    let receiver = Receiver::start(dir.write("got/a/mine.cpp", "mine"), "");
    let odd = "../../$(x)\"\nchecker = 'y'";
    for (name, answer) in [("A", "1"), ("A", "1"), ("A", "2"), (odd, "1"), ("..", "1")] {
        assert_eq!(receiver.post(AS_THE_EXTENSION, &problem(name, answer)), 200);
    }
    assert_eq!(folders(&dir), ["a", "a-2", "a-3", "problem", "x-checker-y"]);
    assert_eq!([dir.read("got/a/mine.cpp"), dir.read("got/a-2/1.ans")], ["mine", "1\n"]);
    let settings: toml::Table = dir.read("got/x-checker-y/judge.toml").parse().unwrap();
    assert!(settings["name"].as_str() == Some(odd) && !settings.contains_key("checker"));
}

#[test]
fn what_a_page_could_send_or_what_is_no_problem_is_refused() {
    let dir = Workdir::new();
    let (receiver, good) = (Receiver::start(&dir, ""), problem("A", "1"));
    for (old, new, status) in [
        ("moz-extension://a", "https://example.org", 403),
        ("moz-extension://a", "null", 403),
        ("localhost:1", "localhost.example.org:1", 403),
        ("application/json", "text/plain; application/json", 415),
    ] {
        assert_eq!(receiver.post(&AS_THE_EXTENSION.replace(old, new), &good), status, "{new}");
    }
    assert_eq!(receiver.status("OPTIONS / HTTP/1.1\r\nHost: localhost\r\n\r\n"), 405);
    assert_eq!(
        receiver.status(&format!(
            "POST / HTTP/1.1\r\n{AS_THE_EXTENSION}\r\nContent-Length: 99999999\r\n\r\n"
        )),
        413
    );
    let mut with_path = good;
    with_path["output"] = json!({"type": "file", "fileName": "../x"});
    for body in [json!([]), with_path] {
        assert_eq!(receiver.post(AS_THE_EXTENSION, &body), 400);
    }
    assert_eq!(folders(&dir), [""; 0]);
}
