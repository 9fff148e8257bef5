//! The worker process: starts one program at a time and watches it to its end.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::{Channel, Facts, Job, Reply, Stop};
use super::kernel::Jail;
use super::{launch, usage};

/// The name under which the judge starts itself as a worker.
pub const NAME: &str = "knight-worker";
pub(super) const CONTAINED: &str = "contained";

const TICK: Duration = Duration::from_millis(10);
/// Watching a whole group means reading all of `/proc`.
const GROUP_TICK: Duration = Duration::from_millis(50);
const MAX_THREADS: u64 = 512;
const MAX_FOLDER_BYTES: u64 = 512 << 20;
const STDERR_TAIL: usize = 8192;

struct Worker {
    channel: Channel,
    jail: Option<Jail>,
    /// Readable when a child has ended.
    child_ended: UnixStream,
}

/// Serves the judge on standard input, until it leaves or standard output becomes readable.
pub fn main() -> Result<()> {
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into());
    let (child_ended, trigger) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, trigger)?;
    // So that `pkill judge` leaves the worker to clean up.
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(&std::ffi::CString::new(NAME)?)?;

    let jail = match std::env::args().any(|word| word == CONTAINED).then(Jail::enter).transpose() {
        Ok(jail) => jail,
        Err(error) => return Ok(channel.send(&Reply::Failed(error.to_string()), &[])?),
    };
    channel.send(&Reply::Ready, &[])?;
    let mut worker = Worker { channel, jail, child_ended };
    loop {
        let (job, files) = worker.channel.receive()?;
        let reply =
            worker.run(&job, &files).map_or_else(|e| Reply::Failed(e.to_string()), Reply::Finished);
        worker.channel.send(&reply, &[])?;
    }
}

/// The end of what a program writes on standard error, and how much it wrote.
#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    total: u64,
}

impl Tail {
    /// Takes what the pipe holds now, and no more, so that a flood cannot keep the worker busy.
    fn drain(&mut self, pipe: &io::PipeReader) -> io::Result<()> {
        let waiting = rustix::io::ioctl_fionread(pipe)?;
        self.total += pipe.take(waiting).read_to_end(&mut self.bytes)? as u64;
        self.bytes.drain(..self.bytes.len().saturating_sub(STDERR_TAIL));
        Ok(())
    }
}

/// A running program. Dropping it ends whatever is left of it.
struct Running {
    pid: Pid,
    reaped: bool,
    may_have_children: bool,
}

impl Running {
    fn kill(&self) {
        if self.may_have_children {
            let _ = kill_process_group(self.pid, Signal::KILL);
        }
        if !self.reaped {
            let _ = kill_process(self.pid, Signal::KILL);
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
        if !self.reaped {
            let _ = rustix::process::waitpid(Some(self.pid), rustix::process::WaitOptions::empty());
        }
    }
}

impl Worker {
    fn run(&mut self, job: &Job, files: &[OwnedFd]) -> Result<Facts> {
        let [stdin, stdout, ruleset @ ..] = files else { bail!("too few file descriptors") };
        let (errors, stderr) = io::pipe()?;
        let stderr = if job.merges_errors { stdout.as_fd() } else { stderr.as_fd() };
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr];
        let started = Instant::now();
        let pid = match (&self.jail, ruleset) {
            (None, _) => launch::uncontained(job, streams)?,
            (Some(jail), [ruleset]) => jail.launch(job, streams, ruleset.as_fd())?,
            (Some(_), _) => bail!("too few file descriptors"),
        };
        let mut running =
            Running { pid, reaped: false, may_have_children: job.forks || self.jail.is_none() };
        if running.may_have_children {
            self.channel.send(&Reply::Started(pid.as_raw_pid()), &[])?;
        }

        let tick = if job.forks { GROUP_TICK } else { TICK };
        let (mut tail, mut stopped, mut peak_kib, mut next_look) = (Tail::default(), None, 0, tick);
        let (end, used) = loop {
            let ended = self.wait(errors.as_fd(), next_look.saturating_sub(started.elapsed()))?;
            let reaped = if ended { usage::reap(pid)? } else { None };
            running.reaped = reaped.is_some();
            tail.drain(&errors)?;
            if let Some(reaped) = reaped {
                break reaped;
            }
            if started.elapsed() >= next_look {
                let using = usage::sample(pid, running.may_have_children);
                peak_kib = using.memory_kib.max(peak_kib);
                stopped = stopped.or_else(|| breach(job, pid, &using, started.elapsed(), stdout));
                stopped.inspect(|_| running.kill());
                next_look = started.elapsed() + tick;
            }
        };
        Ok(Facts {
            end,
            stopped,
            cpu: used.cpu,
            wall: started.elapsed(),
            memory_kib: used.memory_kib.max(peak_kib),
            stderr: String::from_utf8_lossy(&tail.bytes).into_owned(),
            stderr_bytes: tail.total,
        })
    }

    /// Waits for `errors`, the time-out or the end of a child, and tells whether it was the last.
    fn wait(&self, errors: BorrowedFd, timeout: Duration) -> Result<bool> {
        let alarm = rustix::stdio::stdout();
        let mut watched = [alarm, self.child_ended.as_fd(), errors]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        match poll(&mut watched, Some(&timeout.try_into()?)) {
            Err(Errno::INTR) => return Ok(false),
            polled => polled?,
        };
        let [alarmed, ended, _] = watched.map(|fd| !fd.revents().is_empty());
        if alarmed {
            bail!("the judge has stopped");
        }
        Ok(ended && (&self.child_ended).read(&mut [0; 64])? > 0)
    }
}

/// The limit that a running program has passed.
fn breach(
    job: &Job,
    pid: Pid,
    using: &usage::Usage,
    wall: Duration,
    stdout: &OwnedFd,
) -> Option<Stop> {
    let limits = job.limits;
    // A program can ignore the signal that a full file sends.
    let printed = rustix::fs::fstat(stdout).map_or(0, |stat| stat.st_size as u64);
    // Waiting for a core is not the program's doing, though even that has an end.
    let overdue = || wall > limits.wall + usage::time_in_queue(pid).min(9 * limits.wall);
    match () {
        _ if using.memory_kib > limits.memory_kib => Some(Stop::Memory),
        _ if printed > limits.output_bytes => Some(Stop::Output),
        _ if job.writes && usage::disk_usage(&job.folder) > MAX_FOLDER_BYTES => Some(Stop::Output),
        _ if using.threads > MAX_THREADS => Some(Stop::Threads),
        _ if using.cpu > limits.cpu => Some(Stop::Cpu),
        _ if wall > limits.wall && overdue() => Some(Stop::Wall),
        _ => None,
    }
}
