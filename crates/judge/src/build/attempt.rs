//! One run of a build command.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::built::{Built, CompileErrors};
use super::cache::Draft;
use super::compile::{BuildContext, Compiler};
use super::headers::Precompiled;
use super::inputs::{self, BuildInputs};
use super::program::{environment, with_memory};
use super::staged::Staged;
use super::toolchain::Toolchain;
use crate::error::{Result, fail};
use crate::sandbox::{Concurrency, End, Facts, Job, JobLimits, Run, Stop, inherited_cause};

const LIMITS: JobLimits = JobLimits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory_kib: 2 << 20,
    output_bytes: 256 << 20,
};
/// With less room than this, a failed build may be the disk's fault.
const MIN_FREE_BYTES: u64 = 32 << 20;
const REFUSED: &str = "note: the sandbox lets a build read only its toolchain, and the headers and libraries that you name";
/// The file that keeps what a successful build said.
pub const WARNINGS: &str = ".warnings";
const KEPT_MESSAGE_BYTES: usize = 1 << 20;

pub struct Attempt<'a> {
    pub staged: &'a Staged,
    pub command: &'a [String],
    pub flags: Vec<String>,
    /// The precompiled header, if it is to be used.
    pub header: Option<&'a Precompiled>,
}

impl Attempt<'_> {
    pub fn run(mut self, context: BuildContext, compiler: &Compiler) -> Result<Built<Draft>> {
        let mut draft = context.cache.draft()?;
        let folder = draft.folder();
        self.staged.write(&folder)?;
        if self.command.is_empty() {
            return Ok(Built::Ready(draft));
        }
        let (toolchain, header) =
            (&compiler.toolchain, self.header.map(|header| &header.entry.folder));
        self.flags.extend(self.header.map(|header| header.flag.clone()));
        let shared = compiler.shared.as_ref().map(|shared| shared.folder.as_path());
        let values = self.staged.describe(toolchain.values.clone(), self.command);
        let values = with_memory(values, LIMITS.memory_kib)
            .with_list("flags", self.flags.clone())
            .with("dir", folder.display())
            .with("shared", shared.unwrap_or(&folder).display());
        let job = Job {
            argv: values.command(self.command),
            env: environment(context.language, toolchain, &values),
            folder: Some(folder.clone()),
            working_files: None,
            output_file: None,
            limits: LIMITS,
            stack_kib: None,
            forks: true,
            builds: true,
        };
        let headers = compiler.includes.headers(context.secrets);
        let access = toolchain.access.clone().reading(header).reading(headers);
        let rules = context.sandbox.rules(&access.writing([&folder]).writing(shared))?;

        let started = SystemTime::now();
        let mut run = context.sandbox.run(&job, &rules, Concurrency::Shared)?;
        if lost_a_child(&run.output) {
            run = context.sandbox.run(&job, &rules, Concurrency::Alone)?;
        }
        let Run { facts, output } = run;
        if facts.end != End::Exited(0) {
            return errors(&job, &folder, &facts, &output, context.sandbox.contained)
                .map(Built::Rejected);
        }
        if !output.is_empty() && !context.language.warning_flags.is_empty() {
            fs::write(folder.join(WARNINGS), said(&output, &folder))?;
        }
        let mut read: BTreeSet<String> = match facts.calls {
            Some(calls) => calls.opened.into_iter().collect(),
            None => self.might_read(toolchain, headers),
        };
        read.extend(self.header.iter().flat_map(|header| header.entry.inputs.paths.clone()));
        draft.inputs = BuildInputs::new(read, started, &context.cache.root);
        Ok(Built::Ready(draft))
    }

    /// For a build that cannot be watched, the user's own files that it could have read.
    fn might_read(&self, toolchain: &Toolchain, headers: &[PathBuf]) -> BTreeSet<String> {
        let named = inputs::named_in(self.staged.texts().map(String::from));
        let files = toolchain.library_files().chain(named).chain(headers.iter().cloned());
        files.map(|file| file.to_string_lossy().into_owned()).collect()
    }
}

/// The start of a build's messages, without its folder.
fn said(output: &[u8], folder: &Path) -> String {
    let start = String::from_utf8_lossy(&output[..output.len().min(KEPT_MESSAGE_BYTES)]);
    start.replace(&format!("{}/", folder.display()), "")
}

/// Whether GCC says that one of its programs was killed, as for the machine's memory.
fn lost_a_child(output: &[u8]) -> bool {
    output.windows(24).any(|text| text == b"Killed signal terminated")
}

/// What a failed build says against the source. It is an error if the machine may be to blame.
fn errors(
    job: &Job,
    folder: &Path,
    facts: &Facts,
    output: &[u8],
    is_contained: bool,
) -> Result<CompileErrors> {
    let disk = rustix::fs::statvfs(folder)?;
    if disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_BYTES {
        fail!("the disk that holds the cache is full");
    }
    let killed = facts.end == End::Signalled(libc::SIGKILL) || lost_a_child(output);
    let said = said(output, folder);
    if let Some(limit) = inherited_cause(job, facts, &said) {
        fail!("the build may have failed for the judge's own hard limit on {limit} (see ulimit)");
    }
    if killed && facts.stopped.is_none() {
        fail!("something killed the compiler");
    }
    let messages = match facts.stopped {
        None => {
            let was_refused = is_contained && said.contains("Permission denied");
            said + if was_refused { REFUSED } else { "" }
        }
        Some(Stop::Cpu | Stop::Wall | Stop::Deadlock | Stop::Ordered) => {
            format!("the build took over {} s", LIMITS.cpu.as_secs())
        }
        Some(Stop::Memory) => format!("the build used over {} MiB", LIMITS.memory_kib >> 10),
        Some(Stop::Output | Stop::Files) => "the build wrote too much".to_owned(),
        Some(Stop::Threads) => "the build started too many processes".to_owned(),
    };
    Ok(CompileErrors { messages, was_stopped: facts.stopped.is_some() })
}
