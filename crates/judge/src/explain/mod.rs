//! Turns a failing test into a small, confirmed failure with its likely cause.
//!
//! The verdict is settled by now, so an error here only ends the search.

mod clues;
mod debugger;
mod files;
mod findings;
mod sentences;
mod slips;
mod suspects;
mod traces;

use std::time::{Duration, Instant};

pub use debugger::Debugger;
pub use files::of as stray_files;
use knight_gen::{Hint, Observed};

use crate::compare::only_blanks_differ;
use crate::evaluate::{
    Checker, Failure, Find, Judged, Measurement, Outcome, SolutionRunner, Sweep,
};
use crate::run::{Line, search_again_if_withdrawn};
use crate::sandbox::Concurrency;
use crate::shrink::{Goal, Shrinker};
use crate::task::{Task, Test};
use crate::verdict::Verdict;

const HINT_BUDGET: Duration = Duration::from_secs(15);
const CONFIRMING_RUNS: usize = 3;
const MAX_PROBE_BYTES: usize = 1 << 20;

pub struct Explainer<'a> {
    pub task: &'a Task,
    /// Without it, a failing input is shown as it was found.
    pub shrinker: Option<Shrinker<'a>>,
}

impl Explainer<'_> {
    /// The result of `sweep`, with its failure explained.
    pub fn conclude(&self, solution: &SolutionRunner, sweep: Sweep) -> Judged {
        conclude(solution, sweep, |find| self.explain(solution, find))
    }

    /// For a failure that was expected: no run is made for it, unless the task can say more.
    pub fn conclude_briefly(&self, solution: &SolutionRunner, sweep: Sweep) -> Judged {
        match self.task.own_steps.is_some() || self.task.hinter.is_some() {
            true => self.conclude(solution, sweep),
            false => unexplained(solution, sweep),
        }
    }

    fn explain(&self, solution: &SolutionRunner, find: Find) -> Option<Failure> {
        let Find { test: found, outcome, .. } = find;
        let verdict = outcome.verdict();
        let is_slow = verdict == Verdict::TLE;
        // Each further time-out would cost seconds, and a smaller input seldom times out.
        let shrunk = self.shrinker.as_ref().filter(|_| !is_slow).map(|shrinker| {
            let solutions = &[solution.for_smaller_inputs(&outcome)];
            shrinker.shrink(&found, &Goal { solutions, is_wanted: &|tried| tried == verdict })
        });
        let (found, shown, outcome) = match shrunk.flatten() {
            Some((test, mut outcomes)) => (Some(found), test, outcomes.pop()?),
            None => (None, found, outcome),
        };
        // A program that reads nothing does what it likes, and the cause is known.
        let reads_nothing = !files::of(&solution.info, &shown, &outcome).is_empty();
        let is_unsteady = !is_slow && !reads_nothing && is_unsteady(solution, &shown, &outcome);
        let comparison = solution.checker.comparison(&shown);
        let line = comparison.unwrap_or_default().first_difference(&shown.answer, &outcome.output);
        let illustrator = self.task.illustrator.as_ref().filter(|_| !is_slow);
        Some(Failure {
            hint: if is_unsteady { None } else { self.hint(solution, &shown, &outcome) },
            diagram: illustrator.and_then(|illustrator| illustrator.diagram(&shown.input, line)),
            dialogue: dialogue(solution, &shown, verdict),
            is_unsteady,
            ..as_it_is(solution, found, shown, outcome)?
        })
    }

    fn hint(&self, solution: &SolutionRunner, test: &Test, outcome: &Outcome) -> Option<Hint> {
        if !matches!(outcome.verdict(), Verdict::WA | Verdict::RE)
            || only_blanks_differ(&test.answer, &outcome.output)
        {
            return None;
        }
        let (hinter, solution) = (self.task.hinter.as_ref()?, solution.warm());
        search_again_if_withdrawn(solution.runner.trust().as_slice(), |is_withdrawn| {
            let started = Instant::now();
            hinter.hint(&test.input, &mut |input| {
                if started.elapsed() >= HINT_BUDGET || is_withdrawn() {
                    return Observed::Other;
                }
                let Ok(mut probe) = solution.probe(input, test) else { return Observed::Other };
                probe.output.truncate(MAX_PROBE_BYTES);
                match probe.verdict() {
                    Verdict::AC => Observed::Output(probe.output),
                    Verdict::RE => Observed::Crash,
                    _ => Observed::Other,
                }
            })
        })
    }
}

/// The result of `sweep`, with no further run.
pub fn unexplained(solution: &SolutionRunner, sweep: Sweep) -> Judged {
    conclude(solution, sweep, |find| as_it_is(solution, None, find.test, find.outcome))
}

fn conclude(
    solution: &SolutionRunner,
    sweep: Sweep,
    explain: impl FnOnce(Find) -> Option<Failure>,
) -> Judged {
    let Sweep { is_on_given_tests, cases, runs, find, score } = sweep;
    Judged {
        limits: solution.limits,
        language: solution.info.language.name.clone(),
        build_note: solution.info.note.clone(),
        failure: find.and_then(explain).map(Box::new),
        is_on_given_tests,
        cases,
        runs,
        score,
        findings: Vec::new(),
        debug_gap: None,
    }
}

/// What `outcome` on the test `shown` tells by itself.
fn as_it_is(
    solution: &SolutionRunner,
    found: Option<Test>,
    shown: Test,
    outcome: Outcome,
) -> Option<Failure> {
    let comparison = solution.checker.comparison(&shown);
    let (opened, mut findings): (_, Vec<_>) =
        files::of(&solution.info, &shown, &outcome).into_iter().unzip();
    let reported = findings::of_run(&solution.info, &shown, &outcome.facts.stderr);
    findings.extend(reported.into_iter().map(|seen| seen.finding));
    let is_final = matches!(solution.checker, Checker::Comparison);
    let slip = comparison
        .filter(|_| outcome.verdict() == Verdict::WA)
        .and_then(|comparison| slips::of(&shown.answer, &outcome.output, comparison, is_final));
    Some(Failure {
        clues: clues::of(solution, &shown, &outcome, opened),
        run: Measurement::of(&shown.name, &outcome),
        slip,
        findings,
        stderr: solution.info.renames.apply(&outcome.facts.stderr),
        comparison,
        reason: outcome.check.reason?,
        output: outcome.output,
        found,
        shown,
        dialogue: Vec::new(),
        is_unsteady: false,
        hint: None,
        diagram: None,
    })
}

/// The dialogue of a further run, if that fails in the same way.
fn dialogue(solution: &SolutionRunner, test: &Test, verdict: Verdict) -> Vec<Line> {
    match solution.record(test) {
        Ok(Some(again)) if again.verdict() == verdict => again.dialogue,
        _ => Vec::new(),
    }
}

/// Whether a fresh run on `test` does something else.
fn is_unsteady(solution: &SolutionRunner, test: &Test, first: &Outcome) -> bool {
    let is_wrong = first.verdict() == Verdict::WA;
    for _ in 0..if is_wrong { CONFIRMING_RUNS } else { 1 } {
        if let Ok(again) = solution.judge(test, Concurrency::Shared)
            && (again.verdict() != first.verdict()
                || (is_wrong
                    && slips::differ_in_substance(&test.answer, &again.output, &first.output)))
        {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests;
