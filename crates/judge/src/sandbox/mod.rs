//! Runs programs under limits and returns facts, never verdicts. All `unsafe` code lives here.
//!
//! The judge starts itself again as a small worker for each job, and hands it file descriptors.
//! A worker holds no test data, so none of the judge's memory is counted as a program's.
#![allow(unsafe_code)]

mod access;
mod channel;
mod group;
mod handle;
mod heap;
mod input_file;
mod job;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other_unix.rs")]
mod kernel;
mod launch;
mod meter;
mod private_folder;
mod relay;
mod server;
mod stderr;
mod ulimits;
mod usage;
mod watch;
pub mod worker;
mod working_files;

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, RwLock};

pub use access::Access;
use access::Grants;
use channel::{Company, Containment, WorkerSetup};
pub use group::{IsNeedless, Member, Run, Stdin};
use handle::{News, WorkerHandle};
pub use input_file::InputFile;
pub use job::{End, Facts, Job, JobLimits, PRIVATE_MIB, Refusal, Stop};
pub use relay::Transcript;
pub use server::{Server, ServerCall};
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;
pub use ulimits::{inherited_cause, inherited_limits};
pub use usage::disk_usage;
pub use working_files::copy_contents;

use crate::error::{Error, Exit, Result, fail};

/// What a program may touch, made ready for its runs. Empty without containment.
#[derive(Default)]
pub struct Rules {
    ruleset: Option<OwnedFd>,
    grants: Grants,
}

/// Whether other programs may run meanwhile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concurrency {
    Shared,
    Alone,
    /// Only others of this kind are about. Each is made ready meanwhile, and starts when the last has ended.
    InTurn,
}

pub struct Sandbox {
    pub contained: bool,
    containment: Containment,
    judge: PathBuf,
    idle: Mutex<Vec<WorkerHandle>>,
    /// Holds the workers' private folders.
    scratch: TempDir,
    cache: PathBuf,
    hidden: Mutex<Vec<PathBuf>>,
    /// Held for writing by a run that must be alone.
    exclusive: RwLock<()>,
    /// Workers watch this. It becomes readable on Ctrl-C, and when the judge dies.
    alarm: UnixStream,
    /// The alarm's other end, until the signal handlers take it.
    trigger: Mutex<Option<UnixStream>>,
    interrupted: Arc<AtomicBool>,
}

impl Sandbox {
    /// `judge` is the command that workers are started from, `cache` the folder that programs are
    /// built in, and `scratch` an empty one to keep.
    pub fn new(contained: bool, judge: PathBuf, cache: &Path, scratch: TempDir) -> Result<Self> {
        ulimits::lift_own_limits()?;
        heap::keep_large_blocks();
        let (alarm, trigger) = UnixStream::pair()?;
        let (idle, hidden, exclusive, interrupted) = Default::default();
        let mut sandbox = Self {
            contained,
            containment: if contained { Containment::Supervised } else { Containment::None },
            judge,
            idle,
            scratch,
            cache: cache.to_owned(),
            hidden,
            exclusive,
            alarm,
            trigger: Mutex::new(Some(trigger)),
            interrupted,
        };
        let first = match sandbox.start_worker(&Rules::default()) {
            Err(error) if contained => {
                sandbox.containment = Containment::Namespace;
                sandbox.start_worker(&Rules::default()).map_err(|_| {
                    Error::Failed(format!(
                        "this machine cannot contain programs ({error}); for programs that you \
                         trust, --no-sandbox judges with limits only"
                    ))
                })?
            }
            started => started?,
        };
        sandbox.idle.lock().unwrap().push(first);
        Ok(sandbox)
    }

    /// Names what contains programs here.
    pub fn protections(&self) -> Result<String> {
        let sizes = match self.containment {
            Containment::None => return Ok("limits only (--no-sandbox)".to_owned()),
            Containment::Supervised => "user notification",
            Containment::Namespace => "a mount namespace",
        };
        Ok(format!(
            "Landlock ABI {} for files, seccomp for system calls, {sizes} for file sizes, no \
             capabilities",
            kernel::landlock_abi()?
        ))
    }

    /// Keeps the sizes of `answers` from programs. A supervising worker does so unasked.
    pub fn hide(&self, answers: &[PathBuf]) {
        if self.containment == Containment::Namespace {
            let real = answers.iter().filter_map(|answer| answer.canonicalize().ok());
            self.hidden.lock().unwrap().extend(real);
            self.idle.lock().unwrap().clear();
        }
    }

