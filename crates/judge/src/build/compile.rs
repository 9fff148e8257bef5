//! Builds staged files with one language's tools: its fallbacks, its header and the cache.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::cache::{self, Cache, Draft, Entry};
use super::inspect::starts_by_including;
use super::language::{Fallback, Language};
use super::program::{environment, with_memory};
use super::source::Staged;
use super::toolchain::Toolchain;
use crate::sandbox::{Company, End, Job, Limits, Sandbox, Stop};

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory_kib: 2 << 20,
    output_bytes: 256 << 20,
};
/// With less room than this, a failed build may be the disk's fault.
const MIN_FREE_BYTES: u64 = 32 << 20;
const KEPT_MESSAGE_BYTES: usize = 64 << 10;

/// Why a build failed.
pub struct Errors {
    pub message: String,
    /// It was stopped at a limit, so other flags would not help.
    stopped: bool,
}

impl Errors {
    fn first(&self) -> Option<&str> {
        self.message.lines().find(|line| line.to_lowercase().contains("error"))
    }
}

pub struct Compiler {
    pub toolchain: Toolchain,
    /// Those of the language's optional flags that work here.
    optional_flags: Vec<String>,
    header: OnceLock<Option<Entry>>,
    shared: Option<Entry>,
}

/// What a build works with.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub language: &'a Language,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    /// Tells the user of a one-off wait.
    pub announce: &'a (dyn Fn(&str) + Sync),
}

impl Compiler {
    pub fn new(bench: Bench, toolchain: Toolchain) -> Result<Self> {
        let language = bench.language;
        let wants_shared =
            language.env.values().chain(&language.build).any(|word| word.contains("{shared}"));
        let shared = wants_shared
            .then(|| bench.cache.shared(&cache::key([toolchain.fingerprint.as_bytes()])));
        let optional_flags = language.optional_flags.clone();
        let mut compiler = Self {
            toolchain,
            optional_flags,
            header: OnceLock::new(),
            shared: shared.transpose()?,
        };

        let Some(trivial) = trivial(language).filter(|_| !language.optional_flags.is_empty())
        else {
            return Ok(compiler);
        };
        let works = |optional: &[String]| {
            let flags = [optional, &language.flags, &language.added_flags].concat();
            anyhow::Ok(compiler.cached(bench, &trivial, &language.build, &flags, || ())?.is_some())
        };
        if !works(&language.optional_flags)? {
            let mut working = Vec::new();
            for flag in &language.optional_flags {
                working.push(flag.clone());
                if !works(&working)? {
                    working.pop();
                }
            }
            compiler.optional_flags = working;
        }
        Ok(compiler)
    }

    /// The flags of the first attempt, or of a fallback.
    pub fn flags(&self, language: &Language, fallback: &Fallback) -> Vec<String> {
        let usual = self
            .optional_flags
            .iter()
            .chain(&language.flags)
            .filter(|f| !fallback.without.contains(f));
        usual.chain(&fallback.flags).chain(&language.added_flags).cloned().collect()
    }

    fn key(&self, staged: &Staged, recipe: &impl std::fmt::Debug) -> String {
        let recipe = format!("{} {recipe:?}", self.toolchain.fingerprint);
        let files = staged.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        cache::key(files.chain([recipe.as_bytes()]))
    }

    /// The build of `staged`, or the errors of its first attempt.
    pub fn build(&self, bench: Bench, staged: &Staged) -> Result<Result<Entry, Errors>> {
        let language = bench.language;
        let key = self.key(staged, &(language, &self.optional_flags));
        if let Some(entry) = bench.cache.get(&key) {
            return Ok(Ok(entry));
        }
        let attempt = |fallback: &Fallback, header: Option<&Path>| {
            self.attempt(bench, staged, &language.build, self.flags(language, fallback), header)
        };
        let plain = Fallback::default();
        // A failure with the precompiled header is tried again without, so it changes no verdict.
        if let Some(header) = self.header_for(bench, staged)
            && let Ok(draft) = attempt(&plain, Some(&header.folder))?
        {
            return Ok(Ok(bench.cache.put(&key, draft, None)?));
        }
        let errors = match attempt(&plain, None)? {
            Ok(draft) => return Ok(Ok(bench.cache.put(&key, draft, None)?)),
            Err(errors) => errors,
        };
        // An error that the most lenient fallback repeats is one that none of them mends.
        let hopeless = errors.stopped
            || match &language.fallbacks[..] {
                [_, _, .., last] => {
                    attempt(last, None)?.is_err_and(|again| again.first() == errors.first())
                }
                _ => false,
            };
        for fallback in language.fallbacks.iter().filter(|_| !hopeless) {
            if let Ok(draft) = attempt(fallback, None)? {
                return Ok(Ok(bench.cache.put(&key, draft, Some(fallback.note.clone()))?));
            }
        }
        Ok(Err(errors))
    }

