//! Runs programs under limits and returns facts, never verdicts. All `unsafe` code lives here.
//!
//! The judge starts itself again as a small worker for each job, and hands it file descriptors.
//! A worker holds no test data, so none of the judge's memory is counted as a program's.
#![allow(unsafe_code)]

mod access;
mod channel;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod kernel;
mod launch;
mod usage;
pub mod worker;

use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, RwLock};

pub use access::Access;
use anyhow::{Context, Result, anyhow, bail};
use channel::{Channel, Reply};
pub use channel::{End, Facts, Job, Limits, Stop};
pub use kernel::protections;
pub use launch::inherited_limits;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGINT, SIGTERM};
pub use usage::disk_usage;

use crate::exit::{Exit, Interrupted};

/// What a program may touch, in the kernel's form. Empty without containment.
pub struct Rules(Option<OwnedFd>);

/// Whether other programs may run meanwhile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    Shared,
    Alone,
}

pub struct Sandbox {
    pub contained: bool,
    idle: Mutex<Vec<Worker>>,
    floor: RwLock<()>,
    /// Workers watch this. It becomes readable on Ctrl-C, and when the judge dies.
    alarm: UnixStream,
    /// The alarm's other end, until the signal handlers take it.
    trigger: Mutex<Option<UnixStream>>,
    interrupted: Arc<AtomicBool>,
}

impl Sandbox {
    pub fn new(contained: bool) -> Result<Self> {
        launch::raise_own_limits();
        let (alarm, trigger) = UnixStream::pair()?;
        let (idle, floor, interrupted) = Default::default();
        let sandbox =
            Self { contained, idle, floor, alarm, trigger: Mutex::new(Some(trigger)), interrupted };
        let first = sandbox.hire()?;
        sandbox.idle.lock().unwrap().push(first);
        Ok(sandbox)
    }

    pub fn rules(&self, access: &Access) -> Result<Rules> {
        Ok(Rules(self.contained.then(|| kernel::ruleset(access)).transpose()?))
    }

    /// Runs `job` on `input`, and returns its standard output too, up to one byte past the limit.
    pub fn run(
        &self,
        job: &Job,
        rules: &Rules,
        input: &[u8],
        company: Company,
    ) -> Result<(Facts, Vec<u8>)> {
        self.catch_interrupts()?;
        let _shared = (company == Company::Shared).then(|| self.floor.read());
        let _alone = (company == Company::Alone).then(|| self.floor.write());
        // If someone kills a worker, that is no fault of the program.
        let attempt = || self.attempt(job, rules, input);
        attempt()
            .or_else(|_| attempt())
            .map_err(|error| self.check_interrupted().err().unwrap_or(error))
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
        if self.interrupted.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
    }

    fn attempt(&self, job: &Job, rules: &Rules, input: &[u8]) -> Result<(Facts, Vec<u8>)> {
        self.check_interrupted()?;
        let idle = self.idle.lock().unwrap().pop();
        let mut worker = idle.map_or_else(|| self.hire(), Ok)?;
        let (stdin, stdout) = (kernel::input_file(input)?, kernel::output_file()?);
        let facts = worker.run(job, [&stdin, &stdout], rules)?;
        self.idle.lock().unwrap().push(worker);

        let mut output =
            vec![0; stdout.metadata()?.len().min(job.limits.output_bytes + 1) as usize];
        stdout.read_exact_at(&mut output, 0)?;
        Ok((facts, output))
    }

    fn hire(&self) -> Result<Worker> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(std::env::current_exe()?)
            .arg0(worker::NAME)
            .args(self.contained.then_some(worker::CONTAINED))
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(OwnedFd::from(self.alarm.try_clone()?))
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start a worker")?;
        let mut worker = Worker { process, channel: Channel::new(ours) };
        match worker.reply()? {
            Reply::Failed(reason) => bail!(
                "this machine cannot contain programs ({reason}); for programs that you trust, \
                 --no-sandbox judges with limits only"
            ),
            _ => Ok(worker),
        }
    }
}

struct Worker {
    process: Child,
    channel: Channel,
}

impl Worker {
    fn reply(&mut self) -> Result<Reply> {
        Ok(self.channel.receive().context("a worker died")?.0)
    }

    fn run(&mut self, job: &Job, files: [&File; 2], rules: &Rules) -> Result<Facts> {
        let mut handed = files.map(AsFd::as_fd).to_vec();
        handed.extend(rules.0.as_ref().map(AsFd::as_fd));
        self.channel.send(job, &handed)?;
        let mut group = None;
        loop {
            match self.reply() {
                Ok(Reply::Finished(facts)) => return Ok(facts),
                Ok(Reply::Started(pid)) => group = Pid::from_raw(pid),
                Ok(Reply::Ready) => {}
                Ok(Reply::Failed(reason)) => {
                    return Err(anyhow!("cannot run {}: {reason}", job.argv[0]));
                }
                Err(error) => {
                    group.map(|group| kill_process_group(group, Signal::KILL));
                    return Err(error);
                }
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It is idle or dead by now.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