    /// A new folder that workers can see, removed when dropped.
    pub fn temporary(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(&self.scratch)?)
    }

    pub fn rules(&self, access: &Access) -> Result<Rules> {
        if !self.contained {
            return Ok(Rules::default());
        }
        Ok(Rules { ruleset: Some(kernel::ruleset(access)?), grants: Grants::of(access) })
    }

    /// Runs one job by itself, with no input.
    pub fn run(&self, job: &Job, rules: &Rules, concurrency: Concurrency) -> Result<Run> {
        let member = Member {
            job,
            rules,
            input: Stdin::Bytes(&[]),
            good_end: End::Exited(0),
            likely_bytes: 0,
            is_needless: &|| false,
        };
        Ok(self.run_group(&[member], concurrency)?.0.remove(0))
    }

    /// Runs `members` at once, each under its own limits and rules, and waits for all.
    pub fn run_group(
        &self,
        members: &[Member],
        concurrency: Concurrency,
    ) -> Result<(Vec<Run>, Transcript)> {
        self.catch_interrupts()?;
        // If someone kills a worker or its program, that is no fault of the program.
        let mut runs = self.attempt(members, concurrency);
        if runs.is_err() {
            runs = self.attempt(members, concurrency);
        }
        if runs.is_err() {
            self.check_interrupted()?;
        }
        runs
    }

    /// Runs one job on a user's standard input, output and error. It cannot be tried twice.
    pub fn run_attended(&self, job: &Job, rules: &Rules, streams: [OwnedFd; 3]) -> Result<Facts> {
        self.catch_interrupts()?;
        let mut worker = self.take_worker(rules)?;
        worker.start_job(job, rules, &streams, Company::User)?;
        drop(streams);
        loop {
            let news = worker.take_news();
            self.check_interrupted()?;
            if let News::Ended(facts) = news? {
                return Ok(*facts);
            }
        }
    }

    /// Starts `job` to serve many runs, where the worker can tell a run from its server.
    pub fn start_server(&self, job: &Job, rules: &Rules, allows_forks: bool) -> Result<Server> {
        if self.containment == Containment::Namespace {
            fail!("a server needs a worker that supervises it");
        }
        self.catch_interrupts()?;
        self.check_interrupted()?;
        Ok(Server::start(self.take_worker(rules)?, job, rules, allows_forks)?)
    }

    /// One run by `server`. After an error, that is of no more use.
    pub fn serve(
        &self,
        server: &mut Server,
        call: &ServerCall,
        concurrency: Concurrency,
    ) -> Result<Run> {
        // No worker starts it, so none can give it its turn.
        let concurrency =
            if concurrency == Concurrency::InTurn { Concurrency::Alone } else { concurrency };
        Ok(self.locked(concurrency, || server.run(call))?)
    }

    /// From the first run on, Ctrl-C ends the runs and lets the report be written.
    fn catch_interrupts(&self) -> Result<()> {
        let mut trigger = self.trigger.lock().unwrap();
        if let Some(end) = &*trigger {
            for (signal, end) in [(SIGINT, end.try_clone()?), (SIGTERM, end.try_clone()?)] {
                signal_hook::flag::register_conditional_shutdown(
                    signal,
                    Exit::Interrupted as i32,
                    self.interrupted.clone(),
                )?;
                signal_hook::flag::register(signal, self.interrupted.clone())?;
                signal_hook::low_level::pipe::register(signal, end)?;
            }
            *trigger = None;
        }
        Ok(())
    }

    fn check_interrupted(&self) -> Result<()> {
        if self.interrupted.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn locked<T>(&self, concurrency: Concurrency, run: impl FnOnce() -> T) -> T {
        let _locks = match concurrency {
            Concurrency::Shared | Concurrency::InTurn => (Some(self.exclusive.read()), None),
            Concurrency::Alone => (None, Some(self.exclusive.write())),
        };
        run()
    }

    fn attempt(
        &self,
        members: &[Member],
        concurrency: Concurrency,
    ) -> Result<(Vec<Run>, Transcript)> {
        self.check_interrupted()?;
        let mut workers = Vec::new();
        for member in members {
            let worker = self.take_worker(member.rules)?;
            if let Stdin::Bytes(bytes) = member.input {
                worker.input.fill(bytes)?;
            }
            workers.push(worker);
        }
        let (runs, transcript) = self.locked(concurrency, || {
            group::run(members, &mut workers, concurrency == Concurrency::InTurn)
        })?;
        workers.retain(WorkerHandle::is_fresh);
        self.idle.lock().unwrap().extend(workers);
        for (member, Run { facts, .. }) in members.iter().zip(&runs) {
            if facts.was_killed_from_outside() && inherited_cause(member.job, facts, "").is_none() {
                fail!("something else killed the program; the machine may be out of memory");
            }
        }
        Ok((runs, transcript))
    }

    fn take_worker(&self, rules: &Rules) -> Result<WorkerHandle> {
        let idle = self.idle.lock().unwrap().pop();
        match idle {
            Some(worker) if worker.keeps_tmp == self.keeps_tmp(rules) => Ok(worker),
            _ => self.start_worker(rules),
        }
    }

    /// Whether a mount over `/tmp` would hide something that the program needs.
    fn keeps_tmp(&self, rules: &Rules) -> bool {
        self.containment == Containment::Namespace
            && (self.cache.starts_with("/tmp") || rules.grants.leads_through("/tmp".as_ref()))
    }

    fn start_worker(&self, rules: &Rules) -> Result<WorkerHandle> {
        let private = TempDir::new_in(&self.scratch)?;
        let setup = WorkerSetup {
            containment: self.containment,
            private: private.path().to_owned(),
            turn: self.scratch.path().join("turn"),
            hidden: self.hidden.lock().unwrap().clone(),
            cache: self.cache.clone(),
            keeps_tmp: self.keeps_tmp(rules),
        };
        Ok(WorkerHandle::start(&self.judge, &setup, private, &self.alarm)?)
    }
}
