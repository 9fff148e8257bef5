//! Turns a new input into a test.

use std::time::{Duration, Instant};

use knight_gen::support::terminal::{printable, shown};

use super::{Evaluator, SolutionRunner};
use crate::build::SourceTree;
use crate::error::{Error, Result, refuse};
use crate::run::{Helper, Invocation, IsNeedless, Start, Trust, WorkingFolder};
use crate::sandbox::End;
use crate::task::{ReferenceSource, Solver, Test, TestSet};

/// For a solution that is known to be right, where its time limit is not.
pub(super) const RIGHT_SOLUTION_TIME: Duration = Duration::from_secs(30);
const TIME_FOR_A_CHECK: Duration = Duration::from_secs(1);

pub enum Reference<'a> {
    InProcess(&'a dyn Solver),
    Program(Helper<'a>),
    /// It talks with an interactor, whose record is the answer.
    Solution(Box<SolutionRunner<'a>>),
}

impl<'a> Reference<'a> {
    /// The task's, if it has one that can be built here. A fast language is preferred.
    pub fn of(evaluator: &'a Evaluator) -> Result<Option<Self>> {
        let trees = match &evaluator.task.reference {
            None => return Ok(None),
            Some(ReferenceSource::InProcess(solver)) => {
                return Ok(Some(Self::InProcess(&**solver)));
            }
            Some(ReferenceSource::Chosen(tree)) => {
                return Self::build(evaluator, tree).map(Some);
            }
            Some(ReferenceSource::Programs(trees)) => Self::fastest_first(evaluator, trees),
        };
        for tree in trees {
            match Self::build(evaluator, tree) {
                Err(Error::MissingTool(_)) => {}
                built => return built.map(Some),
            }
        }
        Ok(None)
    }

    pub fn fastest_first<'b>(
        evaluator: &Evaluator,
        trees: &'b [SourceTree],
    ) -> Vec<&'b SourceTree> {
        let mut trees = Vec::from_iter(trees);
        trees.sort_by_key(|tree| {
            tree.language(&evaluator.builder.languages).is_none_or(|language| language.slow)
        });
        trees
    }

    pub fn build(evaluator: &'a Evaluator, tree: &SourceTree) -> Result<Self> {
        if evaluator.task.has_plain_answers() {
            return Helper::build(evaluator.builder, tree).map(Self::Program);
        }
        let Some(mut solution) = evaluator.prepare(tree)?.ready() else {
            return Err(tree.fault(format!("cannot build {}", shown(&tree.path))));
        };
        solution.limits.time = solution.limits.time.max(RIGHT_SOLUTION_TIME);
        Ok(Self::Solution(Box::new(solution)))
    }

    /// Refuses one of the user's that is wrong on a small test of `set`, before anything rests on
    /// its answers. A brute force may well be too slow for a test.
    pub fn check_against(&self, evaluator: &Evaluator, set: &TestSet) -> Result<()> {
        let Evaluator { task, checker, .. } = evaluator;
        if !task.has_chosen_reference() || !task.has_plain_answers() {
            return Ok(());
        }
        let answered = set.tests.iter().filter(|test| !set.unanswered.contains(&test.name));
        let mut smallest = Vec::from_iter(answered);
        smallest.sort_by_key(|test| test.input_bytes());
        let started = Instant::now();
        let is_late = || started.elapsed() > TIME_FOR_A_CHECK;
        for test in smallest.into_iter().take_while(|_| !is_late()) {
            let test = test.load()?;
            if let Ok(own) = self.answered(test.clone(), &is_late)
                && checker.check(&test, &own.answer, None)?.reason.is_some()
            {
                refuse!("the reference contradicts the answer of test {}", printable(&test.name));
            }
        }
        Ok(())
    }

    /// The same only for references that answer alike.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::InProcess(_) => String::new(),
            Self::Program(program) => program.identity.clone(),
            Self::Solution(solution) => {
                solution.info.identity.clone() + &solution.checker.identity()
            }
        }
    }

    pub fn trust(&self) -> Option<&Trust> {
        match self {
            Self::Program(program) => program.runner.trust(),
            _ => None,
        }
    }

    /// `test` with an answer for a search, which must be [confirmed](Self::confirms) before it is shown.
    pub fn answered(&self, mut test: Test, is_needless: IsNeedless) -> Result<Test> {
        let start = Start::Warm { good_end: Some(End::Exited(0)), may_vary: false };
        (test.answer, test.has_warm_answer) = self.answer(&test, start, is_needless)?;
        Ok(test)
    }

    /// Whether the answer of `test` stands. If not, there are no more warm runs.
    pub fn confirms(&self, test: &Test) -> bool {
        let stands = !test.has_warm_answer
            || self
                .answer(test, Start::Fresh, &|| false)
                .is_ok_and(|(answer, _)| answer == test.answer);
        if !stands {
            Trust::withdraw_all(self.trust());
        }
        stands
    }

    /// The answer, and whether it comes from a warm run.
    pub(super) fn answer(
        &self,
        test: &Test,
        start: Start,
        is_needless: IsNeedless,
    ) -> Result<(Vec<u8>, bool)> {
        let how = match self {
            Self::InProcess(solver) => return Ok((solver.answer(&test.input)?, false)),
            Self::Program(program) => {
                let run_in = |working: &WorkingFolder| {
                    let call = Helper::invocation(&test.settings.arguments, &test.input, None);
                    program.runner.run(&Invocation { working, start, is_needless, ..call })
                };
                let mut run = run_in(&test.settings.working_folder)?;
                // A brute force is often written for the standard streams, whatever the problem has.
                if let Some(working) = test.settings.working_folder.with_streams()
                    && (run.facts.end != End::Exited(0) || run.output.is_empty())
                    && let again = run_in(&working)?
                    && again.facts.end == End::Exited(0)
                {
                    run = again;
                }
                if run.facts.end == End::Exited(0) {
                    return Ok((run.output, run.is_warm));
                }
                program.ending(&run)
            }
            Self::Solution(solution) => {
                match (SolutionRunner { is_needless, ..(**solution).clone() }).answer(test)? {
                    outcome if outcome.check.reason.is_none() => {
                        return Ok((outcome.output, false));
                    }
                    outcome => format!("it gets {}", outcome.verdict()),
                }
            }
        };
        refuse!("the reference failed on case {}: {how}", printable(&test.name))
    }
}
