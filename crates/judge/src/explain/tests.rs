//! Explanations on a task made of single parts: echo a word, which the solution gets wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use knight_gen::FirstFailing;

use super::*;
use crate::build::OwnSource;
use crate::evaluate::tests::{solution, test, until_a_failure};
use crate::evaluate::{Clue, InputValidators, Reference};
use crate::run::JobPool;
use crate::run::fake::{exits, helper};
use crate::task::{Settings, Steps};

/// Offers each shorter start of the input.
struct Shorten;

impl Steps for Shorten {
    fn shrink(&self, input: &[u8], first_failing: FirstFailing) {
        first_failing(&mut (1..input.len()).map(|length| input[..length].to_vec()));
    }
}

fn explained(solution: &SolutionRunner, test: Test, validators: &InputValidators) -> Failure {
    let mut task = Task::default();
    task.own_steps = Some(Arc::new(Shorten));
    let reference = Reference::Program(helper(|call| exits(0, call.input)));
    let (pool, answers) = (&JobPool::new(3), &reference);
    let shrinker = Some(Shrinker {
        task: &task,
        pool,
        validators,
        answers,
        generator: None,
        is_allowed: &|_| true,
    });
    let explainer = Explainer { task: &task, shrinker };
    let sweep = until_a_failure(solution, &[test], 1).unwrap();
    *explainer.conclude(solution, sweep).failure.unwrap()
}

#[test]
fn shrinking_keeps_the_verdict() {
    let flawed =
        solution(&Checker::Comparison, |call| exits((call.input.len() < 3).into(), "wrong"));
    let failure = explained(&flawed, test("knight", "knight"), &InputValidators::default());
    assert_eq!(
        [failure.found.unwrap().input, failure.shown.input, failure.shown.answer],
        [&b"knight"[..], b"kni", b"kni"]
    );
    assert!(!failure.is_unsteady);
}

#[test]
fn shrinking_keeps_the_tests_settings_and_obeys_the_input_validators() {
    let settings = Settings {
        arguments: vec!["--hard".into()],
        input_validator_arguments: [(String::new(), vec!["4".into()])].into(),
        ..Settings::default()
    };
    let at_least = helper(|call| {
        exits(if call.input.len() >= call.arguments[0].parse().unwrap() { 42 } else { 43 }, "")
    });
    let validators = crate::evaluate::tests::validators(at_least);
    let flawed = solution(&Checker::Comparison, |call| {
        exits(0, if call.arguments.is_empty() { call.input } else { b"wrong" })
    });
    let test = Test::new("knight".into(), b"knight".into(), b"knight".into(), &settings.into());
    assert_eq!(explained(&flawed, test, &validators).shown.input, b"knig");
}

#[test]
fn a_program_that_changes_its_output_is_unsteady() {
    let runs = AtomicUsize::new(0);
    let flawed =
        solution(&Checker::Comparison, |_| exits(0, runs.fetch_add(1, SeqCst).to_string()));
    assert!(explained(&flawed, test("k", "k"), &InputValidators::default()).is_unsteady);
}

#[test]
fn clues_come_only_with_the_failure_that_they_fit() {
    let clues = |code, output: &'static str| {
        let mut flawed = solution(&Checker::Comparison, move |_| {
            let mut run = exits(code, output);
            run.facts.left_input_unread = output.is_empty();
            run
        });
        let text = r#"freopen("in.txt", "r", stdin);"#.to_owned();
        flawed.info.sources = [OwnSource { name: "a.c".into(), path: "a.c".into(), text }].into();
        explained(&flawed, test("k", "k"), &InputValidators::default()).clues
    };
    assert_eq!(clues(0, ""), [Clue::ReadsFile("in.txt".into())]);
    assert_eq!(clues(1, "k"), [Clue::OutputWasRight]);
    assert_eq!((clues(0, "x"), clues(1, "x")), (vec![], vec![]));
}
