//! What the sandbox is asked to run, and what it finds out.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The most that a program may keep in its private folder.
pub const PRIVATE_MIB: u64 = 64;
pub const MAX_THREADS: u64 = 512;

/// Where a program is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// For CPU time and sleep together. Waiting for a core or for the judge does not count.
    pub wall: Duration,
    pub memory_kib: u64,
    /// For standard output, and for each file in [`Job::folder`].
    pub output_bytes: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub argv: Vec<String>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which default to the private folder.
    pub env: Vec<(String, String)>,
    /// A folder to work and write in, whose size is watched. Otherwise that is the private folder.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    /// It may start processes, as a compiler does. They are measured and killed together.
    pub forks: bool,
    /// It is a build: standard error goes to standard output, and the files it opens are listed.
    pub builds: bool,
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
    Files,
    Threads,
}

/// Something that the sandbox refuses on purpose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Process,
    Network,
    OtherProcess,
    SharedMemory,
    Link,
    Attributes,
    Read(String),
    Write(String),
    /// Any other system call, by its number.
    Call(i64),
}

/// What a program asked of the kernel, where the worker can see that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Requests {
    /// The last one that was refused.
    pub refused: Option<Refusal>,
    /// For a build, each file that it opened to read, or looked for in vain.
    pub opened: Vec<String>,
    pub sent_kill: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub end: End,
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak memory.
    pub memory_kib: u64,
    /// The end of standard error.
    pub stderr: String,
    pub stderr_bytes: u64,
    pub requests: Option<Requests>,
}

impl Facts {
    pub fn refusal(&self) -> Option<&Refusal> {
        self.requests.as_ref()?.refused.as_ref()
    }

    /// Whether the kernel or a user killed it, as when the machine runs out of memory.
    pub fn was_killed_from_outside(&self) -> bool {
        self.end == End::Signalled(libc::SIGKILL)
            && self.stopped.is_none()
            && self.requests.as_ref().is_some_and(|requests| !requests.sent_kill)
    }
}
