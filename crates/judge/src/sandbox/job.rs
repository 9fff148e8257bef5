//! What the sandbox is asked to run, and what it finds out.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The most that a program may keep in its private folder.
pub const PRIVATE_MIB: u64 = 64;
pub const MAX_THREADS: u64 = 512;

/// Where a program is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JobLimits {
    pub cpu: Duration,
    /// For CPU time and sleep together. Waiting for a core or for the judge does not count.
    pub wall: Duration,
    pub memory_kib: u64,
    /// For standard output. A file in the job's own `folder` may be as large.
    pub output_bytes: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub argv: Vec<String>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which default to the private folder.
    pub env: Vec<(String, String)>,
    /// A folder to work in, whose size is watched. Otherwise that is the private folder.
    pub folder: Option<PathBuf>,
    /// A folder in the cache, whose contents are copied to the working folder first.
    pub working_files: Option<PathBuf>,
    /// A file in the working folder that takes the place of standard output.
    pub output_file: Option<String>,
    pub limits: JobLimits,
    /// For each thread, in place of one that only the memory limit ends.
    pub stack_kib: Option<u64>,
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

/// With the program as the unspoken subject.
impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let signal = match *self {
            Self::Exited(code) => return write!(f, "ended with exit code {code}"),
            Self::Signalled(signal) => signal,
        };
        let name = signal_hook::low_level::signal_name(signal);
        let meaning = match signal {
            libc::SIGSEGV | libc::SIGBUS => " (a bad memory access)",
            libc::SIGFPE => " (such as a division by zero)",
            libc::SIGABRT => " (an abort, a failed assertion or an uncaught exception)",
            _ => "",
        };
        write!(
            f,
            "was killed by {}{meaning}",
            name.map_or(format!("signal {signal}"), String::from)
        )
    }
}

/// Why the worker killed a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Files,
    Threads,
    /// It and the other members of its group were all blocked on their streams.
    Deadlock,
    /// The judge had no more use for it, as when another member had failed.
    Ordered,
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

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the sandbox had refused to let it ")?;
        match self {
            Self::Process => write!(f, "start a process"),
            Self::Network => write!(f, "use the network"),
            Self::OtherProcess => write!(f, "signal or change another process"),
            Self::SharedMemory => write!(f, "make memory to share with other processes"),
            Self::Link => write!(f, "make a link or a special file"),
            Self::Attributes => write!(f, "change a file's mode, owner, size or dates"),
            Self::Read(path) => write!(f, "read {path}"),
            Self::Write(path) => write!(f, "write {path}"),
            Self::Call(number) => write!(f, "make system call {number}"),
        }
    }
}

/// What a program asked of the kernel, where the worker can see that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SeenCalls {
    /// The last one that was refused.
    pub refused: Option<Refusal>,
    /// For a build, each file that it opened to read, or looked for in vain.
    pub opened: Vec<String>,
    /// Otherwise, the last files that it looked for in vain, outside the system's folders.
    pub missed: Vec<String>,
    /// The last files that it wrote in its private folder.
    pub written: Vec<String>,
    pub sent_kill: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub end: End,
    /// Before any other program could see its output end.
    pub ended_at: SystemTime,
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak memory.
    pub memory_kib: u64,
    /// The end of standard error.
    pub stderr: String,
    pub stderr_bytes: u64,
    /// Its standard input is a file with something in it, and it has read nothing through that descriptor.
    pub left_input_unread: bool,
    pub calls: Option<SeenCalls>,
}

impl Facts {
    pub fn refusal(&self) -> Option<&Refusal> {
        self.calls.as_ref()?.refused.as_ref()
    }

    /// Whether the kernel or a user killed it, as when the machine runs out of memory.
    pub fn was_killed_from_outside(&self) -> bool {
        self.end == End::Signalled(libc::SIGKILL)
            && self.stopped.is_none()
            && self.calls.as_ref().is_some_and(|calls| !calls.sent_kill)
    }
}
