//! Turns a failing test into a small, confirmed failure with its likely cause.

use std::time::{Duration, Instant};

use anyhow::Result;
use knight_gen::{Hint, Observed};

use super::cases::Cases;
use super::sweep::Find;
use super::trial::{Outcome, Trial};
use crate::compare::only_blanks_differ;
use crate::problem::Test;
use crate::report::{Failure, excerpt};
use crate::sandbox::Company;
use crate::verdict::Verdict;

const SHRINK_BUDGET: Duration = Duration::from_secs(4);
const HINT_BUDGET: Duration = Duration::from_secs(15);
const CONFIRMING_RUNS: usize = 3;

/// The smallest test found from `test` that `fails`, within the budget.
pub fn shrink(
    trial: &Trial,
    cases: &Cases,
    test: &Test,
    mut fails: impl FnMut(&Test) -> Result<bool>,
) -> Result<Test> {
    let Some(generator) = trial.court.problem.generator.filter(|_| trial.court.shrinks) else {
        return Ok(test.clone());
    };
    let (started, mut smallest) = (Instant::now(), Ok(test.clone()));
    generator.shrink(&test.input, &mut |input| {
        let tried = (started.elapsed() < SHRINK_BUDGET).then(|| {
            let candidate = cases.answered(test.name.clone(), input.to_vec())?;
            Ok(fails(&candidate)?.then_some(candidate))
        })?;
        let Some(failing) = tried.transpose() else { return Some(false) };
        smallest = failing;
        smallest.is_ok().then_some(true)
    });
    smallest
}

/// Explains `find`, and returns the test that the explanation shows.
pub fn explain(trial: &Trial, cases: &Cases, find: Find) -> Result<(Failure, Test)> {
    let Find { test: first, mut outcome, .. } = find;
    let verdict = outcome.verdict;
    // Each further time-out would cost seconds, and a smaller input seldom times out.
    let test = match verdict {
        Verdict::TLE => first.clone(),
        _ => shrink(trial, cases, &first, |candidate| {
            let tried = trial.judge(candidate, Company::Shared)?;
            Ok((tried.verdict == verdict).then(|| outcome = tried).is_some())
        })?,
    };
    let unsteady = verdict != Verdict::TLE && !repeats(trial, &test, &outcome)?;
    let hint = if unsteady { None } else { hint(trial, &test, &outcome)? };

    let (comparison, generator) = (trial.comparison(&test), trial.court.problem.generator);
    let line = comparison.first_difference(&test.answer, &outcome.output);
    let diagram = generator
        .filter(|_| verdict != Verdict::TLE)
        .and_then(|g| g.problem().diagram(&test.input, line));
    let shows_output = matches!(verdict, Verdict::WA | Verdict::RE);
    let failure = Failure {
        test: first.name.clone(),
        message: message(trial, &test, &outcome)?,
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
    Ok((failure, test))
}

/// Whether fresh runs on `test` do the same again.
fn repeats(trial: &Trial, test: &Test, first: &Outcome) -> Result<bool> {
    let runs = if first.verdict == Verdict::WA { CONFIRMING_RUNS } else { 1 };
    for _ in 0..runs {
        let again = trial.judge(test, Company::Shared)?;
        if again.verdict != first.verdict
            || (first.verdict == Verdict::WA && again.output != first.output)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn message(trial: &Trial, test: &Test, outcome: &Outcome) -> Result<String> {
    let reason = &outcome.reason;
    Ok(match (&trial.program.named_input, outcome.verdict) {
        (Some(name), Verdict::WA | Verdict::RE | Verdict::TLE) if outcome.output.is_empty() => {
            let silent = if reason.contains("nothing") { "" } else { " and printed nothing" };
            format!(
                "{reason}{silent}: it seems to read the file {name:?}, but the input comes on standard input"
            )
        }
        (_, Verdict::RE)
            if !outcome.output.is_empty() && trial.fault_in(&outcome.output, test)?.is_none() =>
        {
            format!("{reason}, though its output was right")
        }
        _ => reason.clone(),
    })
}

fn hint(trial: &Trial, test: &Test, outcome: &Outcome) -> Result<Option<Hint>> {
    let has_wrong_result = matches!(outcome.verdict, Verdict::WA | Verdict::RE)
        && !only_blanks_differ(&test.answer, &outcome.output);
    let Some(generator) = trial.court.problem.generator.filter(|_| has_wrong_result) else {
        return Ok(None);
    };
    let (started, mut status) = (Instant::now(), Ok(()));
    let hint = generator.diagnose(&test.input, &mut |input| {
        if status.is_err() || started.elapsed() > HINT_BUDGET {
            return Observed::Other;
        }
        match trial.run(input, &[], Company::Shared).map_err(|error| status = Err(error)) {
            Ok(Outcome { verdict: Verdict::AC, output, .. }) => {
                Observed::Output(output.into_iter().take(1 << 20).collect())
            }
            Ok(Outcome { verdict: Verdict::RE, .. }) => Observed::Crash,
            _ => Observed::Other,
        }
    });
    status.map(|()| hint)
}
