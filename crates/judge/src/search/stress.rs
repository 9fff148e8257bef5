//! Looks for one failing input among new ones.

use std::time::{Duration, Instant};

use super::Cases;
use crate::error::{Result, refuse};
use crate::evaluate::{Evaluator, Find, Inputs, SolutionRunner, Sweep, SweepPlan, sweep};
use crate::sandbox::Concurrency;
use crate::task::Test;
use crate::verdict::Verdict;

/// How much further to look for a shorter failure.
const FURTHER_CASES: usize = 300;
const FURTHER_TIME: Duration = Duration::from_secs(3);

pub struct StressSearch<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub cases: Cases<'a>,
    pub seed: u64,
    pub max_cases: Option<usize>,
    pub budget: Option<Duration>,
    /// After a find, try more seeds for a shorter one. That is for a task without a shrinker.
    pub tries_further: bool,
}

impl StressSearch<'_> {
    /// `on_case` sees each case before the solution does.
    pub fn run(
        &self,
        solution: &SolutionRunner,
        on_case: &(dyn Fn(usize, &Test) + Sync),
        on_run: &(dyn Fn() + Sync),
    ) -> Result<Sweep> {
        let started = Instant::now();
        let make = |index| {
            if index > 0 && self.budget.is_some_and(|budget| started.elapsed() >= budget) {
                return Ok(None);
            }
            let (name, input) = self.cases.input(self.seed, index)?;
            let test = self.cases.answered(name, input)?;
            on_case(index, &test);
            Ok(Some(test))
        };
        let inputs = Inputs::New(self.max_cases.unwrap_or(usize::MAX), &make);
        let plan = SweepPlan::until_a_failure(inputs, on_run);
        let mut sweep = sweep(solution, self.evaluator.pool, &plan)?;
        if let Some(find) = &mut sweep.find {
            if let Some(fault) = self.evaluator.validators.fault(&find.test)? {
                refuse!("the generator made an invalid input. {fault}");
            }
            if self.tries_further && find.outcome.verdict() != Verdict::TLE {
                // The find stands, whatever goes wrong from here on.
                let _ = self.shorten(solution, find);
            }
        }
        Ok(sweep)
    }

    fn shorten(&self, solution: &SolutionRunner, find: &mut Find) -> Result<()> {
        let started = Instant::now();
        for index in (find.index + 1..).take(FURTHER_CASES) {
            if started.elapsed() >= FURTHER_TIME {
                break;
            }
            let (name, input) = self.cases.input(self.seed, index)?;
            if input.len() < find.test.input.len() {
                let test = self.cases.answered(name, input)?;
                let outcome = solution.judge(&test, Concurrency::Shared)?;
                if outcome.verdict() == find.outcome.verdict()
                    && self.evaluator.validators.fault(&test)?.is_none()
                {
                    (find.test, find.outcome) = (test, outcome);
                }
            }
        }
        Ok(())
    }
}
