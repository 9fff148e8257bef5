//! Looks for a failing input among new ones.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::Cases;
use super::sweep::{Find, Plan, Sweep, sweep};
use super::trial::Trial;
use crate::exit::refuse;
use crate::sandbox::Company;
use crate::verdict::Verdict;

/// How much further to look for a shorter failure, where inputs have no structure to shrink.
const FURTHER_CASES: usize = 300;
const FURTHER_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Hunt {
    pub seed: u64,
    pub cases: Option<usize>,
    pub budget: Option<Duration>,
}

impl Hunt {
    pub fn run(self, trial: &Trial, cases: &Cases, on_run: &(dyn Fn() + Sync)) -> Result<Sweep> {
        let started = Instant::now();
        let test = |index| {
            if index > 0 && self.budget.is_some_and(|budget| started.elapsed() >= budget) {
                return Ok(None);
            }
            let (name, input) = cases.input(self.seed, index)?;
            Ok(Some(Cow::Owned(cases.answered(name, input)?)))
        };
        let count = self.cases.unwrap_or(usize::MAX);
        let plan = Plan {
            count,
            test: &test,
            ends_at: &|verdict| verdict != Verdict::AC,
            lists_runs: false,
            on_run,
        };
        let mut sweep = sweep(trial, &plan)?;
        if let Some(find) = &mut sweep.find {
            if let Some(fault) = trial.court.validators.input_fault(&find.test)? {
                refuse!("the generator made an invalid input. {fault}");
            }
            if trial.court.shrinks
                && trial.court.problem.generator.is_none()
                && find.outcome.verdict != Verdict::TLE
            {
                // The find stands, whatever goes wrong from here on.
                let _ = self.shorten(trial, cases, find);
            }
        }
        Ok(sweep)
    }

    fn shorten(self, trial: &Trial, cases: &Cases, find: &mut Find) -> Result<()> {
        let started = Instant::now();
        for index in
            (find.index + 1..).take(FURTHER_CASES).take_while(|_| started.elapsed() < FURTHER_TIME)
        {
            let (name, input) = cases.input(self.seed, index)?;
            if input.len() < find.test.input.len() {
                let test = cases.answered(name, input)?;
                let outcome = trial.judge(&test, Company::Shared)?;
                if outcome.verdict == find.outcome.verdict
                    && trial.court.validators.input_fault(&test)?.is_none()
                {
                    (find.test, find.outcome) = (test, outcome);
                }
            }
        }
        Ok(())
    }
}
