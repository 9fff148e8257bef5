//! The time limit that a package's submissions imply, and how near to it they come.

use std::time::Duration;

use knight_gen::package::Timing;

use super::reference::RIGHT_SOLUTION_TIME;
use super::{Evaluator, Inputs, Measurement, RunMemory, SweepPlan, sweep};
use crate::error::{Error, Result};
use crate::task::{Bound, StoredTest, Submission};
use crate::verdict::Verdict;

/// The least limit that leaves the slowest submission its margin. `None` if none could be timed.
pub fn infer_time_limit(
    evaluator: &Evaluator,
    tests: &[StoredTest],
    timing: Timing,
    on_run: &(dyn Fn() + Sync),
) -> Result<Option<Duration>> {
    let timed =
        evaluator.task.submissions.iter().filter(|it| it.bounding(Bound::Below).next().is_some());
    let mut slowest = None;
    for time in evaluator
        .pool
        .map(&timed.collect::<Vec<_>>(), |it| slowest_time(evaluator, it, tests, on_run))
    {
        match time {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // `verify` reports why one cannot be judged.
            time => slowest = slowest.max(time.unwrap_or_default()),
        }
    }
    let steps = |time: Duration| {
        (time.mul_f64(timing.above_accepted).div_duration_f64(timing.resolution)).ceil()
    };
    Ok(slowest.map(|time| timing.resolution.mul_f64(steps(time).max(1.0))))
}

fn slowest_time(
    evaluator: &Evaluator,
    submission: &Submission,
    tests: &[StoredTest],
    on_run: &(dyn Fn() + Sync),
) -> Result<Option<Duration>> {
    let Some(mut solution) = evaluator.prepare(&submission.source)?.ready() else {
        return Ok(None);
    };
    // Beside other runs it may go on for twice as long.
    (solution.limits.time, solution.limits.margin) = (RIGHT_SOLUTION_TIME, 1.0);
    let is_timed =
        |test: &&StoredTest| submission.bounding(Bound::Below).any(|rule| rule.covers(&test.name));
    let tests: Vec<_> = tests.iter().filter(is_timed).collect();
    let memory = RunMemory::open(evaluator, &solution)?;
    let is_slow = |run: &Measurement| run.verdict == Verdict::TLE;
    let plan = SweepPlan {
        inputs: Inputs::Given(&tests),
        ends_at: &is_slow,
        memory: Some(&memory),
        on_run,
    };
    let runs = sweep(&solution, evaluator.pool, &plan)?.runs;
    Ok(runs.iter().filter(|run| !is_slow(run)).map(|run| run.cpu).max())
}

/// The run of a submission that bounds the time limit most tightly from one side.
pub fn bounding_run<'a>(
    submission: &Submission,
    runs: &'a [Measurement],
    bound: Bound,
) -> Option<&'a Measurement> {
    let time = |run: &&Measurement| run.slowness();
    let slowest = submission
        .bounding(bound)
        .filter_map(|rule| runs.iter().filter(|run| rule.covers(&run.test)).max_by_key(time));
    if bound == Bound::Below { slowest.max_by_key(time) } else { slowest.min_by_key(time) }
}
