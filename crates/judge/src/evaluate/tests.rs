//! Judging with functions in place of programs.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::*;
use crate::build::language::Language;
use crate::build::{ProgramInfo, Renames};
use crate::error::Error;
use crate::run::fake::{exits, helper};
use crate::run::{Execution, Invocation};
use crate::sandbox::{Concurrency, End};
use crate::task::{Settings, Style, TaskLimits, Test};

pub static LANGUAGE: LazyLock<Language> = LazyLock::new(|| Language {
    name: "Fake".into(),
    out_of_memory: vec!["no heap".into()],
    ..Language::default()
});

pub fn solution<'a>(
    checker: &'a Checker<'a>,
    run: impl Fn(&Invocation) -> Execution + Send + Sync + 'a,
) -> SolutionRunner<'a> {
    let (language, renames) = (&*LANGUAGE, Renames::default());
    SolutionRunner {
        runner: helper(run).runner.into(),
        info: ProgramInfo {
            main_class: None,
            language,
            note: None,
            sources: Default::default(),
            warnings: String::new(),
            encoding: None,
            withheld: None,
            renames,
            identity: String::new(),
            not_in_contest_form: None,
        },
        limits: TaskLimits::default().of(language),
        checker,
        start: Start::Fresh,
        is_needless: &|| false,
    }
}

pub fn test(input: &str, answer: &str) -> Test {
    Test::new(input.into(), input.into(), answer.into(), &Default::default())
}

pub fn validators(program: Helper) -> InputValidators {
    InputValidators {
        validators: vec![validators::InputValidator::Program(program)],
        ..InputValidators::default()
    }
}

pub fn until_a_failure(solution: &SolutionRunner, tests: &[Test], jobs: usize) -> Result<Sweep> {
    let stored: Vec<_> = tests.iter().cloned().map(Into::into).collect();
    let given = Vec::from_iter(&stored);
    let plan = SweepPlan::until_a_failure(Inputs::Given(&given), &|| ());
    sweep(solution, &JobPool::new(jobs), &plan)
}

fn reason(checker: &Checker, run: impl Fn() -> Execution + Sync) -> Result<Option<Reason>> {
    Ok(solution(checker, |_| run()).judge(&test("1", "4 2\n"), Concurrency::Alone)?.check.reason)
}

#[test]
fn an_output_is_looked_at_only_after_a_good_end() {
    let cases = [
        (0, "4 2 \r\n", None),
        (0, "", Some(Reason::NoOutput)),
        (0, "42", Some(Reason::OnlyBlanksDiffer)),
        (0, "4 3", Some(Reason::WrongAnswer)),
        (1, "4 2\n", Some(Reason::Ended(End::Exited(1)))),
    ];
    for (code, output, expected) in cases {
        assert_eq!(
            reason(&Checker::Comparison, || exits(code, output)),
            Ok(expected),
            "{output:?}"
        );
    }
}

#[test]
fn a_wrong_output_yields_to_a_complaint_and_to_an_inherited_limit() {
    let complaining = |output| {
        let mut run = exits(0, output);
        run.facts.stderr = "no heap".into();
        run
    };
    let checker = &Checker::Comparison;
    assert_eq!(
        reason(checker, || complaining("")),
        Ok(Some(Reason::OutOfMemory { limit_mib: 1024 }))
    );
    assert_eq!(reason(checker, || complaining("4 2")), Ok(None));

    let limited = |output| Execution { inherited_limit: Some("stack"), ..exits(0, output) };
    assert!(matches!(reason(checker, || limited("")), Err(Error::Failed(_))));
    assert_eq!(reason(checker, || limited("4 2")), Ok(None));
}

#[test]
fn an_output_validator_accepts_rejects_or_gives_no_verdict() {
    let validator = helper(|call| {
        assert_eq!(std::fs::read(&call.arguments[1]).unwrap(), b"4 2\n");
        let feedback = call.folders.unwrap().writable;
        std::fs::write(feedback.join("judgemessage.txt"), "too small").unwrap();
        exits(str::from_utf8(call.input).unwrap().parse().unwrap(), "")
    });
    let checker = Checker::Programs {
        checkers: vec![validator],
        style: Style::Icpc,
        folders: tempfile::tempdir().unwrap().into(),
    };
    assert_eq!(reason(&checker, || exits(0, "42")), Ok(None));
    assert_eq!(reason(&checker, || exits(0, "43")), Ok(Some(Reason::Rejected("too small".into()))));
    assert!(matches!(reason(&checker, || exits(0, "0")), Err(Error::Failed(_))));
}

