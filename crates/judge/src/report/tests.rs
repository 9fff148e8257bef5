//! From evaluations to each format.

use std::time::Duration;

use serde_json::{Value, json};

use super::message::message;
use super::*;
use crate::build::CompileErrors;
use crate::compare::Comparison;
use crate::error::{Error, Exit};
use crate::evaluate::tests::{LANGUAGE, test};
use crate::evaluate::{Clue, Evaluation, Failure, Judged, Measurement, Reason};
use crate::sandbox::{End, Refusal};
use crate::task::{TaskLimits, TestSet};
use crate::verdict::Verdict;

/// Passes one test, and has `reason` on the second.
fn judged(reason: Option<Reason>) -> Evaluation {
    let verdicts = [Verdict::AC, reason.as_ref().map_or(Verdict::AC, Reason::verdict)];
    let run = |verdict| {
        let cpu = Duration::from_micros(1500);
        Measurement {
            test: "t".into(),
            verdict,
            cpu,
            wall: cpu,
            memory_kib: 2048,
            was_stopped: false,
            is_remembered: false,
            points: None,
            message: String::new(),
        }
    };
    let failure = |reason| Failure {
        found: Some(test("1 2 3", "6")),
        shown: test("1 2", "3"),
        reason,
        run: run(verdicts[1]),
        slip: None,
        findings: Vec::new(),
        output: b"4".into(),
        stderr: String::new(),
        comparison: Some(Comparison::Lines),
        dialogue: Vec::new(),
        clues: Vec::new(),
        is_unsteady: false,
        hint: None,
        diagram: None,
    };
    Evaluation::Judged(Box::new(Judged {
        language: "Fake".into(),
        score: None,
        findings: Vec::new(),
        debug_gap: None,
        limits: TaskLimits::default().of(&LANGUAGE),
        build_note: None,
        is_on_given_tests: true,
        cases: 2,
        runs: verdicts.map(run).into(),
        failure: reason.map(failure).map(Box::new),
    }))
}

fn testing() -> Work {
    Work::Test { saved: Saved::default() }
}

fn report(work: Work, evaluations: &[Evaluation]) -> Report {
    let entry =
        |evaluation| SolutionEntry::new("a.c".as_ref(), Some(&LANGUAGE), evaluation, Role::Tested);
    Report::from(Results {
        heading: Heading {
            problem: "sum".into(),
            is_contained: true,
            notes: Vec::new(),
            time_limit: TimeLimit::default(),
        },
        work,
        tests: &TestSet { tests: vec![test("t", "").into(); 2], ..TestSet::default() },
        passed_over: &[],
        solutions: evaluations.iter().map(entry).collect(),
    })
}

fn screen(report: &Report) -> String {
    anstream::adapter::strip_str(&terminal::render(report)).to_string()
}

#[test]
fn each_kind_of_evaluation_fills_its_own_fields() {
    let errors = CompileErrors::new("a.c:1: warning: x\na.c:2: error: y");
    let missing = Error::MissingTool("no compiler".into());
    let evaluations = [
        judged(Some(Reason::WrongAnswer)),
        Evaluation::CompileError(errors),
        Evaluation::NotJudged(missing),
    ];
    let report = report(testing(), &evaluations);
    let json: Value = serde_json::from_slice(&json(&report).unwrap()).unwrap();
    let expected = [
        ("/0/verdict", json!("WA")),
        ("/0/passed", json!(1)),
        ("/0/tests/1/cpu_ms", json!(1.5)),
        ("/0/failure/test", json!("1 2 3")),
        ("/0/failure/input", json!("1 2")),
        ("/0/failure/shrunk", json!(true)),
        ("/1/verdict", json!("CE")),
        ("/1/time_limit_ms", Value::Null),
        ("/2/verdict", Value::Null),
        ("/2/reason", json!("no compiler")),
    ];
    for (field, value) in expected {
        assert_eq!(json["solutions"].pointer(field), Some(&value), "{field}");
    }
    let sheet = String::from_utf8(csv(&report).unwrap()).unwrap();
    assert_eq!(sheet.lines().nth(2), Some("a.c,Fake,CE,0,2,,,a.c:2: error: y"));
}

#[test]
fn the_highest_exit_code_wins() {
    let (right, wrong) = (|| judged(None), || judged(Some(Reason::NoOutput)));
    let harden = |errors| Work::Harden { seed: 1, saved: Saved { tests: Vec::new(), errors } };
    let cases = [
        (testing(), vec![right()], Exit::Done),
        (testing(), vec![right(), wrong()], Exit::Rejected),
        (testing(), vec![wrong(), Evaluation::NotJudged(Error::Interrupted)], Exit::Interrupted),
        (harden(vec![]), vec![wrong()], Exit::Done),
        (harden(vec![Error::Failed("full".into())]), vec![wrong()], Exit::ToolFailed),
    ];
    for (work, evaluations, exit) in cases {
        assert_eq!(report(work, &evaluations).exit(), exit);
    }
}

#[test]
fn the_command_chooses_the_words() {
    let stress = || Work::Stress { seed: 7, saved: Saved::default() };
    let wrong = || [judged(Some(Reason::WrongAnswer))];
    assert!(screen(&report(testing(), &[judged(None)])).contains("passed 2 tests; slowest 1.5 ms"));
    assert!(
        screen(&report(stress(), &[judged(None)])).contains("no failure in 2 cases with seed 7")
    );
    assert!(screen(&report(testing(), &wrong())).contains("fails test 1 2 3; 1/2 passed"));
    assert!(screen(&report(stress(), &wrong())).contains("fails case 1 2 3\n"));
}

#[test]
fn clues_follow_the_reason_in_order() {
    let clues = [Clue::ReadsFile("in.txt".into()), Clue::Refused(Refusal::Process)];
    assert_eq!(
        message(&Reason::Ended(End::Exited(1)), &clues, "checker"),
        "ended with exit code 1; it tries to read the file \"in.txt\", but the input comes on \
         standard input; the sandbox had refused to let it start a process"
    );
}

#[test]
fn every_format_is_recognised_as_ours() {
    let report = report(testing(), &[judged(Some(Reason::WrongAnswer))]);
    for format in [json, junit, csv, html] {
        assert!(is_report(&format(&report).unwrap()[..]));
    }
    assert!(!is_report(screen(&report).as_bytes()));
}
