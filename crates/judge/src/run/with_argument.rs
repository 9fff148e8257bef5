//! A program that gets one more argument.

use std::sync::Arc;

use super::{Execution, Invocation, Runner, Trust};
use crate::error::Result;

pub struct WithArgument<'a> {
    pub runner: Arc<dyn Runner + Send + 'a>,
    /// It comes last.
    pub argument: String,
}

impl Runner for WithArgument<'_> {
    fn run(&self, call: &Invocation) -> Result<Execution> {
        let arguments = &[call.arguments, std::slice::from_ref(&self.argument)].concat();
        self.runner.run(&Invocation { arguments, ..*call })
    }

    fn trust(&self) -> Option<&Trust> {
        self.runner.trust()
    }
}
