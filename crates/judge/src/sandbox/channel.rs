//! The messages between the judge and a worker, and how they travel.

use std::borrow::Cow;
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::access::Grants;
use super::job::{Facts, Job};

/// How a worker keeps its programs in.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Containment {
    /// With limits only.
    None,
    /// The worker answers the system calls that Landlock cannot judge.
    Supervised,
    /// Where that is not possible, mounts hide the answers.
    Namespace,
}

/// A worker's first message.
#[derive(Serialize, Deserialize)]
pub struct WorkerSetup {
    pub containment: Containment,
    /// An empty folder, for its programs alone.
    pub private: PathBuf,
    /// A file that is locked while a program has its turn.
    pub turn: PathBuf,
    /// For [`Containment::Namespace`]: the files of answers, which it covers.
    pub hidden: Vec<PathBuf>,
    /// The build cache, which must stay in sight.
    pub cache: PathBuf,
    /// So must the real `/tmp`.
    pub keeps_tmp: bool,
}

/// Comes with the streams that its [`Company`] gives and, under containment, the Landlock ruleset.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub job: Cow<'a, Job>,
    pub grants: Cow<'a, Grants>,
    pub company: Company,
}

/// Who is at the other end of a program's streams.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Company {
    Judge {
        /// It starts only when no other program has its turn.
        takes_turn: bool,
    },
    /// Other programs that run together with it.
    Group,
    /// A user, who may take any time to type, and sees standard error as it comes.
    User,
    /// The judge, which asks the program for one run after another, and times each itself. It has
    /// standard error too, and a socket as descriptor 3.
    Client {
        /// The program's first thread may start a process for each run.
        allows_forks: bool,
    },
}

impl Company {
    pub fn streams(self) -> usize {
        match self {
            Self::Judge { .. } | Self::Group => 2,
            Self::User => 3,
            Self::Client { .. } => 4,
        }
    }

    pub fn allows_forks(self) -> bool {
        self == Self::Client { allows_forks: true }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Order<'a> {
    Run(Box<Request<'a>>),
    Stop,
    /// Stop the program if it has been blocked on a stream for a while, and still is.
    StopIfBlocked,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The process group of a program that could outlive its worker.
    Started(i32),
    /// A member of a group has been blocked on a stream for a while.
    Blocked,
    /// A worker whose private folder was used must not run another program.
    Finished {
        facts: Box<Facts>,
        used_folder: bool,
    },
    Failed(String),
}

/// Lines of JSON over a socket, each with up to five file descriptors.
pub struct Channel {
    socket: UnixStream,
    unread: Vec<u8>,
}

const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(5));

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket, unread: Vec::new() }
    }

    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// Whether a message has been taken from the socket, but not yet received.
    pub fn has_unread(&self) -> bool {
        !self.unread.is_empty()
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
                for file in &files {
                    fcntl_setfd(file, FdFlags::CLOEXEC)?;
                }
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
