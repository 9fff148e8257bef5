//! What answers a smaller input.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::evaluate::{Evaluator, Reference};

pub trait Answers: Sync {
    /// Without one, an interactor decides by itself.
    fn reference(&self) -> Result<Option<&Reference<'_>>>;
}

impl Answers for Option<Reference<'_>> {
    fn reference(&self) -> Result<Option<&Reference<'_>>> {
        Ok(self.as_ref())
    }
}

/// The task's reference, which is built only once something fails.
pub struct LazyReference<'a> {
    evaluator: &'a Evaluator<'a>,
    built: OnceLock<Result<Option<Reference<'a>>>>,
}

impl<'a> LazyReference<'a> {
    pub fn of(evaluator: &'a Evaluator) -> Self {
        Self { evaluator, built: OnceLock::new() }
    }
}

impl Answers for LazyReference<'_> {
    fn reference(&self) -> Result<Option<&Reference<'_>>> {
        self.built
            .get_or_init(|| Reference::of(self.evaluator))
            .as_ref()
            .map(Option::as_ref)
            .map_err(Error::clone)
    }
}
