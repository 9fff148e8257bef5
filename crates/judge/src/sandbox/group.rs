//! Runs jobs together, with their streams joined or led to the judge.

use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};

use super::handle::WorkerHandle;
use super::{Facts, Job, Rules, kernel};

/// One job of a group.
pub struct Member<'a> {
    pub job: &'a Job,
    pub rules: &'a Rules,
    pub input: Stdin<'a>,
}

#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    Bytes(&'a [u8]),
    /// The output of the member with this number, through a pipe that the judge does not touch.
    /// So that output has no limit, and waiting for its reader counts as sleep.
    OutputOf(usize),
}

#[derive(Clone, Debug)]
pub struct Run {
    pub facts: Facts,
    /// Standard output, up to one byte past the limit. Empty if another member read it.
    pub output: Vec<u8>,
}

/// A member that has been started.
struct Started {
    /// Closed past the limit, which tells the worker to stop the program.
    pipe: Option<PipeReader>,
    output: Vec<u8>,
    facts: Option<Facts>,
}

/// Runs each member on the worker with the same number.
pub fn run(members: &[Member], workers: &mut [WorkerHandle]) -> Result<Vec<Run>> {
    let mut all = start(members, workers)?;
    while all.iter().any(|started| started.facts.is_none()) {
        for (number, has_news) in wait(&all, workers)? {
            let (started, job) = (&mut all[number], members[number].job);
            if has_news {
                let news = workers[number].take_news();
                started.facts = news.with_context(|| format!("cannot run {}", job.argv[0]))?;
            }
            started.read_output(job.limits.output_bytes)?;
        }
    }
    let finished = |started: Started| Some(Run { facts: started.facts?, output: started.output });
    Ok(all.into_iter().filter_map(finished).collect())
}

fn start(members: &[Member], workers: &mut [WorkerHandle]) -> Result<Vec<Started>> {
    let (mut pipes, mut outputs, mut inputs) = (Vec::new(), Vec::new(), Vec::<OwnedFd>::new());
    for _ in members {
        let (pipe, output) = kernel::output_pipe()?;
        pipes.push(Some(pipe));
        outputs.push(output);
    }
    for member in members {
        inputs.push(match member.input {
            Stdin::Bytes(bytes) => kernel::input_file(bytes)?.into(),
            Stdin::OutputOf(other) => {
                pipes[other].take().context("an output has two readers")?.into()
            }
        });
    }
    let mut all = Vec::new();
    for (number, (input, output)) in inputs.into_iter().zip(outputs).enumerate() {
        let (Member { job, rules, .. }, pipe) = (&members[number], pipes[number].take());
        if let Some(pipe) = &pipe {
            ioctl_fionbio(pipe, true)?;
        }
        workers[number].start_job(job, rules, [input, output.into()], pipe.is_none())?;
        all.push(Started { pipe, output: Vec::new(), facts: None });
    }
    Ok(all)
}

/// The numbers of the running members, each with whether its worker has news.
fn wait(all: &[Started], workers: &[WorkerHandle]) -> io::Result<Vec<(usize, bool)>> {
    let running = || (0..all.len()).filter(|&number| all[number].facts.is_none());
    let pipes = running().filter_map(|number| all[number].pipe.as_ref().map(AsFd::as_fd));
    let watched = running().map(|number| workers[number].socket()).chain(pipes);
    let mut watched: Vec<_> =
        watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    retry_on_intr(|| poll(&mut watched, None))?;
    Ok(running().zip(watched.iter().map(|socket| !socket.revents().is_empty())).collect())
}

impl Started {
    /// Takes what the pipe holds now.
    fn read_output(&mut self, limit: u64) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        match pipe.take(limit + 1 - self.output.len() as u64).read_to_end(&mut self.output) {
            Ok(_) => self.pipe = None,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
