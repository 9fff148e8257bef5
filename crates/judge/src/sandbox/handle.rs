//! The judge's end of a worker.

use std::borrow::Cow;
use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::channel::{Channel, Reply, Request, Setup};
use super::{Facts, Job, Rules, kernel, worker};

pub struct WorkerHandle {
    process: Child,
    channel: Channel,
    used_folder: bool,
    pub keeps_tmp: bool,
    _private: TempDir,
}

impl WorkerHandle {
    pub fn start(setup: &Setup, private: TempDir, alarm: &UnixStream) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(std::env::current_exe()?)
            .arg0(worker::NAME)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(OwnedFd::from(alarm.try_clone()?))
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start a worker")?;
        let mut worker = Self {
            process,
            channel: Channel::new(ours),
            used_folder: false,
            keeps_tmp: setup.keeps_tmp,
            _private: private,
        };
        worker.channel.send(setup, &[])?;
        match worker.reply()? {
            Reply::Failed(reason) => bail!(reason),
            _ => Ok(worker),
        }
    }

    /// Whether no program has left a trace in its private folder.
    pub fn is_fresh(&self) -> bool {
        !self.used_folder
    }

    fn reply(&mut self) -> Result<Reply> {
        Ok(self.channel.receive().context("a worker died")?.0)
    }

    pub fn run(&mut self, job: &Job, rules: &Rules, input: &[u8]) -> Result<(Facts, Vec<u8>)> {
        let (stdin, (pipe, stdout)) = (kernel::input_file(input)?, kernel::output_pipe()?);
        ioctl_fionbio(&pipe, true)?;
        let mut output =
            Output { pipe: Some(pipe), bytes: Vec::new(), limit: job.limits.output_bytes };
        let mut handed = vec![stdin.as_fd(), stdout.as_fd()];
        handed.extend(rules.ruleset.as_ref().map(AsFd::as_fd));
        let request = Request { job: Cow::Borrowed(job), grants: Cow::Borrowed(&rules.grants) };
        self.channel.send(&request, &handed)?;

        let mut group = None;
        loop {
            self.read_until_reply(&mut output)?;
            match self.reply() {
                Ok(Reply::Finished { facts, used_folder }) => {
                    self.used_folder = used_folder;
                    output.read()?;
                    return Ok((facts, output.bytes));
                }
                Ok(Reply::Started(pid)) => group = Pid::from_raw(pid),
                Ok(Reply::Ready) => {}
                Ok(Reply::Failed(reason)) => bail!("cannot run {}: {reason}", job.argv[0]),
                Err(error) => {
                    if let Some(group) = group {
                        let _ = kill_process_group(group, Signal::KILL);
                    }
                    return Err(error);
                }
            }
        }
    }

    fn read_until_reply(&self, output: &mut Output) -> io::Result<()> {
        while !self.channel.has_unread()
            && let Some(pipe) = &output.pipe
        {
            let mut watched = [self.channel.socket(), pipe.as_fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut watched, None))?;
            if !watched[0].revents().is_empty() {
                break;
            }
            output.read()?;
        }
        Ok(())
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// What a program has printed so far.
struct Output {
    /// Closed past the limit, which tells the worker to stop the program.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
    limit: u64,
}

impl Output {
    fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        match pipe.take(self.limit + 1 - self.bytes.len() as u64).read_to_end(&mut self.bytes) {
            Ok(_) => self.pipe = None,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
