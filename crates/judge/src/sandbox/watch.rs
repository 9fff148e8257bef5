//! A worker's watch over one running program.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::{Channel, Company, Order, Reply, Request};
use super::kernel::Supervisor;
use super::launch::Turn;
use super::meter::Meter;
use super::private_folder::PrivateFolder;
use super::stderr::StderrTail;
use super::usage::Family;
use super::{Facts, PRIVATE_MIB, Stop, usage};

const TICK: Duration = Duration::from_millis(10);
/// Watching a whole process group means reading all of `/proc`, and many servers may be idle at once.
const SLOW_TICK: Duration = Duration::from_millis(50);
/// A program that is blocked on a stream for this many looks in a row may be in a deadlock.
const BLOCKED_LOOKS: u32 = 10;
/// A member's waits are free up to this beside its wall limit. Otherwise an endless dialogue with
/// a slow partner would end only at the partner's limit.
const FREE_WAITING: Duration = Duration::from_secs(5);
const MAX_FOLDER_BYTES: u64 = 512 << 20;

/// A running program. Dropping it ends whatever is left of it.
pub struct Running<'a> {
    pub pid: Pid,
    pub started: Instant,
    pub family: Family,
    pub reaped: bool,
    /// Locked until the program has ended.
    pub turn: Option<Turn<'a>>,
}

impl Running<'_> {
    fn kill(&self) {
        if self.family != Family::None {
            let _ = kill_process_group(self.pid, Signal::KILL);
        }
        if !self.reaped {
            let _ = kill_process(self.pid, Signal::KILL);
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.kill();
        if !self.reaped {
            let _ = rustix::process::waitpid(Some(self.pid), rustix::process::WaitOptions::empty());
        }
    }
}

pub struct Watch<'a> {
    pub request: &'a Request<'a>,
    pub running: Running<'a>,
    pub supervisor: Option<Supervisor<'a>>,
    pub stdin: BorrowedFd<'a>,
    /// Held until the program has ended, so that whatever its reader does then comes later.
    pub stdout: Option<OwnedFd>,
    pub errors: PipeReader,
    /// Gets a copy of them.
    pub shown_errors: Option<File>,
    pub channel: &'a mut Channel,
    pub child_ended: &'a UnixStream,
    pub private: &'a PrivateFolder,
    pub seen: Seen,
}

/// What the last looks at a member of a group have shown.
#[derive(Default)]
pub struct Seen {
    /// As [`usage::blocked_on_streams`] gave it.
    blocked: Option<u64>,
    blocked_looks: u32,
    /// The present wait counts only once it ends, since a partner that hangs is at fault itself.
    present_wait: Duration,
    ended_waits: Duration,
}

/// What ended a wait.
#[derive(Default)]
struct Events {
    child_ended: bool,
    has_errors: bool,
    has_call: bool,
    has_order: bool,
}

