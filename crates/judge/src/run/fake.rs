//! Functions in place of programs, for tests that start no process.

use std::time::{Duration, SystemTime};

use super::{Execution, Helper, Invocation, Runner};
use crate::error::Result;
use crate::sandbox::{End, Facts, Run};

impl<F: Fn(&Invocation) -> Result<Execution> + Sync> Runner for F {
    fn run(&self, call: &Invocation) -> Result<Execution> {
        self(call)
    }
}

pub fn helper<'a>(run: impl Fn(&Invocation) -> Execution + Send + Sync + 'a) -> Helper<'a> {
    let runner = Box::new(move |call: &Invocation| Ok(run(call)));
    Helper { path: "helper.c".into(), runner, identity: String::new(), is_muted: false }
}

/// A run that took nothing, printed `output` and ended with `code`.
pub fn exits(code: i32, output: impl Into<Vec<u8>>) -> Execution {
    let facts = Facts {
        end: End::Exited(code),
        ended_at: SystemTime::UNIX_EPOCH,
        stopped: None,
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        memory_kib: 0,
        stderr: String::new(),
        stderr_bytes: 0,
        left_input_unread: false,
        calls: None,
    };
    Run { facts, output: output.into() }.into()
}
