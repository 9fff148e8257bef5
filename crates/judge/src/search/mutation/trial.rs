//! Runs of a mutant, which is stopped once it is far slower than its original.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::error::Result;
use crate::evaluate::{Outcome, SolutionRunner};
use crate::run::Start;
use crate::sandbox::Concurrency;
use crate::task::{Limits, Test};
use crate::verdict::Verdict;

const TIMES_AS_SLOW: u32 = 5;
const SPARE_TIME: Duration = Duration::from_millis(50);
/// A mutant that has been stopped this often on new tests would mostly use up time on the rest.
const MOST_STOPS: usize = 2;

/// A new test, with the CPU time that the original takes on it.
#[derive(Clone)]
pub struct Case {
    pub test: Arc<Test>,
    pub time: Duration,
    /// See `NewCases::is_sound`.
    pub soundness: Arc<OnceLock<Result<bool>>>,
}

/// `time` is the original's on `test`.
pub fn trial(mutant: &SolutionRunner, test: &Test, time: Duration) -> Result<Outcome> {
    let time = mutant.limits.time.min(SPARE_TIME + TIMES_AS_SLOW * time);
    let mutant = mutant.with_limits(Limits { time, margin: 1.0, ..mutant.limits });
    match mutant.warm().judge(test, Concurrency::Shared)? {
        outcome if outcome.is_close_call() => {
            SolutionRunner { start: Start::Fresh, ..mutant }.judge(test, Concurrency::Alone)
        }
        outcome => Ok(outcome),
    }
}

impl Case {
    pub fn verdict_of(&self, mutant: &SolutionRunner) -> Result<Verdict> {
        Ok(trial(mutant, &self.test, self.time)?.verdict())
    }
}

/// The numbers of those of `cases` that `mutant` fails, with its verdicts, as far as it is worth running.
pub fn failures<'a>(
    mutant: &'a SolutionRunner,
    cases: impl IntoIterator<Item = &'a Case, IntoIter: 'a>,
) -> impl Iterator<Item = Result<(usize, Verdict)>> + 'a {
    let mut stops = 0;
    let runs = cases.into_iter().enumerate().map_while(move |(number, case)| {
        let verdict = (stops < MOST_STOPS).then(|| case.verdict_of(mutant))?;
        stops += usize::from(verdict == Ok(Verdict::TLE));
        Some(verdict.map(|verdict| (number, verdict)))
    });
    runs.filter(|run| !matches!(run, Ok((_, Verdict::AC))))
}
