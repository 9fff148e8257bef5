//! Turns a failing test into a small, confirmed failure with its likely cause.
//!
//! The verdict is settled by now, so an error here only ends the search.

use std::time::{Duration, Instant};

use anyhow::Result;
use knight_gen::{Hint, Observed};

use super::cases::Cases;
use super::sweep::Find;
use super::trial::{Outcome, Trial};
use crate::compare::only_blanks_differ;
use crate::problem::Test;
use crate::report::{Failure, excerpt};
use crate::sandbox::{Company, Refusal};
use crate::verdict::{Verdict, refusal_clause};

const SHRINK_BUDGET: Duration = Duration::from_secs(4);
const HINT_BUDGET: Duration = Duration::from_secs(15);
const CONFIRMING_RUNS: usize = 3;

/// The smallest test found from `test` that `fails`, within the budget.
pub fn shrink(
    trial: &Trial,
    cases: &Cases,
    test: &Test,
    mut fails: impl FnMut(&Test) -> Result<bool>,
) -> Test {
    let mut smallest = test.clone();
    let Some(generator) = trial.court.problem.generator.filter(|_| trial.court.shrinks) else {
        return smallest;
    };
    let started = Instant::now();
    generator.shrink(&test.input, &mut |input| {
        let candidate = cases.answered(test.name.clone(), input.to_vec()).ok()?;
        let is_failing = (started.elapsed() < SHRINK_BUDGET).then(|| fails(&candidate))?.ok()?;
        if is_failing {
            smallest = candidate;
        }
        Some(is_failing)
    });
    smallest
}

/// Explains `find`, and returns the test that the explanation shows.
pub fn explain(trial: &Trial, cases: &Cases, find: Find) -> (Failure, Test) {
    let Find { test: first, mut outcome, .. } = find;
    let verdict = outcome.verdict;
    // Each further time-out would cost seconds, and a smaller input seldom times out.
    let test = match verdict {
        Verdict::TLE => first.clone(),
        _ => shrink(trial, cases, &first, |candidate| {
            let tried = trial.judge(candidate, Company::Shared)?;
            Ok((tried.verdict == verdict).then(|| outcome = tried).is_some())
        }),
    };
    let unsteady = verdict != Verdict::TLE && is_unsteady(trial, &test, &outcome);
    let hint = if unsteady { None } else { hint(trial, &test, &outcome) };

    let (comparison, generator) = (trial.comparison(&test), trial.court.problem.generator);
    let line = comparison.first_difference(&test.answer, &outcome.output);
    let diagram = generator
        .filter(|_| verdict != Verdict::TLE)
        .and_then(|g| g.problem().diagram(&test.input, line));
    let shows_output = matches!(verdict, Verdict::WA | Verdict::RE)
        && !comparison.accepts(&test.answer, &outcome.output);
    let failure = Failure {
        test: first.name.clone(),
        message: message(trial, &test, &outcome) + &withheld(trial, &outcome),
        input: excerpt::start(&test.input),
        expected: excerpt::start(&test.answer),
        actual: excerpt::start(&outcome.output),
        truncated: [&test.input, &test.answer, &outcome.output]
            .iter()
            .any(|text| text.len() > excerpt::MAX_BYTES),
        stderr: trial.program.in_users_terms(&outcome.facts.stderr),
        shrunk: test.input != first.input,
        unsteady,
        mistake: hint.as_ref().map(|hint| hint.name.clone()),
        hint: hint.map(|hint| hint.sentence),
        diff: if shows_output {
            excerpt::diff(&test.answer, &outcome.output, comparison)
        } else {
            Vec::new()
        },
        diagram,
    };
    (failure, test)
}

/// Whether a fresh run on `test` does something else.
fn is_unsteady(trial: &Trial, test: &Test, first: &Outcome) -> bool {
    let is_wrong = first.verdict == Verdict::WA;
    let mut runs = (0..if is_wrong { CONFIRMING_RUNS } else { 1 })
        .flat_map(|_| trial.judge(test, Company::Shared));
    runs.any(|again| again.verdict != first.verdict || (is_wrong && again.output != first.output))
}

fn message(trial: &Trial, test: &Test, outcome: &Outcome) -> String {
    let reason = &outcome.reason;
    match (&trial.program.named_input, outcome.verdict) {
        (Some(name), Verdict::WA | Verdict::RE | Verdict::TLE) if outcome.output.is_empty() => {
            let silent = if reason.contains("nothing") { "" } else { " and printed nothing" };
            format!(
                "{reason}{silent}: it seems to read the file {name:?}, but the input comes on standard input"
            )
        }
        (_, Verdict::RE)
            if !outcome.output.is_empty()
                && matches!(trial.fault_in(&outcome.output, test), Ok(None)) =>
        {
            format!("{reason}, though its output was right; it must end with exit code 0")
        }
        _ => reason.clone(),
    }
}

/// What the program was kept from, if that may be why it failed.
fn withheld(trial: &Trial, outcome: &Outcome) -> String {
    // Such a runtime tries the network by itself, to learn what kinds there are.
    let is_a_probe = outcome.facts.refusal() == Some(&Refusal::Network)
        && trial
            .program
            .language
            .network_error
            .as_ref()
            .is_some_and(|error| !outcome.facts.stderr.contains(error));
    let refusal = refusal_clause(&outcome.facts)
        .filter(|_| !is_a_probe)
        .map(|clause| trial.program.in_users_terms(&clause));
    let folder =
        trial.program.toolchain.withheld.as_ref().filter(|_| outcome.verdict == Verdict::RE);
    refusal.or(folder.map(|clause| format!("; {clause}"))).unwrap_or_default()
}

fn hint(trial: &Trial, test: &Test, outcome: &Outcome) -> Option<Hint> {
    if !matches!(outcome.verdict, Verdict::WA | Verdict::RE)
        || only_blanks_differ(&test.answer, &outcome.output)
    {
        return None;
    }
    let started = Instant::now();
    trial.court.problem.generator?.diagnose(&test.input, &mut |input| match (started.elapsed()
        < HINT_BUDGET)
        .then(|| trial.run(input, Company::Shared))
    {
        Some(Ok(Outcome { verdict: Verdict::AC, output, .. })) => {
            Observed::Output(output[..output.len().min(1 << 20)].to_vec())
        }
        Some(Ok(Outcome { verdict: Verdict::RE, .. })) => Observed::Crash,
        _ => Observed::Other,
    })
}
