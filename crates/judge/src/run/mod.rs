//! Ways to run a built program. Nothing here knows what a test or a verdict is.

#[cfg(test)]
pub mod fake;
mod fresh;
mod helper;
mod pool;

use std::path::Path;

pub use fresh::FreshRunner;
pub use helper::{Helper, quoted_start};
pub use pool::JobPool;

use crate::error::{Result, fail};
use crate::sandbox::{Concurrency, Facts, JobLimits};

pub trait Runner: Sync {
    fn run(&self, call: &Invocation) -> Result<Execution>;
}

/// What one run is given.
pub struct Invocation<'a> {
    pub input: &'a [u8],
    pub arguments: &'a [String],
    pub limits: JobLimits,
    pub concurrency: Concurrency,
    pub folders: Option<Folders<'a>>,
}

/// Folders beyond the private one.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub readable: &'a Path,
    /// Also the working folder.
    pub writable: &'a Path,
}

pub struct Execution {
    pub facts: Facts,
    pub output: Vec<u8>,
    /// The name of a limit of the judge's own that may have caused a failure.
    pub inherited_limit: Option<&'static str>,
}

impl Execution {
    /// For a run that failed: it is an error if the program may not be to blame.
    pub fn check_blame(&self) -> Result<()> {
        match self.inherited_limit {
            None => Ok(()),
            Some(limit) => {
                fail!(
                    "a run failed, maybe for the judge's own hard limit on {limit}; lift it (see ulimit)"
                )
            }
        }
    }
}
