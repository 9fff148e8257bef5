//! What answers a new input, and what else vouches for one that was edited.

use std::sync::OnceLock;

use crate::build::SourceTree;
use crate::error::{Error, Result};
use crate::evaluate::{Evaluator, Reference, SolutionRunner};
use crate::run::IsNeedless;
use crate::sandbox::Concurrency;
use crate::task::{ReferenceSource, Test};
use crate::verdict::Verdict;

/// How many witnesses are asked about a smaller form of a failure, and about one that is new.
const FOR_SHRINKING: usize = 2;
const FOR_SEARCHING: usize = 10;

/// Tests put a function behind it.
pub trait Answers: Sync {
    /// Without one, an interactor decides by itself.
    fn reference(&self) -> Result<Option<&Reference<'_>>>;

    /// Right solutions that can show an input to be one that the validators should not have accepted.
    fn witnesses(&self) -> &[SolutionRunner<'_>];

    /// Whether no witness fails `test`, but for those that are `tried` themselves.
    fn vouch_for(&self, test: &Test, tried: &[SolutionRunner], is_needless: IsNeedless) -> bool {
        let mut others = self
            .witnesses()
            .iter()
            .filter(|witness| tried.iter().all(|own| own.info.identity != witness.info.identity));
        others.all(|witness| {
            let outcome =
                SolutionRunner { is_needless, ..witness.warm() }.judge(test, Concurrency::Shared);
            outcome.is_ok_and(|outcome| !matches!(outcome.verdict(), Verdict::WA | Verdict::RE))
        })
    }
}

/// The task's, each built only once it is needed.
pub struct RightSolutions<'a> {
    evaluator: &'a Evaluator<'a>,
    most_witnesses: usize,
    stand_in: Option<&'a SourceTree>,
    reference: OnceLock<Result<Option<Reference<'a>>>>,
    witnesses: OnceLock<Vec<SolutionRunner<'a>>>,
}

impl<'a> RightSolutions<'a> {
    pub fn of(evaluator: &'a Evaluator) -> Self {
        Self {
            evaluator,
            most_witnesses: FOR_SHRINKING,
            stand_in: None,
            reference: OnceLock::new(),
            witnesses: OnceLock::new(),
        }
    }

    /// For inputs that may fail a solution which has passed all tests.
    /// If the task has no reference, `stand_in` is one.
    pub fn for_new_inputs(evaluator: &'a Evaluator, stand_in: Option<&'a SourceTree>) -> Self {
        Self { most_witnesses: FOR_SEARCHING, stand_in, ..Self::of(evaluator) }
    }
}

impl Answers for RightSolutions<'_> {
    fn reference(&self) -> Result<Option<&Reference<'_>>> {
        let built =
            self.reference.get_or_init(|| match (Reference::of(self.evaluator)?, self.stand_in) {
                (None, Some(solution)) => Reference::build(self.evaluator, solution).map(Some),
                (own, _) => Ok(own),
            });
        built.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    fn witnesses(&self) -> &[SolutionRunner<'_>] {
        self.witnesses.get_or_init(|| {
            let Some(ReferenceSource::Programs(trees)) = &self.evaluator.task.reference else {
                return Vec::new();
            };
            let trees = Reference::fastest_first(self.evaluator, trees);
            let others = trees.get(1..trees.len().min(1 + self.most_witnesses)).unwrap_or_default();
            let built =
                self.evaluator.pool.map(others, |tree| self.evaluator.prepare(tree).ok()?.ready());
            built.into_iter().flatten().collect()
        })
    }
}

#[cfg(test)]
impl Answers for Reference<'_> {
    fn reference(&self) -> Result<Option<&Reference<'_>>> {
        Ok(Some(self))
    }

    fn witnesses(&self) -> &[SolutionRunner<'_>] {
        &[]
    }
}