    fn header_for(&self, bench: Bench, staged: &Staged) -> Option<&Entry> {
        let header = bench.language.header.as_ref().filter(|_| bench.cache.is_kept())?;
        if !staged.texts().all(|text| starts_by_including(&text, &header.name)) {
            return None;
        }
        let precompile = || {
            let forward = format!("#include_next <{}>\n", header.name);
            let staged = Staged::single(header.name.clone(), forward.into());
            let flags = self.flags(bench.language, &Fallback::default());
            let announce = || {
                (bench.announce)(&format!(
                    "Precompiling <{}>, once for this compiler.",
                    header.name
                ))
            };
            self.cached(bench, &staged, &header.build, &flags, announce).ok()?
        };
        self.header.get_or_init(precompile).as_ref()
    }

    /// One attempt with exact flags, from the cache if it is there.
    fn cached(
        &self,
        bench: Bench,
        staged: &Staged,
        command: &[String],
        flags: &[String],
        on_miss: impl Fn(),
    ) -> Result<Option<Entry>> {
        let key = self.key(staged, &(command, flags));
        if let Some(entry) = bench.cache.get(&key) {
            return Ok(Some(entry));
        }
        on_miss();
        let draft = self.attempt(bench, staged, command, flags.to_vec(), None)?.ok();
        draft.map(|draft| bench.cache.put(&key, draft, None)).transpose()
    }

    fn attempt(
        &self,
        bench: Bench,
        staged: &Staged,
        command: &[String],
        mut flags: Vec<String>,
        header: Option<&Path>,
    ) -> Result<Result<Draft, Errors>> {
        let draft = bench.cache.draft()?;
        let folder = draft.folder();
        staged.write(&folder)?;
        if command.is_empty() {
            return Ok(Ok(draft));
        }
        flags.extend(header.map(|header| format!("-I{}", header.display())));
        let shared = self.shared.as_ref().map(|shared| shared.folder.as_path());
        let values = with_memory(staged.describe(self.toolchain.values.clone()), LIMITS.memory_kib)
            .with_list("flags", flags)
            .with("dir", folder.display())
            .with("shared", shared.unwrap_or(&folder).display());
        let mut env = environment(bench.language, &values);
        env.push(("TMPDIR".to_owned(), folder.display().to_string()));

        let access =
            self.toolchain.access.clone().reading(header).writing([&folder]).writing(shared);
        let argv = values.command(command);
        let job = Job {
            argv,
            env,
            folder,
            limits: LIMITS,
            forks: true,
            writes: true,
            merges_errors: true,
        };
        let run = |company| bench.sandbox.run(&job, &bench.sandbox.rules(&access)?, &[], company);
        let (mut facts, mut output) = run(Company::Shared)?;
        // A compiler's children may have been starved of time, or killed for the machine's memory.
        if facts.stopped == Some(Stop::Wall)
            || output.windows(13).any(|text| text == b"Killed signal")
        {
            (facts, output) = run(Company::Alone)?;
        }
        if facts.end == End::Exited(0) {
            return Ok(Ok(draft));
        }

        let disk = rustix::fs::statvfs(&job.folder)?;
        ensure!(
            disk.f_bavail.saturating_mul(disk.f_frsize) >= MIN_FREE_BYTES,
            "the disk that holds {} is full",
            bench.cache.root.display()
        );
        let killed = facts.stopped.is_none() && facts.end == End::Signalled(libc::SIGKILL);
        ensure!(!killed, "something killed the compiler");
        let message = match facts.stopped {
            None => String::from_utf8_lossy(&output[..output.len().min(KEPT_MESSAGE_BYTES)])
                .replace(&format!("{}/", job.folder.display()), ""),
            Some(Stop::Cpu | Stop::Wall) => {
                format!("the build took over {} s", LIMITS.cpu.as_secs())
            }
            Some(Stop::Memory) => format!("the build used over {} MiB", LIMITS.memory_kib >> 10),
            Some(Stop::Output) => "the build wrote too much".to_owned(),
            Some(Stop::Threads) => "the build started too many processes".to_owned(),
        };
        Ok(Err(Errors { message, stopped: facts.stopped.is_some() }))
    }
}

/// The language's smallest right program.
pub fn trivial(language: &Language) -> Option<Staged> {
    Some(Staged::text(language, language.extensions.first()?, language.trivial.clone()?.into()))
}
