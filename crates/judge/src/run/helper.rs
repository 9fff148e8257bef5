//! A program that serves the judge: a validator, a generator or a reference.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use knight_gen::support::files::MAX_TEST_MIB;
use knight_gen::support::terminal::{printable, shown};

use super::{Execution, Folders, Invocation, Runner, Start, WarmRunner, WorkingFolder};
use crate::build::{Builder, Built, Profile, Reach, SourceTree};
use crate::error::Result;
use crate::sandbox::{Concurrency, JobLimits, Stop};

pub const HELPER_TIME: Duration = Duration::from_secs(60);
const LIMITS: JobLimits = JobLimits {
    cpu: HELPER_TIME,
    wall: HELPER_TIME,
    memory_kib: 2 << 20,
    output_bytes: MAX_TEST_MIB << 20,
};
pub const WITHHELD: &str = "its words are not shown, as it uses a file from outside the contest";
const SHOWN_ERROR_LINES: usize = 10;

/// A folder with only the program's own files, which it may change.
static PLAIN_FOLDER: LazyLock<WorkingFolder> = LazyLock::new(WorkingFolder::default);

pub struct Helper<'a> {
    pub path: PathBuf,
    pub runner: Box<dyn Runner + Send + 'a>,
    /// See [`crate::build::ProgramInfo::identity`].
    pub identity: String,
    /// It has a file from outside the contest, so nothing that it says may be shown.
    pub is_muted: bool,
}

impl<'a> Helper<'a> {
    pub fn build(builder: &'a Builder, tree: &SourceTree) -> Result<Self> {
        Self::build_in(builder, tree, Profile::Release)
    }

    pub fn build_in(builder: &'a Builder, tree: &SourceTree, profile: Profile) -> Result<Self> {
        let context = format!("cannot build {}", shown(&tree.path));
        match builder.build(tree, profile).map_err(|error| error.within(&context))? {
            Built::Ready(program) => Ok(Self {
                path: tree.path.clone(),
                identity: program.info.identity.clone(),
                is_muted: tree.reach == Reach::Beyond,
                runner: WarmRunner::or_fresh(builder, program),
            }),
            Built::Rejected(errors) => {
                let start: Vec<_> = errors.messages.lines().take(SHOWN_ERROR_LINES).collect();
                Err(tree.fault(format!("{context}:\n{}", start.join("\n"))))
            }
        }
    }

    pub fn run(
        &self,
        arguments: &[String],
        input: &[u8],
        folders: Option<Folders>,
        start: Start,
    ) -> Result<Execution> {
        self.runner.run(&Invocation { start, ..Self::invocation(arguments, input, folders) })
    }

    /// How it came to a bad end, for an error's message.
    pub fn ending(&self, run: &Execution) -> String {
        let how = match run.facts.stopped {
            Some(Stop::Deadlock) => "waited for input that could not come".to_owned(),
            Some(limit) => {
                format!("was stopped at its {} limit", format!("{limit:?}").to_lowercase())
            }
            None => run.facts.end.to_string(),
        };
        let refusal = run.facts.refusal().filter(|_| !self.is_muted);
        let refusal = refusal.map_or(String::new(), |refusal| format!("; {refusal}"));
        let last_line = run.facts.stderr.lines().next_back().unwrap_or_default();
        format!("it {how}{refusal}{}", quoted_start(self.shown(last_line)))
    }

    /// What it said, if that may be shown.
    pub fn shown<'b>(&self, words: &'b str) -> &'b str {
        if self.is_muted && !words.is_empty() { WITHHELD } else { words }
    }

    /// A fresh run under a helper's limits.
    pub fn invocation<'b>(
        arguments: &'b [String],
        input: &'b [u8],
        folders: Option<Folders<'b>>,
    ) -> Invocation<'b> {
        let (concurrency, working) = (Concurrency::Shared, &*PLAIN_FOLDER);
        Invocation {
            input,
            arguments,
            limits: LIMITS,
            concurrency,
            working,
            folders,
            partner: None,
            start: Start::Fresh,
            likely_bytes: 0,
            is_needless: &|| false,
        }
    }
}

/// The start of what a helper said, ready to follow a sentence.
pub fn quoted_start(text: &str) -> String {
    let start: String = text.chars().take(300).collect();
    let words = printable(&start.split_whitespace().collect::<Vec<_>>().join(" "));
    if words.is_empty() { words } else { format!(": {words}") }
}
