//! The judge's end of a worker.

use std::borrow::Cow;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::channel::{Channel, Company, Order, Reply, Request, WorkerSetup};
use super::{Facts, InputFile, Job, Rules, worker};

pub struct WorkerHandle {
    process: Child,
    channel: Channel,
    used_folder: bool,
    /// The process group of a running program that could outlive the worker.
    group: Option<Pid>,
    /// It has a job, and has not told of its end.
    pub is_busy: bool,
    pub keeps_tmp: bool,
    pub private: TempDir,
    pub input: InputFile,
}

pub enum News {
    Nothing,
    Blocked,
    Ended(Box<Facts>),
}

impl WorkerHandle {
    pub fn start(
        program: &Path,
        setup: &WorkerSetup,
        private: TempDir,
        alarm: &UnixStream,
    ) -> Result<Self> {
        let ((ours, theirs), input) = (UnixStream::pair()?, InputFile::holding(&[])?);
        let process = Command::new(program)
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
            group: None,
            is_busy: false,
            keeps_tmp: setup.keeps_tmp,
            private,
            input,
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

    /// Starts `job` on the streams that a [`Request`] comes with.
    pub fn start_job(
        &mut self,
        job: &Job,
        rules: &Rules,
        streams: &[OwnedFd],
        company: Company,
    ) -> Result<()> {
        let mut handed: Vec<_> = streams.iter().map(AsFd::as_fd).collect();
        handed.extend(rules.ruleset.as_ref().map(AsFd::as_fd));
        let (job, grants) = (Cow::Borrowed(job), Cow::Borrowed(&rules.grants));
        self.is_busy = true;
        Ok(self.channel.send(&Order::Run(Box::new(Request { job, grants, company })), &handed)?)
    }

    pub fn order(&mut self, order: &Order) -> Result<()> {
        Ok(self.channel.send(order, &[])?)
    }

    /// Readable when the worker has news.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.channel.socket()
    }

    pub fn take_news(&mut self) -> Result<News> {
        let mut news = News::Nothing;
        loop {
            match self.reply()? {
                Reply::Finished { facts, used_folder } => {
                    (self.used_folder, self.group, self.is_busy) = (used_folder, None, false);
                    return Ok(News::Ended(facts));
                }
                Reply::Failed(reason) => {
                    (self.group, self.is_busy) = (None, false);
                    bail!(reason);
                }
                Reply::Started(pid) => self.group = Pid::from_raw(pid),
                Reply::Blocked => news = News::Blocked,
                Reply::Ready => {}
            }
            if !self.channel.has_unread() {
                return Ok(news);
            }
        }
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        if let Some(group) = self.group {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
