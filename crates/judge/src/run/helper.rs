//! A program that serves the judge: a validator, a generator or a reference.

use std::path::PathBuf;
use std::time::Duration;

use knight_gen::support::files::MAX_TEST_MIB;
use knight_gen::support::terminal::{printable, shown};

use super::{Execution, Folders, FreshRunner, Invocation, Runner};
use crate::build::{Builder, Built, Profile, SourceTree};
use crate::error::{Error, Result};
use crate::sandbox::{Concurrency, JobLimits, Stop};

const LIMITS: JobLimits = JobLimits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory_kib: 2 << 20,
    output_bytes: MAX_TEST_MIB << 20,
};
const SHOWN_ERROR_LINES: usize = 10;

pub struct Helper<'a> {
    pub path: PathBuf,
    pub runner: Box<dyn Runner + 'a>,
}

impl<'a> Helper<'a> {
    /// If the source does not build, `blame` makes the error.
    pub fn build(
        builder: &'a Builder,
        tree: &SourceTree,
        blame: fn(String) -> Error,
    ) -> Result<Self> {
        let context = format!("cannot build {}", shown(&tree.path));
        match builder.build(tree, Profile::Release).map_err(|error| error.within(&context))? {
            Built::Ready(program) => {
                let runner = Box::new(FreshRunner { sandbox: &builder.sandbox, program });
                Ok(Self { path: tree.path.clone(), runner })
            }
            Built::Rejected(errors) => {
                let start: Vec<_> = errors.messages.lines().take(SHOWN_ERROR_LINES).collect();
                Err(blame(format!("{context}:\n{}", start.join("\n"))))
            }
        }
    }

    pub fn run(
        &self,
        arguments: &[String],
        input: &[u8],
        folders: Option<Folders>,
    ) -> Result<Execution> {
        self.runner.run(&Self::invocation(arguments, input, folders))
    }

    /// A run under a helper's limits.
    pub fn invocation<'b>(
        arguments: &'b [String],
        input: &'b [u8],
        folders: Option<Folders<'b>>,
    ) -> Invocation<'b> {
        let concurrency = Concurrency::Shared;
        Invocation { input, arguments, limits: LIMITS, concurrency, folders, partner: None }
    }
}

impl Execution {
    /// How a helper came to a bad end, for an error's message.
    pub fn ending(&self) -> String {
        let how = match self.facts.stopped {
            Some(Stop::Deadlock) => "waited for input that could not come".to_owned(),
            Some(limit) => {
                format!("was stopped at its {} limit", format!("{limit:?}").to_lowercase())
            }
            None => self.facts.end.to_string(),
        };
        let refusal = self.facts.refusal().map_or(String::new(), |refusal| format!("; {refusal}"));
        format!(
            "it {how}{refusal}{}",
            quoted_start(self.facts.stderr.lines().next_back().unwrap_or_default())
        )
    }
}

/// The start of what a helper said, ready to follow a sentence.
pub fn quoted_start(text: &str) -> String {
    let start: String = text.chars().take(300).collect();
    let words = printable(&start.split_whitespace().collect::<Vec<_>>().join(" "));
    if words.is_empty() { words } else { format!(": {words}") }
}
