//! The worker process: starts one program at a time, and has it watched to its end.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Instant;

use anyhow::{Result, bail};

use super::channel::{Channel, Company, Containment, Order, Reply, Request, WorkerSetup};
use super::kernel::Jail;
use super::launch::{Launch, Turn, forbid_core_dumps};
use super::private_folder::PrivateFolder;
use super::watch::{Running, Seen, Watch};
use super::working_files::{copy_contents, send_output};
use super::{Facts, usage::Family};

/// The name under which the judge starts itself as a worker.
pub const NAME: &str = "knight-worker";

struct Worker {
    channel: Channel,
    jail: Option<Jail>,
    private: PrivateFolder,
    turn: File,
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
    let turn = File::create(&setup.turn)?;
    let jail = match setup.containment {
        Containment::None => None,
        _ => match Jail::enter(&setup) {
            Ok(jail) => Some(jail),
            Err(error) => return Ok(channel.send(&Reply::Failed(format!("{error:#}")), &[])?),
        },
    };
    let private = PrivateFolder::open(setup.private)?;
    private.mark_unused()?;
    channel.send(&Reply::Ready, &[])?;

    let mut worker = Worker { channel, jail, private, turn, child_ended };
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
        let Self { channel, jail, private, turn, child_ended } = self;
        let Some(([stdin, stdout, others @ ..], ruleset)) =
            files.split_at_checked(request.company.streams())
        else {
            bail!("too few file descriptors")
        };
        let job = &*request.job;
        let (errors, own_stderr) = io::pipe()?;
        let (stderr, socket, shown_errors) = match others {
            [stderr, socket] => (stderr.as_fd(), Some(socket.as_fd()), None),
            [shown] => (own_stderr.as_fd(), None, Some(File::from(shown.try_clone()?))),
            _ if job.builds => (stdout.as_fd(), None, None),
            _ => (own_stderr.as_fd(), None, None),
        };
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
        let turn = (request.company == Company::Judge { takes_turn: true }).then(|| Turn(turn));
        let launch = Launch {
            job,
            private: &private.path,
            streams,
            socket,
            turn: turn.as_ref().map(|turn| turn.0.as_raw_fd()),
        };
        if let Some(files) = &job.working_files {
            copy_contents(files, launch.folder())?;
        }
        let started = Instant::now();
        let pid = match (&jail, ruleset) {
            (None, _) => launch.uncontained()?,
            (Some(jail), [ruleset]) => jail.launch(&launch, &request.grants, ruleset.as_fd())?,
            (Some(_), _) => bail!("too few file descriptors"),
        };
        let started = if turn.is_some() { Instant::now() } else { started };
        let family = match request.company.allows_forks() {
            _ if job.forks || jail.is_none() => Family::Group,
            true => Family::Children,
            false => Family::None,
        };
        let running = Running { pid, started, family, reaped: false, turn };
        if family != Family::None {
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
