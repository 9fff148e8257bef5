//! Looks for a smaller input on which solutions still fail.

use std::time::{Duration, Instant};

use super::Explainer;
use crate::error::Result;
use crate::evaluate::{Outcome, SolutionRunner};
use crate::run::search_again_if_withdrawn;
use crate::sandbox::Concurrency;
use crate::task::Test;
use crate::verdict::Verdict;

const BUDGET: Duration = Duration::from_secs(4);

impl Explainer<'_> {
    /// The smallest valid test found from `test`, with the same settings, on which each of
    /// `solutions` gets a verdict that `is_wanted`. With it come their fresh runs on it.
    pub fn shrink(
        &self,
        test: &Test,
        solutions: &[SolutionRunner],
        is_wanted: &dyn Fn(Verdict) -> bool,
    ) -> Option<(Test, Vec<Outcome>)> {
        let (shrinker, reference) = (self.task.shrinker.as_ref()?, self.reference?);
        let trusts = solutions.iter().filter_map(|solution| solution.runner.trust());
        let trusts: Vec<_> =
            trusts.chain(reference.trust()).chain(self.validators.trusts()).collect();
        search_again_if_withdrawn(&trusts, |is_withdrawn| {
            let (started, mut smallest) = (Instant::now(), None);
            shrinker.shrink(&test.input, &mut |input| {
                if started.elapsed() >= BUDGET || is_withdrawn() {
                    return None;
                }
                let unanswered =
                    Test::new(String::new(), input.to_vec(), Vec::new(), &test.settings);
                if !self.validators.seem_to_accept(&unanswered).ok()? {
                    return Some(false);
                }
                let candidate =
                    reference.test_on(test.name.clone(), unanswered.input, &test.settings).ok()?;
                let Some(outcomes) = all_wanted(solutions, &candidate, is_wanted).ok()? else {
                    return Some(false);
                };
                smallest = Some((candidate, outcomes));
                Some(true)
            });
            let (test, outcomes) = smallest
                .filter(|(test, _)| self.validators.confirm(test) && reference.confirms(test))?;
            let confirmed = solutions
                .iter()
                .zip(outcomes)
                .map(|(solution, outcome)| solution.confirmed(&test, outcome, Concurrency::Shared));
            let outcomes = confirmed.collect::<Result<_>>().ok()?;
            Some((test, outcomes))
        })
    }
}

/// The outcome of each of `solutions` on `test`, unless one has a verdict that is not wanted.
pub fn all_wanted(
    solutions: &[SolutionRunner],
    test: &Test,
    is_wanted: &dyn Fn(Verdict) -> bool,
) -> Result<Option<Vec<Outcome>>> {
    let mut outcomes = Vec::new();
    for solution in solutions {
        let outcome = solution.judge(test, Concurrency::Shared)?;
        if !is_wanted(outcome.verdict()) {
            return Ok(None);
        }
        outcomes.push(outcome);
    }
    Ok(Some(outcomes))
}
