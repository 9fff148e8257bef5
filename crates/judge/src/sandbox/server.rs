//! The judge's end of a program that serves many runs. `build::warm` gives the protocol.

use std::io::{ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{OFlags, SeekFrom, fcntl_setfl, seek};
use rustix::io::{ioctl_fionbio, retry_on_intr};

use super::channel::{Company, Order};
use super::handle::{News, WorkerHandle};
use super::private_folder::PrivateFolder;
use super::stderr::StderrTail;
use super::{End, Facts, IsNeedless, Job, Rules, Run, kernel};

const START_TIME: Duration = Duration::from_secs(5);
/// A needless run may go on for this long, as a new server would cost more.
const GRACE: Duration = Duration::from_millis(100);
const MAX_REPLY_BYTES: usize = 64;

pub struct Server {
    worker: WorkerHandle,
    private: PrivateFolder,
    socket: UnixStream,
    /// The program's own ends of its three streams, whose position and flags it can change.
    its_streams: [OwnedFd; 3],
    stdout: PipeReader,
    stderr: PipeReader,
    pub runs: usize,
}

pub struct ServerCall<'a> {
    pub input: &'a [u8],
    pub arguments: &'a [String],
    pub folder: Option<&'a Path>,
    /// By the clock.
    pub time: Duration,
    pub output_bytes: u64,
    pub is_needless: IsNeedless<'a>,
}

impl Server {
    pub(super) fn start(
        mut worker: WorkerHandle,
        job: &Job,
        rules: &Rules,
        allows_forks: bool,
    ) -> Result<Self> {
        let private = PrivateFolder::open(worker.private.path().to_owned())?;
        let (stdin, (socket, its_socket)) = (worker.input.reader()?, UnixStream::pair()?);
        let ((stdout, its_stdout), (stderr, its_stderr)) =
            (kernel::output_pipe()?, std::io::pipe()?);
        ioctl_fionbio(&stdout, true)?;
        socket.set_write_timeout(Some(START_TIME))?;
        socket.set_read_timeout(Some(START_TIME))?;
        let streams = [stdin.into(), its_stdout.into(), its_stderr.into(), its_socket.into()];
        worker.start_job(job, rules, &streams, Company::Client { allows_forks })?;
        let [its_streams @ .., its_socket] = streams;
        drop(its_socket);
        let mut server = Self { worker, private, socket, its_streams, stdout, stderr, runs: 0 };
        server.socket.read_exact(&mut [0]).context("it does not get ready")?;
        Ok(server)
    }

    /// It is an error if the run passes a limit, takes the server with it or leaves a file.
    pub(super) fn run(&mut self, call: &ServerCall) -> Result<Run> {
        self.worker.input.fill(call.input)?;
        seek(&self.its_streams[0], SeekFrom::Start(0))?;
        for stream in &self.its_streams {
            fcntl_setfl(stream, OFlags::empty())?;
        }
        let started = Instant::now();
        let deadline = started + call.time;
        self.socket.write_all(&request(call))?;

        let (mut output, mut errors, mut reply) =
            (Vec::new(), StderrTail::copying_to(None), Vec::new());
        while !reply.ends_with(b"\n") {
            let [has_reply, has_errors] = self.wait(deadline)?;
            ensure!(started.elapsed() < GRACE || !(call.is_needless)(), "it is needless");
            if has_reply {
                let mut chunk = [0; MAX_REPLY_BYTES];
                let length = self.socket.read(&mut chunk)?;
                ensure!(length > 0 && reply.len() < MAX_REPLY_BYTES, "it gives no reply");
                reply.extend(&chunk[..length]);
            }
            if has_reply || has_errors {
                errors.drain(&self.stderr)?;
            }
            let room = call.output_bytes + 1 - output.len() as u64;
            let read = (&self.stdout).take(room).read_to_end(&mut output);
            ensure!(
                read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock),
                "its output is too long"
            );
        }
        ensure!(!self.private.is_used(), "it has used its private folder");

        let wall = started.elapsed();
        let mut figures = str::from_utf8(&reply)?.split_whitespace();
        let code: i32 = figures.next().context("its reply is empty")?.parse()?;
        let mut figure = || figures.next()?.parse().ok();
        let facts = Facts {
            end: if code < 0 { End::Signalled(code.saturating_neg()) } else { End::Exited(code) },
            ended_at: SystemTime::now(),
            stopped: None,
            cpu: figure().map_or(wall, Duration::from_micros),
            wall,
            memory_kib: figure().unwrap_or(0),
            stderr: errors.text(),
            stderr_bytes: errors.total,
            left_input_unread: false,
            calls: None,
        };
        self.runs += 1;
        Ok(Run { facts, output })
    }

    /// Waits for anything that it writes, and tells whether there is a reply, and any errors.
    fn wait(&mut self, deadline: Instant) -> Result<[bool; 2]> {
        let left = deadline.checked_duration_since(Instant::now()).context("it takes too long")?;
        let sources =
            [self.socket.as_fd(), self.stderr.as_fd(), self.stdout.as_fd(), self.worker.socket()];
        let (mut watched, left) = (
            sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            left.min(GRACE).try_into()?,
        );
        retry_on_intr(|| poll(&mut watched, Some(&left)))?;
        let [has_reply, has_errors, _, has_news] = watched.map(|fd| !fd.revents().is_empty());
        ensure!(!has_news || !matches!(self.worker.take_news()?, News::Ended(_)), "it has ended");
        Ok([has_reply, has_errors])
    }
}

impl Drop for Server {
    /// Its worker ends it, since only that one knows whether its process id is still its own.
    fn drop(&mut self) {
        let _ = self.worker.order(&Order::Stop);
        while self.worker.is_busy && self.worker.take_news().is_ok() {}
    }
}

fn request(call: &ServerCall) -> Vec<u8> {
    let folder = call.folder.unwrap_or("".as_ref()).as_os_str().as_bytes();
    let words = [folder].into_iter().chain(call.arguments.iter().map(String::as_bytes));
    words.flat_map(|word| [b":", word, b"\0"].concat()).chain([0]).collect()
}
