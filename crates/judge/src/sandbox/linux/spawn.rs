//! Starts one contained program.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{self, Pid, Signal, WaitOptions};
use seccompiler::BpfProgram;

use super::calls::OWN_PID;
use super::checked;
use super::filters::{self, Condition, Row};
use super::namespace::grant_own_figures;
use crate::sandbox::launch::{Launch, Rlimits};

const CHILD_STACK_WORDS: usize = 4096;

/// Lets a start's own calls through, by a secret in an argument that the kernel ignores.
pub fn own_calls(secret: u64) -> [Row; 4] {
    [libc::SYS_clone, libc::SYS_setpgid, libc::SYS_chdir, libc::SYS_flock]
        .map(|call| (call, vec![Condition::IsWhole(2, secret)]))
}

/// All that the child needs, made ready beforehand: it shares the worker's memory until exec,
/// and must not allocate. The descriptors must stay open until [`SpawnPlan::spawn`] returns.
pub struct SpawnPlan {
    argv: Vec<CString>,
    env: Vec<CString>,
    folder: CString,
    streams: Vec<RawFd>,
    turn: Option<RawFd>,
    ruleset: RawFd,
    rlimits: Rlimits,
    /// The filters for a run that no worker supervises.
    unsupervised: Option<Vec<BpfProgram>>,
}

struct ChildState {
    plan: SpawnPlan,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    secret: u64,
    worker: Pid,
    failure: Option<io::Error>,
}

impl SpawnPlan {
    pub fn new(
        launch: &Launch,
        ruleset: BorrowedFd,
        unsupervised: Option<Vec<BpfProgram>>,
    ) -> io::Result<Self> {
        let argv = launch.job.argv.iter().map(|word| CString::new(&**word));
        let env = launch.environment().into_iter();
        let env = env.map(|(name, value)| CString::new(format!("{name}={value}")));
        Ok(Self {
            argv: argv.collect::<Result<_, _>>()?,
            env: env.collect::<Result<_, _>>()?,
            folder: CString::new(launch.folder().as_os_str().as_bytes())?,
            streams: launch.streams.iter().chain(&launch.socket).map(AsRawFd::as_raw_fd).collect(),
            turn: launch.turn,
            ruleset: ruleset.as_raw_fd(),
            rlimits: Rlimits::of(launch.job),
            unsupervised,
        })
    }

    /// Starts the program as the leader of a new process group.
    pub fn spawn(self, secret: u64) -> io::Result<Pid> {
        let pointers = |words: &[CString]| {
            words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let (argv, env, worker) = (pointers(&self.argv), pointers(&self.env), process::getpid());
        let mut child = ChildState { plan: self, argv, env, secret, worker, failure: None };
        let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_WORDS];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let top = stack.as_mut_ptr_range().end.cast();
        // SAFETY: the child has a stack of its own, and this thread sleeps until the child has
        // called exec or exited. So nothing else touches `child` meanwhile.
        let pid = unsafe { libc::clone(start, top, flags, (&raw mut child).cast(), secret) };
        checked(pid)?;
        let pid = Pid::from_raw(pid).expect("a child's id is positive");
        match child.failure {
            None => Ok(pid),
            Some(error) => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(error)
            }
        }
    }
}

extern "C" fn start(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `ChildState`, and waits.
    let child = unsafe { &mut *child.cast::<ChildState>() };
    child.failure = become_program(child).err();
    127
}

fn become_program(child: &mut ChildState) -> io::Result<Infallible> {
    let plan = &mut child.plan;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(child.worker) {
        return Err(io::ErrorKind::Interrupted.into());
    }
    // SAFETY: the call reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, child.secret) })?;
    // SAFETY: the plan keeps the path alive.
    checked(unsafe { libc::syscall(libc::SYS_chdir, plan.folder.as_ptr(), 0, child.secret) })?;
    for (number, &stream) in (0..).zip(&plan.streams) {
        // SAFETY: the child has a table of descriptors of its own.
        checked(unsafe { libc::dup2(stream, number) })?;
    }
    plan.rlimits.apply()?;
    restore_signals();
    if plan.unsupervised.is_some() {
        grant_own_figures(plan.ruleset)?;
    }
    // SAFETY: the call takes a descriptor and flags, and reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, plan.ruleset, 0) })?;
    if let Some(turn) = plan.turn {
        // SAFETY: the call reads no memory.
        checked(unsafe { libc::syscall(libc::SYS_flock, turn, libc::LOCK_EX, child.secret) })?;
    }
    for filter in plan.unsupervised.iter_mut().flatten() {
        for step in filter.iter_mut().filter(|step| step.k == OWN_PID) {
            step.k = process::getpid().as_raw_pid() as u32;
        }
        filters::install(filter, 0)?;
    }
    // SAFETY: both lists end with a null pointer, and the plan keeps their strings alive.
    unsafe { libc::execve(child.argv[0], child.argv.as_ptr(), child.env.as_ptr()) };
    Err(io::Error::last_os_error())
}

/// Blocks `signals` for this thread, and no others.
pub fn block_only(signals: &[c_int]) {
    let mut set = MaybeUninit::uninit();
    // SAFETY: the first call fills the set, which the others use.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
    }
}

/// Rust ignores SIGPIPE, the launcher blocks SIGCHLD, and exec would pass both on.
fn restore_signals() {
    block_only(&[]);
    // SAFETY: the default action runs no code of ours, and the worker's actions are not shared.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}
