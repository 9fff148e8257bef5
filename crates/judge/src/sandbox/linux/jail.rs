//! Confines a worker, and starts contained programs from it.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{BpfProgram, sock_filter};

use super::filters::{self, OWN_PID};
use crate::sandbox::channel::Job;
use crate::sandbox::launch::Rlimits;

const CHILD_STACK_WORDS: usize = 4096;

pub struct Jail {
    for_run: BpfProgram,
    for_forking_run: [BpfProgram; 2],
}

/// All that the child needs, made ready beforehand: it shares the worker's memory until exec,
/// and must not allocate.
struct Plan<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    streams: [BorrowedFd<'a>; 3],
    ruleset: BorrowedFd<'a>,
    rlimits: Rlimits,
    filters: Vec<BpfProgram>,
    worker: Pid,
    failure: Option<io::Error>,
}

fn checked(result: impl Into<i64>) -> io::Result<()> {
    if result.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl Jail {
    /// Confines this process for good.
    pub fn enter() -> Result<Self> {
        super::protections()?;
        // SAFETY: this only marks descriptors, so that none that the judge inherited gets through.
        checked(unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
        })?;
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        // This also sets no-new-privileges, so root regains nothing by exec.
        seccompiler::apply_filter(&filters::for_worker()?).context("the kernel has no seccomp")?;
        let for_forking_run = [filters::for_builds()?, filters::for_run(true)?];
        Ok(Self { for_run: filters::for_run(false)?, for_forking_run })
    }

    /// Starts `job` as the leader of a new process group.
    pub fn launch(
        &self,
        job: &Job,
        streams: [BorrowedFd; 3],
        ruleset: BorrowedFd,
    ) -> io::Result<Pid> {
        let argv =
            job.argv.iter().map(|word| CString::new(&**word)).collect::<Result<Vec<_>, _>>()?;
        let env = job.env.iter().map(|(name, value)| CString::new(format!("{name}={value}")));
        let env = env.collect::<Result<Vec<_>, _>>()?;
        let pointers = |words: &[CString]| {
            words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let mut plan = Plan {
            argv: pointers(&argv),
            env: pointers(&env),
            folder: CString::new(job.folder.as_os_str().as_bytes())?,
            streams,
            ruleset,
            rlimits: Rlimits::of(job),
            filters: if job.forks {
                self.for_forking_run.to_vec()
            } else {
                vec![self.for_run.clone()]
            },
            worker: process::getpid(),
            failure: None,
        };
        let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_WORDS];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own, and this thread, the worker's only one, sleeps
        // until the child has called exec or exited. So nothing else touches `plan` meanwhile.
        let pid = unsafe {
            libc::clone(child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut plan).cast())
        };
        checked(pid)?;
        let pid = Pid::from_raw(pid).expect("a child's id is positive");
        match plan.failure {
            None => Ok(pid),
            Some(error) => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(error)
            }
        }
    }
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `launch` passes its `Plan`, and waits.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    plan.failure = become_program(plan).err();
    127
}

fn become_program(plan: &mut Plan) -> io::Result<Infallible> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(plan.worker) {
        return Err(io::ErrorKind::Interrupted.into());
    }
    process::setpgid(None, None)?;
    process::chdir(plan.folder.as_c_str())?;
    rustix::stdio::dup2_stdin(plan.streams[0])?;
    rustix::stdio::dup2_stdout(plan.streams[1])?;
    rustix::stdio::dup2_stderr(plan.streams[2])?;
    plan.rlimits.apply()?;
    restore_broken_pipe_signal();
    restrict_files(plan.ruleset)?;
    plan.filters.iter_mut().try_for_each(|filter| install(filter))?;
    // SAFETY: both lists end with a null pointer, and `launch` keeps their strings alive.
    unsafe { libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr()) };
    Err(io::Error::last_os_error())
}

/// Rust ignores SIGPIPE, and exec would pass that on.
fn restore_broken_pipe_signal() {
    // SAFETY: the default action runs no code of ours, and the worker's actions are not shared.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

fn restrict_files(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

fn install(filter: &mut [sock_filter]) -> io::Result<()> {
    let pid = process::getpid().as_raw_pid() as u32;
    filter.iter_mut().filter(|step| step.k == OWN_PID).for_each(|step| step.k = pid);
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr().cast() };
    // SAFETY: `program` points at `len` steps in the kernel's layout, which the kernel copies.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &program) })
}
