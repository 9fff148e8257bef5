//! Looks for one failing input among new ones.

use std::time::{Duration, Instant};

use super::Cases;
use crate::error::{Result, refuse};
use crate::evaluate::{Evaluator, Inputs, SolutionRunner, Sweep, SweepPlan, sweep};
use crate::run::search_again_if_withdrawn;
use crate::shrink::IsAllowed;
use crate::task::Test;

const FAR_AHEAD: usize = 1_000_003;
const MOST_REPLACEMENTS: usize = 20;

pub struct StressSearch<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub cases: Cases<'a>,
    pub seed: u64,
    pub max_cases: Option<usize>,
    pub budget: Option<Duration>,
    pub shrinks: bool,
}

impl StressSearch<'_> {
    /// What the user should know of its reach.
    pub fn note(&self) -> Option<String> {
        let lacks_draws = self.evaluator.task.own_steps.is_none()
            && self.cases.generator().is_some_and(|it| !it.has_draws());
        let note = match self.shrinks && lacks_draws {
            _ if self.cases.generator().is_some_and(|it| it.is_constant()) => {
                "the generator printed the same input for every seed, so only that one was tried"
            }
            true => {
                "the generator's random draws cannot be replayed, so more seeds are tried for a shorter failure"
            }
            false if self.cases.are_edits() => {
                "new inputs are edits of the problem's tests, which reach less than a --generator would, and are only as valid as its validators can tell"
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
        self.run_among(solution, &|_| true, on_case, on_run)
    }

    /// The same, with a case from far ahead in place of each whose input is not allowed.
    pub fn run_among(
        &self,
        solution: &SolutionRunner,
        is_allowed: IsAllowed,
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
                for index in (index..).step_by(FAR_AHEAD).take(MOST_REPLACEMENTS) {
                    let test = self.cases.case(self.seed, index, solution)?;
                    if is_allowed(&test.input) {
                        on_case(index, &test);
                        return Ok(Some(test));
                    }
                }
                Ok(None)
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
        let sweep = with_find.unwrap_or(clean);
        if let Some(find) = &sweep.find
            && let Some(fault) = self.evaluator.validators.fault(&find.test)?
        {
            refuse!("the generator made an invalid input. {fault}");
        }
        Ok(sweep)
    }
}
