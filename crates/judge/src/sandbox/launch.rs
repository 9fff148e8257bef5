//! How a program is started, and starting it with limits only, on any Unix.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use rustix::process::{Pid, Resource, Rlimit, setrlimit};

use super::ulimits::hard_limit;
use super::{Job, PRIVATE_MIB};

pub const OPEN_FILES: u64 = 256;
const SHELL_STACK_BYTES: u64 = 8 << 20;

/// The most that may be reserved for one stack: a larger request would fail, or leave no room.
static MAX_STACK_BYTES: LazyLock<u64> = LazyLock::new(|| {
    // SAFETY: the call only reads a figure.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64;
    let machine = pages.saturating_mul(rustix::param::page_size() as u64);
    let shares = [Resource::As, Resource::Data].map(|resource| Some(hard_limit(resource)? / 16));
    let room = shares.into_iter().flatten().fold(machine / 2, u64::min).max(SHELL_STACK_BYTES);
    hard_limit(Resource::Stack).map_or(room, |limit| limit.min(room))
});

/// More than the memory limit, so that only that ends a recursion. But finite: glibc gives each
/// thread this much, and only 2 MiB where there is no limit.
pub fn stack_bytes(job: &Job) -> u64 {
    let kib = job.stack_kib.unwrap_or(2 * job.limits.memory_kib);
    (kib << 10).max(SHELL_STACK_BYTES).min(*MAX_STACK_BYTES)
}

/// For this process and all that it starts.
pub fn forbid_core_dumps() {
    // Where dumps go to a pipe, Linux ignores a limit of 0 and obeys one of 1.
    if setrlimit(Resource::Core, Rlimit { current: Some(1), maximum: Some(1) }).is_err() {
        // The hard limit is 0. A dump that gets through will hold no memory.
        let _ = std::fs::write("/proc/self/coredump_filter", "0");
    }
}

/// The kernel's limits for a job. Applying them allocates nothing.
///
/// None is on memory: that would turn `MLE` into a crash, and keep some runtimes from starting.
pub struct Rlimits([(Resource, Rlimit); 4]);

impl Rlimits {
    pub fn of(job: &Job) -> Self {
        let in_folder = if job.folder.is_some() { job.limits.output_bytes } else { 0 };
        let file_bytes = in_folder.max(PRIVATE_MIB << 20);
        let wanted = [
            (Resource::Cpu, job.limits.cpu.as_secs() + 2),
            (Resource::Fsize, file_bytes + 1),
            (Resource::Nofile, if job.forks { 1024 } else { OPEN_FILES }),
            (Resource::Stack, stack_bytes(job)),
        ];
        Self(wanted.map(|(resource, wanted)| {
            let hard = hard_limit(resource);
            let current = Some(hard.map_or(wanted, |hard| hard.min(wanted)));
            // Programs raise their own stack limit, as a shell lets them.
            let maximum = if resource == Resource::Stack { hard } else { current };
            (resource, Rlimit { current, maximum })
        }))
    }

    pub fn apply(&self) -> io::Result<()> {
        for (resource, limit) in self.0 {
            setrlimit(resource, limit)?;
        }
        Ok(())
    }
}

/// A worker's own handle to the file that all lock in turn. The new process takes the lock as its
/// last step before it becomes the program, and this value gives it back.
pub struct Turn<'a>(pub &'a File);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A job with its surroundings.
pub struct Launch<'a> {
    pub job: &'a Job,
    pub private: &'a Path,
    pub streams: [BorrowedFd<'a>; 3],
    /// Becomes descriptor 3.
    pub socket: Option<BorrowedFd<'a>>,
    /// See [`Turn`].
    pub turn: Option<RawFd>,
}

impl Launch<'_> {
    pub fn folder(&self) -> &Path {
        self.job.folder.as_deref().unwrap_or(self.private)
    }

    pub fn environment(&self) -> Vec<(String, String)> {
        let mut env = self.job.env.clone();
        let home = if self.job.builds { self.folder() } else { self.private };
        for name in ["HOME", "TMPDIR"] {
            if !env.iter().any(|(own, _)| own == name) {
                env.push((name.to_owned(), home.display().to_string()));
            }
        }
        env
    }

    /// Starts the job as the leader of a new process group.
    pub fn uncontained(&self) -> io::Result<Pid> {
        let [stdin, stdout, stderr] = self.streams;
        let mut command = Command::new(&self.job.argv[0]);
        command.args(&self.job.argv[1..]).env_clear().envs(self.environment());
        command.current_dir(self.folder()).process_group(0);
        command.stdin(stdin.try_clone_to_owned()?);
        command.stdout(stdout.try_clone_to_owned()?);
        command.stderr(stderr.try_clone_to_owned()?);
        let (rlimits, socket) = (Rlimits::of(self.job), self.socket.map(|fd| fd.as_raw_fd()));
        let turn = self.turn;
        // SAFETY: between fork and exec the closure makes system calls and nothing else.
        unsafe {
            command.pre_exec(move || {
                let results = [
                    turn.map(|turn| libc::flock(turn, libc::LOCK_EX)),
                    socket.map(|socket| libc::dup2(socket, 3)),
                ];
                if results.contains(&Some(-1)) {
                    Err(io::Error::last_os_error())
                } else {
                    rlimits.apply()
                }
            })
        };
        Ok(Pid::from_child(&command.spawn()?))
    }
}
