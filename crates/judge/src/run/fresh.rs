//! A new process for each run.

use super::{Execution, Folders, Invocation, Runner};
use crate::build::Program;
use crate::error::Result;
use crate::sandbox::{Run, Sandbox, inherited_cause};

pub struct FreshRunner<'a> {
    pub sandbox: &'a Sandbox,
    pub program: Program<'a>,
}

impl Runner for FreshRunner<'_> {
    fn run(&self, call: &Invocation) -> Result<Execution> {
        let mut job = self.program.job(call.arguments, call.limits);
        let mut wider_rules = None;
        if let Some(Folders { readable, writable }) = call.folders {
            job.folder = Some(writable.to_owned());
            let access = self.program.access.clone().reading([readable]).writing([writable]);
            wider_rules = Some(self.sandbox.rules(&access)?);
        }
        let rules = wider_rules.as_ref().unwrap_or(&self.program.rules);
        let Run { facts, output } = self.sandbox.run(&job, rules, call.input, call.concurrency)?;
        let inherited_limit = inherited_cause(&job, &facts, &facts.stderr);
        Ok(Execution { facts, output, inherited_limit })
    }
}
