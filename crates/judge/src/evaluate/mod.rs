//! From a source and a task to an [`Evaluation`], as a value. Its reasons get their words in `report`.

mod checker;
mod evaluation;
mod passes;
mod reason;
mod reference;
mod solution;
mod sweep;
mod validators;

pub use checker::Checker;
pub use evaluation::{Clue, Evaluation, Failure, Judged};
pub use reason::Reason;
pub use reference::Reference;
pub use solution::{Outcome, SolutionRunner};
pub use sweep::{Find, Inputs, Measurement, Sweep, SweepPlan, sweep};
pub use validators::InputValidators;

use crate::build::{Builder, Built, Profile, SourceTree};
use crate::error::Result;
use crate::run::{FreshRunner, JobPool};
use crate::task::Task;
use crate::verdict::Verdict;

/// A task with its checker and validators built, ready for any number of solutions.
pub struct Evaluator<'a> {
    pub builder: &'a Builder,
    pub task: &'a Task,
    pub checker: Checker<'a>,
    pub validators: InputValidators<'a>,
    pub pool: JobPool,
}

impl Evaluator<'_> {
    pub fn prepare(&self, source: &SourceTree) -> Result<Built<SolutionRunner<'_>>> {
        Ok(match self.builder.build(source, Profile::Release)? {
            Built::Rejected(errors) => Built::Rejected(errors),
            Built::Ready(program) => Built::Ready(SolutionRunner {
                info: program.info.clone(),
                limits: self.task.limits.of(program.info.language),
                runner: Box::new(FreshRunner { sandbox: &self.builder.sandbox, program }),
                checker: &self.checker,
            }),
        })
    }

    /// Builds `source` and has `judge` judge it. No error of one solution stops the others.
    pub fn evaluate(
        &self,
        source: &SourceTree,
        judge: impl FnOnce(&SolutionRunner) -> Result<Judged>,
    ) -> Evaluation {
        let evaluated = self.prepare(source).and_then(|built| match built {
            Built::Rejected(errors) => Ok(Evaluation::CompileError(errors)),
            Built::Ready(solution) => {
                let judged = judge(&solution)?;
                if judged.verdict() == Verdict::RE {
                    self.builder.prove(solution.info.language)?;
                }
                Ok(Evaluation::Judged(judged))
            }
        });
        evaluated.unwrap_or_else(Evaluation::NotJudged)
    }
}

#[cfg(test)]
pub mod tests;
