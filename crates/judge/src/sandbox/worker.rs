//! The worker process: starts one program at a time and watches it to its end.

use std::fs::{File, FileTimes};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::{Channel, Containment, Reply, Request, WorkerSetup};
use super::kernel::{Jail, Supervisor};
use super::launch::{Launch, forbid_core_dumps};
use super::meter::Meter;
use super::stderr::StderrTail;
use super::{Facts, Job, PRIVATE_MIB, Stop, usage};

/// The name under which the judge starts itself as a worker.
pub const NAME: &str = "knight-worker";

const TICK: Duration = Duration::from_millis(10);
/// Watching a whole group means reading all of `/proc`.
const GROUP_TICK: Duration = Duration::from_millis(50);
const MAX_FOLDER_BYTES: u64 = 512 << 20;

struct Worker {
    channel: Channel,
    jail: Option<Jail>,
    private: PathBuf,
    /// The private folder, open. Its dates stay at zero until a program uses it.
    private_handle: File,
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
    forbid_core_dumps();

    let (setup, _): (WorkerSetup, _) = channel.receive()?;
    let jail = match setup.containment {
        Containment::None => None,
        _ => match Jail::enter(&setup) {
            Ok(jail) => Some(jail),
            Err(error) => return Ok(channel.send(&Reply::Failed(format!("{error:#}")), &[])?),
        },
    };
    let private_handle = File::open(&setup.private)?;
    let zero = SystemTime::UNIX_EPOCH;
    private_handle.set_times(FileTimes::new().set_accessed(zero).set_modified(zero))?;
    channel.send(&Reply::Ready, &[])?;

