//! Runs a package's submission as far as it takes to hold it to what is expected of it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::expectation::is_settled_by;
use super::memory::CLEAR_FACTOR;
use super::{
    Evaluator, Inputs, Measurement, RunMemory, SolutionRunner, Surprise, Sweep, SweepPlan,
    bounding_run,
};
use crate::error::Result;
use crate::task::{Bound, Limits, Rule, StoredTest, Submission, TaskLimits, VerdictClass};
use crate::verdict::Verdict;

/// Where a narrow margin is only a note, a submission gets this many more time-outs to clear it.
const TIME_OUTS_FOR_A_NOTE: usize = 1;
/// And each of those goes on to at most this many times the limit.
const MARGIN_FOR_A_NOTE: f64 = 2.0;

/// To how many times the time limit a too-slow run goes on.
pub fn margin_to_check(limits: TaskLimits, runs_all: bool) -> f64 {
    let Some(timing) = limits.timing else { return CLEAR_FACTOR };
    let binds = timing.is_binding && limits.timing_to_infer().is_some();
    let most = if binds || runs_all { f64::INFINITY } else { MARGIN_FOR_A_NOTE };
    timing.below_too_slow.clamp(CLEAR_FACTOR, most)
}

pub fn run_submission(
    evaluator: &Evaluator,
    submission: &Submission,
    solution: &SolutionRunner,
    tests: &[&StoredTest],
    runs_all: bool,
    on_run: &(dyn Fn() + Sync),
) -> Result<Sweep> {
    let (memory, scoring) =
        (RunMemory::open(evaluator, solution)?, evaluator.task.scoring.as_ref());
    let time_outs = AtomicUsize::new(0);
    let ends_at = |run: &Measurement| {
        let earlier = time_outs.fetch_add(usize::from(run.verdict == Verdict::TLE), Relaxed);
        let seeks_margin = binding_margin(evaluator).is_some() || earlier < TIME_OUTS_FOR_A_NOTE;
        let limits = Limits {
            margin: if seeks_margin { solution.limits.margin } else { 1.0 },
            ..solution.limits
        };
        is_settled_by(submission, run, limits, scoring.is_some())
    };
    let plan = SweepPlan {
        inputs: Inputs::Given(tests),
        ends_at: &ends_at,
        memory: Some(&memory),
        on_run,
    };
    let sweep = evaluator.run_tests(solution, &plan, scoring, runs_all)?;
    // The verdict that is required of it may be on a test that does not count.
    let lacks_required = |rule: &Rule| {
        !rule.required.is_empty()
            && !sweep.runs.iter().any(|run| rule.covers(&run.test) && rule.requires(run.verdict))
    };
    // So may the tests that it must pass.
    let lacks_passes = |rule: &Rule| {
        rule.scope.is_some()
            && rule.permitted == [VerdictClass::AC]
            && is_open(rule, tests, &sweep.runs)
    };
    let lacks_runs = submission.rules.iter().any(|rule| lacks_required(rule) || lacks_passes(rule));
    match scoring.is_some() && !runs_all && lacks_runs {
        true => evaluator.run_tests(solution, &plan, scoring, true),
        false => Ok(sweep),
    }
}

/// Only an inferred limit is held to its margin: one that is given was set for another machine.
fn binding_margin(evaluator: &Evaluator) -> Option<f64> {
    let timing = evaluator.limits.timing?;
    (timing.is_binding && evaluator.limits.is_inferred).then_some(timing.below_too_slow)
}

pub fn too_narrow_margin(
    evaluator: &Evaluator,
    submission: &Submission,
    runs: &[Measurement],
) -> Option<Surprise> {
    let (margin, run) = (binding_margin(evaluator)?, bounding_run(submission, runs, Bound::Above)?);
    (!run.is_past(evaluator.limits.time(), margin)).then_some(Surprise::Margin(margin))
}

/// Whether `rule` is for one of `tests` that has no run.
fn is_open(rule: &Rule, tests: &[&StoredTest], runs: &[Measurement]) -> bool {
    let done: HashSet<_> = runs.iter().map(|run| &run.test).collect();
    tests.iter().any(|test| rule.covers(&test.name) && !done.contains(&test.name))
}

/// Whether a test that was not run could still break one of its rules.
pub fn is_partly_unchecked(
    submission: &Submission,
    tests: &[&StoredTest],
    runs: &[Measurement],
) -> bool {
    !submission.is_legacy
        && submission.rules.iter().any(|rule| !rule.permits_all() && is_open(rule, tests, runs))
}
