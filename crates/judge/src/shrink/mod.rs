//! Looks for a smaller input on which solutions still fail.
//!
//! One [`Search`] judges the candidates of every way: the task's own steps, a generator's draws,
//! and edits of the text.

mod answers;
mod draws;
mod search;
mod sites;
mod size;
mod text;

pub use answers::{Answers, RightSolutions};
use search::Search;
pub use search::{Goal, all_wanted};
pub use sites::SkewedDraws;
pub use size::items;
pub use text::{Editor, Origin};

use crate::error::Result;
use crate::evaluate::{Evaluator, Generator, InputValidators, Outcome, Reference};
use crate::run::{JobPool, search_again_if_withdrawn};
use crate::sandbox::Concurrency;
use crate::task::{Task, Test};

pub struct Shrinker<'a> {
    pub task: &'a Task,
    pub pool: &'a JobPool,
    pub validators: &'a InputValidators<'a>,
    pub answers: &'a dyn Answers,
    /// The one that made the tests which have a seed.
    pub generator: Option<&'a Generator<'a>>,
    pub is_allowed: IsAllowed<'a>,
}

/// Whether an input may be tried, and so shown.
pub type IsAllowed<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

impl<'a> Shrinker<'a> {
    pub fn new(
        evaluator: &'a Evaluator,
        answers: &'a dyn Answers,
        generator: Option<&'a Generator>,
    ) -> Self {
        let Evaluator { task, pool, validators, .. } = evaluator;
        Self { task, pool, validators, answers, generator, is_allowed: &|_| true }
    }

    /// The smallest valid test found from `test`, with the same settings, that meets `goal`. With
    /// it comes a fresh run of each solution on it.
    pub fn shrink(&self, test: &Test, goal: &Goal) -> Option<(Test, Vec<Outcome>)> {
        self.shrink_within(test, goal, None)
    }

    /// The same, after trying at most so many `candidates`.
    pub fn shrink_within(
        &self,
        test: &Test,
        goal: &Goal,
        candidates: Option<usize>,
    ) -> Option<(Test, Vec<Outcome>)> {
        let generator = self.generator.zip(test.seed);
        let may_edit = self.validators.are_all_here();
        if self.task.own_steps.is_none() && generator.is_none() && !may_edit {
            return None;
        }
        let reference = self.answers.reference().ok()?;
        if may_edit && self.task.own_steps.is_none() {
            // They are built before the clock starts.
            self.answers.witnesses();
        }
        let trusts = goal.solutions.iter().filter_map(|solution| solution.runner.trust());
        let trusts: Vec<_> = trusts
            .chain(reference.and_then(Reference::trust))
            .chain(self.validators.trusts())
            .collect();
        search_again_if_withdrawn(&trusts, |is_withdrawn| {
            let mut search = Search::new(self, reference, test, goal, is_withdrawn);
            if let Some(candidates) = candidates {
                search.stop_after(candidates);
            }
            if let Some(steps) = &self.task.own_steps {
                steps.shrink(&test.input, &mut |inputs| search.adopt_first_input(inputs));
            } else {
                if let Some((generator, seed)) = generator {
                    draws::shrink(&mut search, generator, seed);
                }
                if may_edit && reference.is_some() {
                    self.edit_text(&mut search);
                }
            }
            let (test, outcomes) = search.best?;
            if !self.validators.confirm(&test)
                || !reference.is_none_or(|reference| reference.confirms(&test))
            {
                return None;
            }
            let fresh =
                goal.solutions.iter().zip(outcomes).map(|(solution, outcome)| {
                    solution.confirmed(&test, outcome, Concurrency::Shared)
                });
            let outcomes = fresh.collect::<Result<_>>().ok()?;
            Some((test, outcomes))
        })
    }

    fn edit_text(&self, search: &mut Search) {
        // On a large input the validators are tried afterwards, when that costs less.
        if search.is_large() || self.validators.reject_junk(search.test()) {
            let unedited = search.best.clone();
            search.needs_witnesses = true;
            text::shrink(search);
            if search.best.is_some() && !self.validators.reject_junk(search.test()) {
                search.best = unedited;
            }
        }
    }
}

#[cfg(test)]
mod tests;
