//! The seccomp filters. A refused call returns an error, and the program is judged on what it
//! does next.
//!
//! Installing a long filter costs as much as starting a program. So each worker installs the
//! allow-list once, and each run adds a tiny filter that takes back what only the worker needs.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// Stands for the program's own id in a filter, until the child knows it. Above any real id.
pub const OWN_PID: u32 = 0x7654_3210;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files. Landlock decides which can be opened, made or removed.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_flock, SYS_getdents64, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_umask,
    // Facts about files.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getcwd, SYS_chdir, SYS_fchdir,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_madvise,
    SYS_membarrier,
    // Threads, and this process.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_execve, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_waitid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getcpu, SYS_getrandom,
    // Signals to itself, time and waiting.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_clock_gettime, SYS_clock_getres,
    SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_signalfd4, SYS_eventfd2,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Connected pairs of sockets: no other kind can be made.
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_getsockname,
    // The worker's own needs, narrowed again for each run.
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_setpgid, SYS_seccomp, SYS_landlock_restrict_self,
];

/// Older forms of calls in [`ALLOWED`], which newer architectures lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_OLD: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_creat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_getrlimit,
    SYS_setrlimit, SYS_arch_prctl, SYS_fork, SYS_vfork,
];

/// A test on an argument: its number, the comparison, and the value.
type Test = (u8, SeccompCmpOp, c_int);
/// A call, and the tests that must all hold. It matches if any of its rows does.
type Row = (c_long, Vec<Test>);

fn bits(argument: u8, mask: c_int, value: c_int) -> Test {
    (argument, MaskedEq(mask as u32 as u64), value)
}

fn one_of(call: c_long, argument: u8, values: &[c_int]) -> Vec<Row> {
    values.iter().map(|&value| (call, vec![(argument, Eq, value)])).collect()
}

fn any_use(calls: &[c_long]) -> Vec<Row> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Landlock's first versions let `O_TRUNC` empty a file that is opened only to read.
fn opening(call: c_long, flags: u8) -> Vec<Row> {
    [bits(flags, O_TRUNC, 0), bits(flags, O_ACCMODE, O_WRONLY), bits(flags, O_ACCMODE, O_RDWR)]
        .map(|test| (call, vec![test]))
        .into()
}

fn compile(
    rows: &[Vec<Row>],
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram> {
    let mut calls: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, tests) in rows.concat() {
        let condition = |(argument, comparison, value): Test| {
            SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                comparison,
                value as u32 as u64,
            )
        };
        let conditions = tests.into_iter().map(condition).collect::<Result<Vec<_>, _>>()?;
        let rule = (!conditions.is_empty()).then(|| SeccompRule::new(conditions)).transpose()?;
        calls.entry(call).or_default().extend(rule);
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(calls, otherwise, matched, architecture)?.try_into()?)
}

/// The allow-list. `ENOSYS` makes libraries fall back from `clone3` and the like to older calls.
pub fn for_worker() -> Result<BpfProgram> {
    let escapes = CLONE_NEWNS
        | CLONE_NEWCGROUP
        | CLONE_NEWUTS
        | CLONE_NEWIPC
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_PARENT;
    let terminal_questions = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let rows = [
        any_use(ALLOWED),
        opening(SYS_openat, 2),
        one_of(SYS_ioctl, 1, &terminal_questions.map(|request| request as c_int)),
        // Not F_SETOWN, which sends signals, or F_SETPIPE_SZ, which hides memory.
        one_of(SYS_fcntl, 1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL]),
        one_of(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG]),
        one_of(SYS_prlimit64, 0, &[0]),
        // Its other modes take disk space past the limit on file size.
        one_of(SYS_fallocate, 1, &[0]),
        vec![
            (SYS_clone, vec![bits(0, escapes, 0)]),
            // Shared anonymous memory can be held without being resident.
            (SYS_mmap, vec![bits(3, MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB, 0)]),
            (SYS_mmap, vec![bits(3, MAP_ANONYMOUS, 0)]),
            // A pair of datagram sockets could send to any address.
            (SYS_socketpair, vec![(0, Eq, AF_UNIX), bits(1, 0xF, SOCK_STREAM)]),
            (SYS_socketpair, vec![(0, Eq, AF_UNIX), bits(1, 0xF, SOCK_SEQPACKET)]),
        ],
        #[cfg(target_arch = "x86_64")]
        opening(SYS_open, 1),
        #[cfg(target_arch = "x86_64")]
        any_use(ALLOWED_OLD),
    ];
    compile(&rows, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}

/// Keeps a program in its process group, tied to its worker, and from signalling others.
pub fn for_run(forks: bool) -> Result<BpfProgram> {
    let to_others = || (0, Ne, OWN_PID as c_int);
    let mut rows = vec![
        any_use(&[SYS_setpgid]),
        one_of(SYS_prctl, 0, &[PR_SET_PDEATHSIG]),
        vec![
            (SYS_kill, vec![to_others(), (0, Ne, 0)]),
            (SYS_tkill, vec![to_others()]),
            (SYS_tgkill, vec![to_others()]),
        ],
    ];
    if !forks {
        rows.push(vec![(SYS_clone, vec![bits(0, CLONE_THREAD, 0)])]);
        #[cfg(target_arch = "x86_64")]
        rows.push(any_use(&[SYS_fork, SYS_vfork]));
    }
    compile(&rows, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

/// Landlock cannot confine `chmod`, and build tools stop if it fails. So it reports success and
/// does nothing; the judge makes a finished build executable itself.
pub fn for_builds() -> Result<BpfProgram> {
    let calls = [
        SYS_fchmod,
        SYS_fchmodat,
        #[cfg(target_arch = "x86_64")]
        SYS_chmod,
    ];
    compile(&[any_use(&calls)], SeccompAction::Errno(0), SeccompAction::Allow)
}
