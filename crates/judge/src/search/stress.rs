//! Looks for one failing input among new ones.

use std::time::{Duration, Instant};

use super::Cases;
use crate::error::{Result, refuse};
use crate::evaluate::{Evaluator, Find, Inputs, SolutionRunner, Sweep, SweepPlan, sweep};
use crate::run::search_again_if_withdrawn;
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
    /// After a find, try more seeds for a shorter one. That is for a generator whose draws cannot be shrunk.
    pub tries_further: bool,
}

impl StressSearch<'_> {
    /// What the user should know of its reach.
    pub fn note(&self) -> Option<String> {
        let note = match self.tries_further {
            true => {
                "the generator's random draws cannot be replayed, so more seeds are tried for a shorter failure"
            }
            false if self.cases.are_edits() => {
                "new inputs are edits of the problem's tests, which reach less than a --generator would"
            }
            false => return None,
        };
        Some(note.to_owned())
    }

    /// `on_case` sees each case before the solution does.
    pub fn run(
        &self,
        solution: &SolutionRunner,
        on_case: &(dyn Fn(usize, &Test) + Sync),
        on_run: &(dyn Fn() + Sync),
    ) -> Result<Sweep> {
        let (started, solution) = (Instant::now(), &solution.warm());
        let trusts: Vec<_> = self.cases.trusts().chain(solution.runner.trust()).collect();
        // A sure find stands, if a search that starts again runs out of time before it.
        let mut with_find = None;
        let clean = search_again_if_withdrawn(&trusts, |is_withdrawn| {
            let make = |index| {
                let is_late = self.budget.is_some_and(|budget| started.elapsed() >= budget);
                if index > 0 && (is_late || is_withdrawn()) {
                    return Ok(None);
                }
                let test = self.cases.case(self.seed, index)?;
                on_case(index, &test);
                Ok(Some(test))
            };
            let inputs = Inputs::New(self.max_cases.unwrap_or(usize::MAX), &make);
            let mut sweep =
                sweep(solution, self.evaluator.pool, &SweepPlan::until_a_failure(inputs, on_run))?;
            if let Some(find) =
                sweep.find.take().filter(|find| self.cases.confirms_answer(&find.test))
            {
                with_find =
                    Some(Sweep { find: Some(find), runs: Vec::new(), score: None, ..sweep });
            }
            Result::Ok(sweep)
        })?;
        let mut sweep = with_find.unwrap_or(clean);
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
        let verdict = find.outcome.verdict();
        for index in (find.index + 1..).take(FURTHER_CASES) {
            if started.elapsed() >= FURTHER_TIME {
                break;
            }
            let test = self.cases.case(self.seed, index)?;
            if test.input.len() < find.test.input.len() {
                let outcome = solution.judge(&test, Concurrency::Shared)?;
                if outcome.verdict() == verdict
                    && self.evaluator.validators.fault(&test)?.is_none()
                    && self.cases.confirms_answer(&test)
                    && let outcome = solution.confirmed(&test, outcome, Concurrency::Shared)?
                    && outcome.verdict() == verdict
                {
                    (find.test, find.outcome) = (test, outcome);
                }
            }
        }
        Ok(())
    }
}
