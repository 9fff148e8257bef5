//! Ways to run a built program. Nothing here knows what an answer or a verdict is.

mod attended;
#[cfg(test)]
pub mod fake;
mod fresh;
mod helper;
mod pool;
mod trust;
mod warm;
mod with_argument;

use std::path::{Path, PathBuf};

pub use attended::Attended;
pub use fresh::{FreshRunner, Prepared};
pub use helper::{HELPER_TIME, Helper, WITHHELD, quoted_start};
pub use pool::JobPool;
pub use trust::{Trust, search_again_if_withdrawn};
pub use warm::WarmRunner;
pub use with_argument::WithArgument;

use crate::error::{Result, fail};
pub use crate::sandbox::IsNeedless;
use crate::sandbox::{Concurrency, End, Facts, Job, JobLimits, Run, inherited_cause};

pub trait Runner: Sync {
    fn run(&self, call: &Invocation) -> Result<Execution>;

    /// The run as a job, for another runner to start as its [`Partner`].
    fn prepare(&self, _call: &Invocation) -> Result<Prepared<'_>> {
        fail!("this program cannot talk with another")
    }

    /// A run on the judge's own standard streams.
    fn attend(&self, _limits: JobLimits) -> Result<Attended> {
        fail!("this program cannot talk with a user")
    }

    /// If it can make warm runs.
    fn trust(&self) -> Option<&Trust> {
        None
    }
}

/// What one run is given.
pub struct Invocation<'a> {
    pub input: &'a [u8],
    pub arguments: &'a [String],
    pub limits: JobLimits,
    pub concurrency: Concurrency,
    pub working: &'a WorkingFolder,
    pub folders: Option<Folders<'a>>,
    /// With one, the two programs read each other's output, and `input` is not used.
    pub partner: Option<Partner<'a>>,
    pub start: Start,
    /// About how much it will print.
    pub likely_bytes: usize,
    pub is_needless: IsNeedless<'a>,
}

/// Which processes will do for a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Only a new one.
    Fresh,
    /// Also a copy of one in which none of the program's code has run, if the run has this end.
    Forked(End),
    /// The same for a solution, if it ends well and at once. A longer run would gain little.
    ForkedIfShort,
    /// For a search, any. With a `good_end`, only if the run has that one.
    Warm {
        good_end: Option<End>,
        /// Its output may be random, as a generator's.
        may_vary: bool,
    },
}

impl Start {
    /// For a search that confirms what it finds.
    pub const ANY: Self = Self::Warm { good_end: None, may_vary: false };
}

#[derive(Clone, Copy)]
pub struct Partner<'a> {
    pub runner: &'a dyn Runner,
    pub call: &'a Invocation<'a>,
    /// If it ends in any other way, the program is stopped.
    pub good_end: End,
    /// Whether to keep the end of the dialogue, which slows it down.
    pub records: bool,
}

/// What a run finds in its working folder beside the program's own files, and may do there.
#[derive(Clone, Debug, Default)]
pub struct WorkingFolder {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The file that holds the input, in place of standard input.
    pub input_file: Option<String>,
    /// The file to write, in place of standard output.
    pub output_file: Option<String>,
    pub is_read_only: bool,
}

impl WorkingFolder {
    /// The same with the standard streams, if it has files in their place.
    pub fn with_streams(&self) -> Option<Self> {
        let has_named_file = self.input_file.is_some() || self.output_file.is_some();
        has_named_file.then(|| Self { input_file: None, output_file: None, ..self.clone() })
    }
}

/// One line of a dialogue.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub is_partners: bool,
    pub text: Vec<u8>,
}

/// Folders beyond the private one.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub readable: &'a Path,
    /// Also the working folder.
    pub writable: &'a Path,
    /// Holds both, and only such folders for this program. With one, `writable` starts empty.
    pub scratch: Option<&'a Path>,
}

pub struct Execution {
    pub facts: Facts,
    pub output: Vec<u8>,
    /// The name of a limit of the judge's own that may have caused a failure.
    pub inherited_limit: Option<&'static str>,
    pub partner: Option<Box<Execution>>,
    pub dialogue: Vec<Line>,
    /// A server made it, so only its end and what it wrote are exact.
    pub is_warm: bool,
}

impl From<Run> for Execution {
    fn from(Run { facts, output }: Run) -> Self {
        let (inherited_limit, partner, dialogue) = Default::default();
        Self { facts, output, inherited_limit, partner, dialogue, is_warm: false }
    }
}

impl Execution {
    fn of(job: &Job, Run { facts, output }: Run) -> Self {
        let inherited_limit = inherited_cause(job, &facts, &facts.stderr);
        Self { inherited_limit, ..Self::from(Run { facts, output }) }
    }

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