impl Watch<'_> {
    pub fn until_the_end(mut self) -> Result<Facts> {
        let is_server = matches!(self.request.company, Company::Client { .. });
        let tick = if self.request.job.forks || is_server { SLOW_TICK } else { TICK };
        let (mut tail, mut meter) =
            (StderrTail::copying_to(self.shown_errors.take()), Meter::new(self.request.job.limits));
        let (mut stopped, mut last_look) = (None, self.running.started);
        let (end, used) = loop {
            let events = self.wait(tick.saturating_sub(last_look.elapsed()))?;
            if events.has_call
                && let Some(supervisor) = &mut self.supervisor
            {
                supervisor.answer_call();
            }
            if events.has_errors {
                tail.drain(&self.errors)?;
            }
            if events.child_ended
                && let Some(reaped) = usage::reap(self.running.pid)?
            {
                (self.running.reaped, self.running.turn) = (true, None);
                break reaped;
            }
            if events.has_order || self.channel.has_unread() {
                stopped = stopped.or(self.take_order()?);
            }
            if stopped.is_none() && last_look.elapsed() >= tick {
                // A late look says little about the time since the last one.
                stopped = self.look(&mut meter, last_look.elapsed().min(2 * tick))?;
                last_look = Instant::now();
            }
            if stopped.is_some() {
                self.running.kill();
                last_look = Instant::now();
            }
        };
        let (wall, ended_at) = (self.running.started.elapsed(), SystemTime::now());
        tail.drain(&self.errors)?;
        if stopped.is_none() && self.wrote_too_much() {
            stopped = Some(Stop::Files);
        }
        Ok(Facts {
            end,
            ended_at,
            stopped,
            cpu: used.cpu,
            wall,
            memory_kib: used.memory_kib.max(meter.peak_kib),
            stderr: tail.text(),
            stderr_bytes: tail.total,
            left_input_unread: rustix::fs::tell(self.stdin) == Ok(0)
                && rustix::fs::fstat(self.stdin).is_ok_and(|file| file.st_size > 0),
            calls: self.supervisor.map(Supervisor::into_seen_calls),
        })
    }

    fn wait(&self, timeout: Duration) -> Result<Events> {
        let alarm = rustix::stdio::stdout();
        let listener = self.supervisor.as_ref().map_or(alarm, Supervisor::listener);
        let sources =
            [alarm, self.child_ended.as_fd(), self.errors.as_fd(), listener, self.channel.socket()];
        let mut watched = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        match poll(&mut watched, Some(&timeout.try_into()?)) {
            Err(Errno::INTR) => return Ok(Events::default()),
            polled => polled?,
        };
        let [alarmed, ended, has_errors, has_call, has_order] =
            watched.map(|fd| !fd.revents().is_empty());
        if alarmed {
            bail!("the judge has stopped");
        }
        let child_ended = ended && { self.child_ended }.read(&mut [0; 64])? > 0;
        Ok(Events { child_ended, has_errors, has_call, has_order })
    }

    fn take_order(&mut self) -> Result<Option<Stop>> {
        Ok(match self.channel.receive()?.0 {
            Order::Stop => Some(Stop::Ordered),
            Order::StopIfBlocked => {
                let still =
                    self.seen.blocked_looks >= BLOCKED_LOOKS && self.blocked() == self.seen.blocked;
                still.then_some(Stop::Deadlock)
            }
            Order::Run(_) => bail!("it is running another program"),
        })
    }

    /// Names a limit that was passed. The look stands for the last `interval`.
    fn look(&mut self, meter: &mut Meter, interval: Duration) -> Result<Option<Stop>> {
        let shared_kib = self.supervisor.as_ref().map_or(u64::MAX, Supervisor::shared_kib);
        let output = self.stdout.as_ref().map_or(Ok(OutputState::Open), output_state)?;
        let mut using = usage::sample(self.running.pid, self.running.family, shared_kib);
        // Waiting for another member, the judge or a user is not the program's doing.
        let mut elapsed = self.running.started.elapsed();
        using.is_awake |= match self.request.company {
            Company::Group => self.look_at_streams(interval)?,
            Company::Judge { .. } => output == OutputState::Full,
            Company::Client { .. } => {
                elapsed = Duration::ZERO;
                true
            }
            Company::User => {
                elapsed = Duration::ZERO;
                output == OutputState::Full || events_now(self.stdin, PollFlags::IN)?.is_empty()
            }
        };
        let breach = meter.record(&using, interval, elapsed)?;
        Ok(match output {
            OutputState::Closed => Some(Stop::Output),
            _ if self.wrote_too_much() => Some(Stop::Files),
            _ => breach,
        })
    }

    fn blocked(&self) -> Option<u64> {
        usage::blocked_on_streams(self.running.pid, self.running.family)
    }

    /// Whether the program waits on a stream at no cost. If a wait lasts, the judge hears of it.
    fn look_at_streams(&mut self, interval: Duration) -> Result<bool> {
        let has_closed_output = usage::has_closed_output(self.running.pid);
        let blocked = self.blocked();
        // Its reader sees the end only when nothing else could go on, so a later crash is still first.
        if has_closed_output && blocked.is_some() {
            self.stdout = None;
        }
        let seen = &mut self.seen;
        if blocked.is_some() && blocked == seen.blocked {
            seen.blocked_looks += 1;
            if seen.blocked_looks.is_multiple_of(BLOCKED_LOOKS) {
                self.channel.send(&Reply::Blocked, &[])?;
            }
        } else {
            let ended_waits = seen.ended_waits + seen.present_wait;
            *seen = Seen { blocked, ended_waits, ..Seen::default() };
        }
        if blocked.is_some() {
            seen.present_wait += interval;
        }
        Ok(blocked.is_some() && seen.ended_waits < FREE_WAITING + self.request.job.limits.wall)
    }

    fn wrote_too_much(&mut self) -> bool {
        let nameless = self.supervisor.as_mut().map_or(0, Supervisor::nameless_bytes);
        let own_folder = self.request.job.folder.as_ref();
        self.private.bytes().saturating_add(nameless) > PRIVATE_MIB << 20
            || own_folder.is_some_and(|folder| usage::disk_usage(folder) > MAX_FOLDER_BYTES)
    }
}

#[derive(PartialEq, Eq)]
enum OutputState {
    Open,
    /// The judge is behind with reading, which is not the program's doing.
    Full,
    /// The judge has read more than the limit.
    Closed,
}

fn events_now(stream: BorrowedFd, wanted: PollFlags) -> io::Result<PollFlags> {
    let mut watched = [PollFd::from_borrowed_fd(stream, wanted)];
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Default::default())))?;
    Ok(watched[0].revents())
}

fn output_state(stdout: &OwnedFd) -> io::Result<OutputState> {
    Ok(match events_now(stdout.as_fd(), PollFlags::OUT)? {
        events if events.intersects(PollFlags::ERR | PollFlags::HUP) => OutputState::Closed,
        events if events.is_empty() => OutputState::Full,
        _ => OutputState::Open,
    })
}
