//! The worker process: starts one program at a time, and has it watched to its end.

use std::fs::{File, FileTimes};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use anyhow::{Result, bail};

use super::channel::{Channel, Company, Containment, Order, Reply, Request, WorkerSetup};
use super::kernel::Jail;
use super::launch::{Launch, forbid_core_dumps};
use super::watch::{Running, Seen, Watch};
use super::working_files::{copy_contents, send_output};
use super::{Facts, usage};

/// The name under which the judge starts itself as a worker.
pub const NAME: &str = "knight-worker";

struct Worker {
    channel: Channel,
    jail: Option<Jail>,
    private: PrivateFolder,
    /// Readable when a child has ended.
    child_ended: UnixStream,
}

pub(super) struct PrivateFolder {
    path: PathBuf,
    /// Its dates stay at zero until a program uses it.
    handle: File,
}

impl PrivateFolder {
    fn open(path: PathBuf) -> io::Result<Self> {
        let (handle, zero) = (File::open(&path)?, SystemTime::UNIX_EPOCH);
        handle.set_times(FileTimes::new().set_accessed(zero).set_modified(zero))?;
        Ok(Self { path, handle })
    }

    fn is_used(&self) -> bool {
        !self.handle.metadata().is_ok_and(|folder| folder.mtime() == 0 && folder.atime() == 0)
    }

    pub fn bytes(&self) -> u64 {
        if self.is_used() { usage::disk_usage(&self.path) } else { 0 }
    }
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
    let private = PrivateFolder::open(setup.private)?;
    channel.send(&Reply::Ready, &[])?;

    let mut worker = Worker { channel, jail, private, child_ended };
    loop {
        // An order to stop may come just after the program's end.
        if let (Order::Run(request), files) = worker.channel.receive()? {
            let reply = match worker.run(&request, files) {
                Ok(facts) => {
                    Reply::Finished { facts: facts.into(), used_folder: worker.private.is_used() }
                }
                Err(error) => Reply::Failed(error.to_string()),
            };
            worker.channel.send(&reply, &[])?;
        }
    }
}

impl Worker {
    fn run(&mut self, request: &Request, mut files: Vec<OwnedFd>) -> Result<Facts> {
        let Self { channel, jail, private, child_ended } = self;
        let is_attended = request.company == Company::User && files.len() > 2;
        let shown_errors = is_attended.then(|| File::from(files.remove(2)));
        let [stdin, stdout, ruleset @ ..] = &files[..] else { bail!("too few file descriptors") };
        let job = &*request.job;
        let (errors, stderr) = io::pipe()?;
        let stderr = if job.builds { stdout.as_fd() } else { stderr.as_fd() };
        let mut streams = [stdin.as_fd(), stdout.as_fd(), stderr];
        let (nowhere, mut output) =
            (job.output_file.as_ref().map(|_| discard()).transpose()?, None);
        if let (Some(name), Some(nowhere)) = (&job.output_file, &nowhere) {
            streams[1] = nowhere.as_fd();
            output = Some((
                job.folder.as_ref().unwrap_or(&private.path).join(name),
                stdout.try_clone()?,
            ));
        }
        let launch = Launch { job, private: &private.path, streams };
        if let Some(files) = &job.working_files {
            copy_contents(files, launch.folder())?;
        }
        let started = Instant::now();
        let pid = match (&jail, ruleset) {
            (None, _) => launch.uncontained()?,
            (Some(jail), [ruleset]) => jail.launch(&launch, &request.grants, ruleset.as_fd())?,
            (Some(_), _) => bail!("too few file descriptors"),
        };
        let running =
            Running { pid, started, may_have_children: job.forks || jail.is_none(), reaped: false };
        if running.may_have_children {
            channel.send(&Reply::Started(pid.as_raw_pid()), &[])?;
        }
        let supervisor =
            jail.as_ref().and_then(|jail| jail.supervisor(request, &private.path, pid));
        let (stdout, seen) = (Some(files.swap_remove(1)), Seen::default());
        let facts = Watch {
            request,
            running,
            supervisor,
            stdin: files[0].as_fd(),
            stdout,
            errors,
            shown_errors,
            channel,
            child_ended,
            private,
            seen,
        }
        .until_the_end()?;
        if let Some((file, stream)) = output {
            // A missing file is an empty output, and the judge stops reading one that is too long.
            let _ = send_output(&file, job.limits.output_bytes, stream);
        }
        Ok(facts)
    }
}

fn discard() -> io::Result<File> {
    File::options().write(true).open("/dev/null")
}
