//! A built program, and how to start it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::cache::Entry;
use super::debug::DebugForm;
use super::language::Language;
use super::template::Values;
use super::toolchain::Toolchain;
use super::warm::WarmForm;
use crate::sandbox::{Access, Job, JobLimits, Rules};

/// The most stack that the JVM takes.
const MAX_STACK_KIB: u64 = 1 << 20;

pub struct Program<'a> {
    pub info: ProgramInfo<'a>,
    pub access: Access,
    /// [`Self::access`], made once for all runs.
    pub rules: Rules,
    pub(super) toolchain: &'a Toolchain,
    pub(super) values: Values,
    pub(super) entry: Entry,
    /// If it is a debug build.
    pub(super) debug: Option<&'a DebugForm>,
    /// If a server can run it.
    pub warm: Option<&'a WarmForm>,
    /// It came with files other than sources, which it may look for in its working folder.
    pub has_own_files: bool,
}

/// What its build showed about a program.
#[derive(Clone)]
pub struct ProgramInfo<'a> {
    pub language: &'a Language,
    /// Which fallback it needed, if any.
    pub note: Option<String>,
    /// Empty if they may not be shown.
    pub sources: Arc<[OwnSource]>,
    /// What the compiler said of them.
    pub warnings: String,
    /// In a language that starts from one.
    pub main_class: Option<String>,
    /// The encoding that its source was saved in, if that is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// A folder that was left out of the language's search path.
    pub withheld: Option<&'a Path>,
    pub renames: Renames,
    /// The same only for the same build, started in the same way.
    pub identity: String,
    /// Why it does not run in its language's form for contests, such as PyPy.
    pub not_in_contest_form: Option<String>,
}

/// A file of code by a program's author.
pub struct OwnSource {
    /// In the build folder.
    pub name: String,
    /// As the user knows it.
    pub path: PathBuf,
    pub text: String,
}

/// Names in the build folder, each with the name that the user knows.
#[derive(Clone, Default)]
pub struct Renames(pub(super) Vec<(String, String)>);

impl Renames {
    /// `message` with the user's own names in it.
    pub fn apply(&self, message: &str) -> String {
        self.0
            .iter()
            .fold(message.to_owned(), |message, (ours, theirs)| message.replace(ours, theirs))
    }
}

impl Program<'_> {
    /// Holds its sources and what was built from them.
    pub fn folder(&self) -> &Path {
        &self.entry.folder
    }

    /// A run in a private folder. `limits` holds the program's own memory; its runtime's is added.
    pub fn job(&self, arguments: &[String], mut limits: JobLimits) -> Job {
        let language = self.info.language;
        let mut values = with_memory(self.values.clone(), limits.memory_kib);
        let stack_kib = self.debug.and_then(|debug| debug.stack_mib).map(|mib| mib << 10);
        if let Some(real) = stack_kib {
            // A runtime must find its own limit before the real one.
            values = values.with("stack_kib", real / 2);
        }
        let run = self.debug.map(|debug| &debug.run).filter(|run| !run.is_empty());
        let mut env = environment(language, self.toolchain, &values);
        for (name, value) in self.debug.iter().flat_map(|debug| &debug.env) {
            env.retain(|(other, _)| other != name);
            env.push((name.clone(), values.text(value)));
        }
        limits.memory_kib += u64::from(language.runtime_mib) << 10;
        Job {
            argv: [&values.command(run.unwrap_or(&language.run)), arguments].concat(),
            env,
            stack_kib,
            folder: None,
            working_files: None,
            output_file: None,
            limits,
            forks: language.forks,
            builds: false,
        }
    }

    /// The job of `server`, which is built from `form`, in place of its own.
    pub fn server_job(&self, form: &WarmForm, server: &Program, limits: JobLimits) -> Job {
        let mut job = self.job(&[], limits);
        let words =
            Values::default().with("server", server.folder().display()).command(&form.words);
        let last = job.argv.len().saturating_sub(1);
        job.argv.splice(last..last, words);
        job
    }
}

pub(super) fn with_memory(values: Values, memory_kib: u64) -> Values {
    values.with("memory_mib", memory_kib >> 10).with("stack_kib", memory_kib.min(MAX_STACK_KIB))
}

/// Of the judge's own environment, only the language's search path is passed on.
pub(super) fn environment(
    language: &Language,
    toolchain: &Toolchain,
    values: &Values,
) -> Vec<(String, String)> {
    let fixed = [("PATH", "{bin}:/usr/local/bin:/usr/bin:/bin"), ("LC_ALL", "C.UTF-8")];
    let fixed = fixed.map(|(name, value)| (name.to_owned(), values.text(value)));
    let mut env: Vec<_> = fixed.into_iter().chain(toolchain.env.iter().cloned()).collect();
    env.retain(|(name, _)| !language.env.contains_key(name));
    env.extend(language.env.iter().map(|(name, value)| (name.clone(), values.text(value))));
    env
}
