//! Runs jobs together, with their streams joined or led to the judge.

use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};

use super::channel::{Company, Order};
use super::handle::{News, WorkerHandle};
use super::relay::{Relay, Transcript};
use super::{End, Facts, Job, Rules, kernel};

/// Between two looks at whether a job is still needed.
const LONGEST_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// Asked now and then, whether nobody will look at a run any more. If so, the run is stopped.
pub type IsNeedless<'a> = &'a (dyn Fn() -> bool + Sync);

/// One job of a group.
pub struct Member<'a> {
    pub job: &'a Job,
    pub rules: &'a Rules,
    pub input: Stdin<'a>,
    /// If it ends in any other way, the others are stopped.
    pub good_end: End,
    /// How many bytes of output to make room for at once.
    pub likely_bytes: usize,
    pub is_needless: IsNeedless<'a>,
}

#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    Bytes(&'a [u8]),
    /// The output of the member with this number, straight through a pipe.
    OutputOf(usize),
    /// The same, but slower, and kept in the group's transcript.
    RecordedOutputOf(usize),
}

#[derive(Clone, Debug)]
pub struct Run {
    pub facts: Facts,
    /// Standard output that no member read, up to one byte past the limit.
    pub output: Vec<u8>,
}

/// A member that has been started.
struct Started {
    /// Its output. Closed past the limit, which tells the worker to stop the program.
    pipe: Option<PipeReader>,
    /// The running member that reads `pipe`. The judge takes over when that one ends, so that no
    /// program dies of writing to another.
    reader: Option<usize>,
    output: Vec<u8>,
    is_blocked: bool,
    /// It has been stopped as needless.
    is_dropped: bool,
    facts: Option<Facts>,
}

struct Group<'a> {
    members: &'a [Member<'a>],
    workers: &'a mut [WorkerHandle],
    all: Vec<Started>,
}

/// Runs each member on the worker with the same number, which holds its input.
pub fn run(
    members: &[Member],
    workers: &mut [WorkerHandle],
    takes_turn: bool,
) -> Result<(Vec<Run>, Transcript)> {
    let company = if members.len() > 1 { Company::Group } else { Company::Judge { takes_turn } };
    let mut relay = Relay::default();
    let all = start(members, workers, &mut relay, company)?;
    let mut group = Group { members, workers, all };
    while group.running().next().is_some() {
        for number in group.wait()? {
            let news = group.workers[number].take_news();
            match news.with_context(|| format!("cannot run {}", members[number].job.argv[0]))? {
                News::Ended(facts) => group.on_end(number, *facts)?,
                News::Blocked => group.on_blocked(number)?,
                News::Nothing => {}
            }
        }
        for number in group.running().collect::<Vec<_>>() {
            if (members[number].is_needless)()
                && !std::mem::replace(&mut group.all[number].is_dropped, true)
            {
                group.workers[number].order(&Order::Stop)?;
            }
        }
        for (started, member) in group.all.iter_mut().zip(members) {
            started.read_output(member.job.limits.output_bytes)?;
        }
    }
    let finished = |started: Started| Some(Run { facts: started.facts?, output: started.output });
    let runs = group.all.into_iter().filter_map(finished).collect();
    Ok((runs, relay.finish()))
}

fn start(
    members: &[Member],
    workers: &mut [WorkerHandle],
    relay: &mut Relay,
    company: Company,
) -> Result<Vec<Started>> {
    let (mut all, mut outputs, mut inputs) = (Vec::new(), Vec::new(), Vec::<OwnedFd>::new());
    for member in members {
        let (pipe, output) = kernel::output_pipe()?;
        all.push(Started {
            pipe: Some(pipe),
            reader: None,
            output: Vec::with_capacity(member.likely_bytes),
            is_blocked: false,
            is_dropped: false,
            facts: None,
        });
        outputs.push(output);
    }
    for (number, member) in members.iter().enumerate() {
        inputs.push(match member.input {
            Stdin::Bytes(_) => workers[number].input.reader()?.into(),
            Stdin::OutputOf(other) | Stdin::RecordedOutputOf(other) => {
                let mut pipe = all[other].pipe.take().context("it has no output")?;
                if let Stdin::RecordedOutputOf(_) = member.input {
                    pipe = relay.tap(other, pipe)?;
                }
                (all[other].pipe, all[other].reader) = (Some(pipe.try_clone()?), Some(number));
                pipe.into()
            }
        });
    }
    for (number, (input, output)) in inputs.into_iter().zip(outputs).enumerate() {
        if all[number].reader.is_none() {
            all[number].lead_to_judge()?;
        }
        let Member { job, rules, .. } = members[number];
        workers[number].start_job(job, rules, &[input, output.into()], company)?;
    }
    Ok(all)
}

impl Group<'_> {
    fn running(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&number| self.all[number].facts.is_none())
    }

    /// Waits for output or news, and returns the numbers of the workers that have news.
    fn wait(&self) -> io::Result<Vec<usize>> {
        let pipes =
            self.running().filter_map(|number| self.all[number].own_pipe()).map(AsFd::as_fd);
        let watched = self.running().map(|number| self.workers[number].socket()).chain(pipes);
        let mut watched: Vec<_> =
            watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        retry_on_intr(|| poll(&mut watched, Some(&LONGEST_WAIT)))?;
        let ready = self.running().zip(&watched).filter(|(_, socket)| !socket.revents().is_empty());
        Ok(ready.map(|(number, _)| number).collect())
    }

    fn on_end(&mut self, number: usize, facts: Facts) -> Result<()> {
        let ended_well = facts.end == self.members[number].good_end;
        self.all[number].facts = Some(facts);
        for other in 0..self.all.len() {
            self.all[other].is_blocked = false;
            if self.all[other].reader == Some(number) {
                self.all[other].lead_to_judge()?;
            }
            if !ended_well && self.all[other].facts.is_none() {
                self.workers[other].order(&Order::Stop)?;
            }
        }
        Ok(())
    }

    /// This member has just been blocked for a while. If the others still are, none can go on.
    fn on_blocked(&mut self, number: usize) -> Result<()> {
        self.all[number].is_blocked = true;
        let running: Vec<_> = self.running().collect();
        if running.iter().all(|&member| self.all[member].is_blocked) {
            for &other in running.iter().filter(|&&other| other != number || running.len() == 1) {
                self.all[other].is_blocked = false;
                self.workers[other].order(&Order::StopIfBlocked)?;
            }
        }
        Ok(())
    }
}

impl Started {
    fn lead_to_judge(&mut self) -> io::Result<()> {
        self.reader = None;
        Ok(self.pipe.as_ref().map_or(Ok(()), |pipe| ioctl_fionbio(pipe, true))?)
    }

    /// Its output, if the judge reads that.
    fn own_pipe(&self) -> Option<&PipeReader> {
        self.pipe.as_ref().filter(|_| self.reader.is_none())
    }

    /// Takes what the pipe holds now.
    fn read_output(&mut self, limit: u64) -> io::Result<()> {
        let (Some(pipe), None) = (&self.pipe, self.reader) else { return Ok(()) };
        match pipe.take(limit + 1 - self.output.len() as u64).read_to_end(&mut self.output) {
            Ok(_) => self.pipe = None,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
