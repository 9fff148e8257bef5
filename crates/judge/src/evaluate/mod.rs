//! From a source and a task to an [`Evaluation`], as a value. Its reasons get their words in `report`.

mod absent_tests;
mod checker;
mod checker_files;
mod checker_folders;
mod evaluation;
mod expectation;
mod generator;
mod grader;
mod memory;
mod passes;
mod reason;
mod reference;
mod score;
mod solution;
mod submission;
mod sweep;
mod testlib;
mod time_limit;
mod validator_tests;
mod validators;

pub use checker::{Check, Checker, Points};
pub use evaluation::{Clue, DebugGap, Evaluation, Failure, Finding, Judged, OutputSlip};
pub use expectation::{Surprise, surprise, surprise_in_rejection};
pub use generator::{Generator, Recording};
pub use memory::RunMemory;
pub use reason::Reason;
pub use reference::Reference;
pub use score::{GroupScore, Score};
pub use solution::{Outcome, SolutionRunner};
pub use submission::{is_partly_unchecked, margin_to_check, run_submission, too_narrow_margin};
pub use sweep::{Find, Inputs, Measurement, Sweep, SweepPlan, sweep};
pub use time_limit::{bounding_run, infer_time_limit};
pub use validators::InputValidators;

use crate::build::{Builder, Built, MadeFor, Profile, SourceTree};
use crate::error::{Error, Result};
use crate::run::{Helper, JobPool, Start, WarmRunner};
use crate::task::{Limits, Scoring, Store, Task, TaskLimits, TestSet};
use crate::verdict::Verdict;

/// A task with its checker and validators built, ready for any number of solutions.
pub struct Evaluator<'a> {
    pub builder: &'a Builder,
    pub task: &'a Task,
    pub pool: &'a JobPool,
    pub store: Store,
    pub checker: Checker<'a>,
    pub validators: InputValidators<'a>,
    grader: Option<Helper<'a>>,
    /// The task's, with the time limit that is inferred for it.
    pub limits: TaskLimits,
    /// See [`Limits::margin`].
    pub margin: f64,
    /// Whether the results of an earlier judge may stand for new runs.
    pub trusts_old_runs: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(builder: &'a Builder, task: &'a Task, pool: &'a JobPool) -> Result<Self> {
        let (checker, validators) = pool.join(
            || Checker::build(builder, &task.checker),
            || {
                InputValidators::build(
                    builder,
                    &task.input_validators,
                    task.input_validator_style,
                    pool,
                )
            },
        );
        let grader = task.scoring.iter().flat_map(|scoring| &scoring.custom_grader).next();
        let grader = grader.map(|tree| Helper::build(builder, tree)).transpose()?;
        let (checker, validators, limits) = (checker?, validators?, task.limits);
        Ok(Self {
            builder,
            task,
            pool,
            store: Store::new(&builder.cache.root),
            checker,
            validators,
            grader,
            limits,
            margin: 1.0,
            trusts_old_runs: true,
        })
    }

    /// The task's own tests as they are saved: none is validated, made or answered.
    pub fn saved_tests(&self) -> Result<TestSet> {
        self.task.tests(None, &self.store).map_err(Error::bad_call)
    }

    pub fn prepare(&self, source: &SourceTree) -> Result<Built<SolutionRunner<'_>>> {
        self.prepare_in(source, Profile::Release)
    }

    pub fn prepare_in(
        &self,
        source: &SourceTree,
        profile: Profile,
    ) -> Result<Built<SolutionRunner<'_>>> {
        let program = match self.builder.build(source, profile)? {
            Built::Rejected(errors) => return Ok(Built::Rejected(errors)),
            Built::Ready(program) => program,
        };
        let mut info = program.info.clone();
        if self.task.is_timed_for_pypy && source.made_for != MadeFor::Contest {
            let form = self.builder.languages.contest_form_of(info.language);
            info.not_in_contest_form =
                form.map(|form| format!("{}, which `tool` in the settings can choose", form.name));
        }
        Ok(Built::Ready(SolutionRunner {
            limits: Limits { margin: self.margin, ..self.limits.of(info.language) },
            info,
            runner: WarmRunner::or_fresh(self.builder, program).into(),
            start: Start::Fresh,
            is_needless: &|| false,
            checker: &self.checker,
        }))
    }

    /// Runs the given tests of `plan`, by the groups of `scoring` if there is any.
    pub fn run_tests(
        &self,
        solution: &SolutionRunner,
        plan: &SweepPlan,
        scoring: Option<&Scoring>,
        runs_all: bool,
    ) -> Result<Sweep> {
        let plan = if runs_all { &SweepPlan { ends_at: &|_| false, ..*plan } } else { plan };
        match (scoring, plan.inputs) {
            (Some(scoring), Inputs::Given(tests)) => {
                score::sweep_groups(self, solution, scoring, tests, plan, runs_all)
            }
            _ => sweep(solution, self.pool, plan),
        }
    }

    /// Builds `source` and has `judge` judge it. No error of one solution stops the others.
    pub fn evaluate<'b>(
        &'b self,
        source: &SourceTree,
        judge: impl FnOnce(&SolutionRunner<'b>) -> Result<Judged>,
    ) -> Evaluation {
        let evaluated = self.prepare(source).and_then(|built| match built {
            Built::Rejected(errors) => Ok(Evaluation::CompileError(errors)),
            Built::Ready(solution) => {
                let judged = judge(&solution)?;
                if judged.verdict() == Verdict::RE {
                    self.builder.prove(solution.info.language)?;
                }
                Ok(Evaluation::Judged(Box::new(judged)))
            }
        });
        evaluated.unwrap_or_else(Evaluation::NotJudged)
    }
}

#[cfg(test)]
pub mod tests;
