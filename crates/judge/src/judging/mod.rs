//! From a source and tests to a solution's entry in the report.

mod cases;
mod court;
mod crew;
mod explain;
mod hunt;
mod sweep;
mod trial;
mod validators;

use std::borrow::Cow;

use anyhow::Result;
pub use cases::Cases;
pub use court::Court;
pub use crew::Crew;
pub use explain::shrink;
pub use hunt::Hunt;
use knight_gen::terminal::spelled;
pub use sweep::Sweep;
use sweep::{Plan, sweep};
pub use trial::Trial;
pub use validators::Validators;

use crate::build::{Missing, Source};
use crate::exit::Exit;
use crate::problem::Test;
use crate::report::{Solution, excerpt};
use crate::verdict::Verdict;

impl Court<'_> {
    /// Builds `source` and lets `judge` fill in its entry. No error of one solution stops others:
    /// it leaves the entry without a verdict, and with the reason.
    pub fn hear<'a, T>(
        &'a self,
        source: &Source,
        judge: impl FnOnce(Trial<'a>, &mut Solution) -> Result<T>,
    ) -> (Solution, Option<T>) {
        let language =
            source.language(&self.workshop.languages).map(|language| language.name.clone());
        let blank = Solution { path: spelled(&source.path), language, ..Solution::default() };
        let mut solution = blank.clone();
        let heard = self.workshop.build(source).and_then(|built| match built {
            Ok(program) => {
                solution.build_note = program.note.clone();
                let trial = Trial::new(self, program);
                solution.time_limit_ms = Some(trial.limits.time.as_millis() as u64);
                solution.memory_limit_mib = Some(trial.limits.memory_mib);
                judge(trial, &mut solution).map(Some)
            }
            Err(errors) => {
                (solution.verdict, solution.compile_error) =
                    (Some(Verdict::CE), Some(excerpt::first_errors(&errors)));
                Ok(None)
            }
        });
        match heard {
            Ok(result) => (solution, result),
            Err(error) => {
                let (trouble, lacks_tool) = (Some(Exit::of(&error)), error.is::<Missing>());
                (
                    Solution { reason: Some(format!("{error:#}")), trouble, lacks_tool, ..blank },
                    None,
                )
            }
        }
    }
}

impl Trial<'_> {
    /// Judges `tests`, as if in order, until a verdict that it `ends_at`.
    pub fn sweep(
        &self,
        tests: &[Test],
        ends_at: &(dyn Fn(Verdict) -> bool + Sync),
        on_run: &(dyn Fn() + Sync),
    ) -> Result<Sweep> {
        let test = |index| Ok(Some(Cow::Borrowed(&tests[index])));
        sweep(self, &Plan { count: tests.len(), test: &test, ends_at, lists_runs: true, on_run })
    }

    /// Enters `sweep` in `solution` with its failure explained, and returns the test that shows it.
    pub fn conclude(
        &self,
        sweep: Sweep,
        cases: &Cases,
        solution: &mut Solution,
    ) -> Result<Option<Test>> {
        let failed = sweep.runs.iter().filter(|run| run.verdict != Verdict::AC).count();
        solution.passed = sweep.cases - failed.max(sweep.find.is_some().into());
        (solution.cases, solution.tests) = (sweep.cases, sweep.runs);
        solution.verdict =
            Some(sweep.find.as_ref().map_or(Verdict::AC, |find| find.outcome.verdict));
        let Some(find) = sweep.find else { return Ok(None) };
        if find.outcome.verdict == Verdict::RE {
            self.court.workshop.prove(self.program.language)?;
        }
        let (failure, test) = explain::explain(self, cases, find);
        solution.failure = Some(failure);
        Ok(Some(test))
    }
}