    let mut worker = Worker { channel, jail, private: setup.private, private_handle, child_ended };
    loop {
        let (request, files) = worker.channel.receive()?;
        let reply = match worker.run(&request, files) {
            Ok(facts) => Reply::Finished { facts, used_folder: worker.has_used_folder() },
            Err(error) => Reply::Failed(error.to_string()),
        };
        worker.channel.send(&reply, &[])?;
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

/// What ended a wait.
#[derive(Default)]
struct Events {
    child_ended: bool,
    has_errors: bool,
    has_call: bool,
}

impl Worker {
    fn run(&mut self, request: &Request, mut files: Vec<OwnedFd>) -> Result<Facts> {
        let [stdin, stdout, ruleset @ ..] = &files[..] else { bail!("too few file descriptors") };
        let job = &*request.job;
        let (errors, stderr) = io::pipe()?;
        let stderr = if job.builds { stdout.as_fd() } else { stderr.as_fd() };
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr];
        let launch = Launch { job, private: &self.private, streams };
        let started = Instant::now();
        let pid = match (&self.jail, ruleset) {
            (None, _) => launch.uncontained()?,
            (Some(jail), [ruleset]) => jail.launch(&launch, &request.grants, ruleset.as_fd())?,
            (Some(_), _) => bail!("too few file descriptors"),
        };
        let running =
            Running { pid, reaped: false, may_have_children: job.forks || self.jail.is_none() };
        if running.may_have_children {
            self.channel.send(&Reply::Started(pid.as_raw_pid()), &[])?;
        }
        // A program at the other end must see it when this one closes a stream.
        let stdout = if request.is_joined { None } else { Some(files.swap_remove(1)) };
        drop(files);
        let supervisor =
            self.jail.as_ref().and_then(|jail| jail.supervisor(request, &self.private, pid));
        self.watch(job, running, supervisor, (stdout, &errors), started)
    }

    fn watch(
        &self,
        job: &Job,
        mut running: Running,
        mut supervisor: Option<Supervisor>,
        (stdout, errors): (Option<OwnedFd>, &PipeReader),
        started: Instant,
    ) -> Result<Facts> {
        let tick = if job.forks { GROUP_TICK } else { TICK };
        let (mut tail, mut meter) = (StderrTail::default(), Meter::new(job.limits));
        let (mut stopped, mut last_look) = (None, started);
        let (end, used) = loop {
            let listener = supervisor.as_ref().map(Supervisor::listener);
            let events = self.wait(errors, listener, tick.saturating_sub(last_look.elapsed()))?;
            if events.has_call
                && let Some(supervisor) = &mut supervisor
            {
                supervisor.answer_call();
            }
            if events.has_errors {
                tail.drain(errors)?;
            }
            if events.child_ended
                && let Some(reaped) = usage::reap(running.pid)?
            {
                running.reaped = true;
                break reaped;
            }
            if stopped.is_none() && last_look.elapsed() >= tick {
                let shared_kib = supervisor.as_ref().map_or(u64::MAX, Supervisor::shared_kib);
                let output = stdout.as_ref().map_or(Ok(OutputState::Open), output_state)?;
                let mut using = usage::sample(running.pid, running.may_have_children, shared_kib);
                using.is_awake |= output == OutputState::Full;
                // A late look says little about the time since the last one.
                let interval = last_look.elapsed().min(2 * tick);
                stopped = meter.record(&using, interval, started.elapsed())?;
                if output == OutputState::Closed {
                    stopped = Some(Stop::Output);
                } else if self.wrote_too_much(job, supervisor.as_mut()) {
                    stopped = Some(Stop::Files);
                }
                last_look = Instant::now();
            }
            if stopped.is_some() {
                running.kill();
                last_look = Instant::now();
            }
        };
        let wall = started.elapsed();
        tail.drain(errors)?;
        if stopped.is_none() && self.wrote_too_much(job, supervisor.as_mut()) {
            stopped = Some(Stop::Files);
        }
        Ok(Facts {
            end,
            stopped,
            cpu: used.cpu,
            wall,
            memory_kib: used.memory_kib.max(meter.peak_kib),
            stderr: tail.text(),
            stderr_bytes: tail.total,
            calls: supervisor.map(Supervisor::into_seen_calls),
        })
    }

    fn has_used_folder(&self) -> bool {
        let untouched = |folder: std::fs::Metadata| folder.mtime() == 0 && folder.atime() == 0;
        !self.private_handle.metadata().is_ok_and(untouched)
    }

    fn wrote_too_much(&self, job: &Job, supervisor: Option<&mut Supervisor>) -> bool {
        let named = if self.has_used_folder() { usage::disk_usage(&self.private) } else { 0 };
        named.saturating_add(supervisor.map_or(0, Supervisor::nameless_bytes)) > PRIVATE_MIB << 20
            || job.folder.as_ref().is_some_and(|own| usage::disk_usage(own) > MAX_FOLDER_BYTES)
    }

    fn wait(
        &self,
        errors: &PipeReader,
        listener: Option<BorrowedFd>,
        timeout: Duration,
    ) -> Result<Events> {
        let alarm = rustix::stdio::stdout();
        let mut watched =
            [alarm, self.child_ended.as_fd(), errors.as_fd(), listener.unwrap_or(alarm)]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        match poll(&mut watched, Some(&timeout.try_into()?)) {
            Err(Errno::INTR) => return Ok(Events::default()),
            polled => polled?,
        };
        let [alarmed, ended, has_errors, has_call] = watched.map(|fd| !fd.revents().is_empty());
        if alarmed {
            bail!("the judge has stopped");
        }
        let child_ended = ended && (&self.child_ended).read(&mut [0; 64])? > 0;
        Ok(Events { child_ended, has_errors, has_call })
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

fn output_state(stdout: &OwnedFd) -> io::Result<OutputState> {
    let mut watched = [PollFd::new(stdout, PollFlags::OUT)];
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Default::default())))?;
    Ok(match watched[0].revents() {
        events if events.intersects(PollFlags::ERR | PollFlags::HUP) => OutputState::Closed,
        events if events.is_empty() => OutputState::Full,
        _ => OutputState::Open,
    })
}