#[test]
fn a_sweep_ends_as_a_serial_one_would_with_any_jobs() {
    let tests: Vec<_> = (0..200).map(|number| test(&number.to_string(), "ok")).collect();
    let flawed = solution(&Checker::Comparison, |call| match call.input {
        b"57" => exits(0, "no"),
        b"58" => Execution { inherited_limit: Some("stack"), ..exits(1, "") },
        b"59" => exits(1, ""),
        _ => exits(0, "ok"),
    });
    for jobs in [1, 2, 8] {
        let Sweep { cases, runs, find, .. } = until_a_failure(&flawed, &tests, jobs).unwrap();
        assert_eq!((cases, runs.len(), find.unwrap().test.name), (58, 58, "57".to_owned()));
        assert!(runs.iter().zip(&tests).all(|(run, test)| run.test == test.name));
        assert!(until_a_failure(&flawed, &tests[58..], jobs).is_err());
    }
}

#[test]
fn a_close_call_is_decided_by_a_run_alone() {
    let runs = AtomicUsize::new(0);
    let slowed = solution(&Checker::Comparison, |call| {
        runs.fetch_add(1, SeqCst);
        let mut run = exits(0, "ok");
        run.facts.cpu =
            Duration::from_secs(if call.concurrency == Concurrency::Shared { 3 } else { 1 });
        run
    });
    assert!(until_a_failure(&slowed, &[test("1", "ok")], 2).unwrap().find.is_none());
    assert_eq!(runs.load(SeqCst), 2);
}

#[test]
fn input_validators_get_their_own_arguments() {
    let at_most = helper(|call| {
        exits(if call.input <= call.arguments[0].as_bytes() { 42 } else { 43 }, "too big")
    });
    let validators = validators(at_most);
    let by_name = [("other".into(), vec!["9".into()]), ("helper".into(), vec!["5".into()])];
    let settings = std::sync::Arc::new(Settings {
        input_validator_arguments: by_name.into(),
        ..Settings::default()
    });
    let fault = |input: &str| {
        validators.fault(&Test::new(input.into(), input.into(), Vec::new(), &settings)).unwrap()
    };
    assert_eq!(
        [fault("7"), fault("5")],
        [Some("7: helper.c rejects the input: too big".into()), None]
    );
}

#[test]
fn a_testlib_checker_accepts_rejects_gives_points_or_gives_no_verdict() {
    let check = |code: i32, said: &'static str, full_points| {
        let checker = helper(move |call| {
            let files: Vec<_> =
                call.arguments.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
            assert_eq!(files, ["input", "output", "answer"]);
            let mut run = exits(code, "");
            run.facts.stderr = said.into();
            run
        });
        let checker = Checker::Programs {
            checkers: vec![checker],
            style: Style::Testlib,
            folders: tempfile::tempdir().unwrap().into(),
        };
        let settings = Settings { full_points, ..Settings::default() }.into();
        let check = checker.check(
            &Test::new("t".into(), b"input".into(), b"answer".into(), &settings),
            b"output",
            None,
        );
        check.ok().map(|check| (check.reason.is_none(), check.points))
    };
    assert_eq!(check(0, "ok", None), Some((true, None)));
    assert_eq!([check(1, "wrong answer", None), check(2, "", None)], [Some((false, None)); 2]);
    assert_eq!(
        [
            check(3, "FAIL", None),
            check(1, "Traceback (most recent call last):", None),
            check(7, "", None)
        ],
        [None; 3]
    );
    assert_eq!(check(7, "points 2.5 half", Some(5.0)), Some((false, Some(Points::Share(0.5)))));
    assert_eq!(check(7, "points 5", Some(5.0)), Some((true, Some(Points::Share(1.0)))));
    assert_eq!(check(7, "points 12", None), Some((true, Some(Points::Absolute(12.0)))));
    assert_eq!(
        check(0, "partially correct (0) none", Some(5.0)),
        Some((false, Some(Points::Share(0.0))))
    );
}
