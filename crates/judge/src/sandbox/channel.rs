//! The messages between the judge and a worker, and how they travel.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Where a program is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    /// For standard output, and for each file written.
    pub output_bytes: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub argv: Vec<String>,
    /// The whole environment.
    pub env: Vec<(String, String)>,
    pub folder: PathBuf,
    pub limits: Limits,
    /// It may start processes, as a compiler does. They are measured and killed together.
    pub forks: bool,
    /// It may write in `folder`, whose size is then watched.
    pub writes: bool,
    /// Standard error goes to standard output.
    pub merges_errors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
}

/// The limit for which the worker killed a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Threads,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub end: End,
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// The end of standard error.
    pub stderr: String,
    pub stderr_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The process group of a program that could outlive its worker.
    Started(i32),
    Finished(Facts),
    Failed(String),
}

/// Lines of JSON over a socket, each with up to three file descriptors.
pub struct Channel {
    socket: UnixStream,
    unread: Vec<u8>,
}

const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(3));

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket, unread: Vec::new() }
    }

    pub fn send(&mut self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let mut sent = 0;
        if !files.is_empty() {
            let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
            let mut control = SendAncillaryBuffer::new(&mut space);
            control.push(SendAncillaryMessage::ScmRights(files));
            let line = [IoSlice::new(&line)];
            sent =
                retry_on_intr(|| sendmsg(&self.socket, &line, &mut control, SendFlags::empty()))?;
        }
        self.socket.write_all(&line[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut files = Vec::new();
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let message = serde_json::from_slice(&self.unread[..end])?;
                self.unread.drain(..=end);
                files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
                return Ok((message, files));
            }
            let (mut chunk, mut space) = ([0; 4096], [MaybeUninit::uninit(); CONTROL_BYTES]);
            let mut control = RecvAncillaryBuffer::new(&mut space);
            let buffer = &mut [IoSliceMut::new(&mut chunk)];
            let read =
                retry_on_intr(|| recvmsg(&self.socket, buffer, &mut control, RecvFlags::empty()))?;
            if read.bytes == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.unread.extend(&chunk[..read.bytes]);
            for message in control.drain() {
                if let RecvAncillaryMessage::ScmRights(received) = message {
                    files.extend(received);
                }
            }
        }
    }
}
