//! Which system calls a program may make. A refused call returns an error, and the program is
//! judged on what it does next.

use libc::*;

use super::filters::{Condition, Row, any_use, bits, one_of};
use crate::sandbox::Refusal;

/// Stands for the program's own id in a row. Above any real id.
pub const OWN_PID: u32 = 0x7654_3210;

#[rustfmt::skip]
const FREE: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_sendfile, SYS_splice, SYS_tee, SYS_vmsplice, SYS_copy_file_range,
    SYS_fadvise64, SYS_readahead, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_getdents64, SYS_umask,
    SYS_fstat, SYS_statfs, SYS_fstatfs, SYS_getcwd,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_madvise,
    SYS_membarrier, SYS_mlock, SYS_mlock2, SYS_mlockall, SYS_munlock, SYS_munlockall,
    // Threads, and this process.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4,
    SYS_waitid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget,
    SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getcpu, SYS_getrandom,
    // Signals to itself, time and waiting.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_clock_gettime, SYS_clock_getres,
    SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_signalfd4, SYS_eventfd2,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    // Connected pairs of sockets: no other kind can be made.
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_getsockname, SYS_getsockopt, SYS_shutdown,
    // For starting a program, which can only lose rights by them.
    SYS_seccomp, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Landlock decides which files can be opened, made or removed.
#[rustfmt::skip]
const BY_PATH: &[c_long] = &[
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_mkdirat,
    SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_chdir, SYS_fchdir,
];

/// Older forms of calls, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod old {
    use libc::*;
    pub const FREE: &[c_long] = &[
        SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
        SYS_eventfd, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl,
    ];
    pub const BY_PATH: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
        SYS_creat,
    ];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const SET_LIMIT: &[c_long] = &[SYS_setrlimit];
    pub const LINK: &[c_long] = &[SYS_link, SYS_symlink, SYS_mknod];
    pub const ATTRIBUTES: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
}

#[cfg(not(target_arch = "x86_64"))]
mod old {
    pub use {
        NONE as ATTRIBUTES, NONE as BY_PATH, NONE as CHMOD, NONE as FORK, NONE as FREE,
        NONE as LINK, NONE as OPEN, NONE as SET_LIMIT,
    };
    pub const NONE: &[libc::c_long] = &[];
}

/// What runtimes try unasked, and do without. A failure is not put down to these.
#[rustfmt::skip]
const OPTIONAL: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_pkey_alloc, SYS_get_mempolicy, SYS_mbind,
    SYS_set_mempolicy, SYS_prctl, SYS_ioctl, SYS_fcntl, SYS_fallocate, SYS_mmap, SYS_setsockopt,
    SYS_sched_getattr, SYS_pidfd_open, SYS_getpeername,
];
pub const EXTENDED_ATTRIBUTES: &[c_long] =
    &[SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr];
/// Libraries probe for calls that are newer than this one.
const NEWEST_KNOWN: c_long = SYS_epoll_pwait2;

const CORE_LIMIT: c_int = RLIMIT_CORE as c_int;
const SVE_GET_VECTOR_LENGTH: c_int = 51;
const SVE_SET_VECTOR_LENGTH: c_int = 50;
const NEW_NAMESPACE_OR_PARENT: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_PARENT;

/// The calls that need no word from the worker.
pub fn free() -> Vec<Row> {
    let terminal_questions = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let descriptor_commands =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    let own_settings = [PR_SET_NAME, PR_GET_NAME, SVE_GET_VECTOR_LENGTH, SVE_SET_VECTOR_LENGTH];
    let not_core = |argument| Condition::IsNot(argument, CORE_LIMIT as u32);
    let mut rows = [
        any_use(FREE),
        any_use(old::FREE),
        one_of(SYS_ioctl, 1, &terminal_questions.map(|request| request as c_int)),
        // Not F_SETOWN, which sends signals, or F_SETPIPE_SZ, which hides memory.
        one_of(SYS_fcntl, 1, &descriptor_commands),
        one_of(SYS_prctl, 0, &own_settings),
        one_of(SYS_sched_setaffinity, 0, &[0]),
    ]
    .concat();
    rows.extend([
        (SYS_prctl, vec![bits(0, !0, PR_SET_PDEATHSIG), bits(1, !0, SIGKILL)]),
        (SYS_prlimit64, vec![bits(0, !0, 0), not_core(1)]),
        (SYS_prlimit64, vec![bits(0, !0, 0), Condition::IsWhole(2, 0)]),
        (SYS_mmap, vec![bits(3, MAP_SHARED | MAP_HUGETLB, 0)]),
        // A pair of datagram sockets could send to any address.
        (SYS_socketpair, vec![bits(0, !0, AF_UNIX), bits(1, 0xF, SOCK_STREAM)]),
        (SYS_socketpair, vec![bits(0, !0, AF_UNIX), bits(1, 0xF, SOCK_SEQPACKET)]),
    ]);
    rows.extend(old::SET_LIMIT.iter().map(|&call| (call, vec![not_core(0)])));
    rows
}

/// The ways to open a file that Landlock checks. Under `O_PATH`, or with an access mode that
/// neither reads nor writes, it would let a program open an answer and ask for its size. And its
/// first versions let `O_TRUNC` empty a file that is opened only to read.
fn opening(call: c_long, flags: u8) -> Vec<Row> {
    let mode = O_ACCMODE | O_PATH;
    [
        bits(flags, mode | O_TRUNC, O_RDONLY),
        bits(flags, mode, O_WRONLY),
        bits(flags, mode, O_RDWR),
        bits(flags, O_PATH | O_DIRECTORY, O_PATH | O_DIRECTORY),
    ]
    .map(|condition| (call, vec![condition]))
    .into()
}

fn locking() -> Vec<Row> {
    [any_use(&[SYS_flock]), one_of(SYS_fcntl, 1, &[F_SETLK, F_SETLKW])].concat()
}

/// The calls that are allowed too, but that a supervising worker sees first.
pub fn watched() -> Vec<Row> {
    [
        any_use(BY_PATH),
        any_use(old::BY_PATH),
        opening(SYS_openat, 2),
        old::OPEN.iter().flat_map(|&call| opening(call, 1)).collect(),
        any_use(&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_setpgid]),
        any_use(old::FORK),
        locking(),
        vec![
            (SYS_clone, vec![bits(0, NEW_NAMESPACE_OR_PARENT, 0)]),
            (SYS_mmap, vec![bits(3, MAP_HUGETLB, 0)]),
        ],
    ]
    .concat()
}

/// Those of the watched calls that only the worker may make. Without them a program stays in its
/// process group, and cannot signal others.
pub fn taken_back(forks: bool) -> Vec<Row> {
    let to_others = || Condition::IsNot(0, OWN_PID);
    let mut rows = vec![
        (SYS_setpgid, vec![]),
        (SYS_kill, vec![to_others(), Condition::IsNot(0, 0)]),
        (SYS_tkill, vec![to_others()]),
        (SYS_tgkill, vec![to_others()]),
    ];
    if !forks {
        rows.push((SYS_clone, vec![bits(0, CLONE_THREAD, 0)]));
        rows.extend(any_use(old::FORK));
    }
    rows
}

/// The calls that set a file's mode or dates by its path.
pub fn setting_attributes() -> Vec<Row> {
    [any_use(&[SYS_fchmodat, SYS_utimensat]), any_use(old::CHMOD)].concat()
}

/// The calls that report success and do nothing. Landlock cannot confine `chmod`, and build tools
/// stop if it fails; the judge makes a finished build executable itself. A lower limit on core
/// dumps would let them through to a pipe. A lone process needs no locks, and could signal with them.
/// Mono stops if it cannot set the priority of its threads, and Node.js if it cannot set a terminal's modes.
pub fn feigned(forks: bool) -> Vec<Row> {
    let core = |argument| bits(argument, !0, CORE_LIMIT);
    let mut rows = vec![(SYS_prlimit64, vec![bits(0, !0, 0), core(1), Condition::IsWhole(3, 0)])];
    rows.extend(old::SET_LIMIT.iter().map(|&call| (call, vec![core(0)])));
    rows.extend(any_use(&[SYS_fchmod, SYS_sched_setscheduler]));
    rows.extend(one_of(SYS_ioctl, 1, &[TCSETS, TCSETSW, TCSETSF].map(|request| request as c_int)));
    if forks {
        rows.extend(setting_attributes());
    } else {
        rows.extend(locking());
    }
    rows
}

/// The error for a call that is not allowed. `ENOSYS` makes libraries fall back from `clone3` and
/// the like to older calls; they write zeros in place of `fallocate`, which would fill a disk at once.
pub fn error_for(call: c_long) -> c_int {
    if call == SYS_fallocate || EXTENDED_ATTRIBUTES.contains(&call) { EOPNOTSUPP } else { ENOSYS }
}

/// What a refused call was for, unless it is one that runtimes make unasked.
#[allow(non_upper_case_globals, reason = "these are libc's names")]
pub fn purpose(call: c_long, arguments: &[u64; 6]) -> Option<Refusal> {
    Some(match call {
        SYS_clone => Refusal::Process,
        _ if old::FORK.contains(&call) => Refusal::Process,
        // glibc looks for its name service daemon whenever it is asked who the user is.
        SYS_socket if arguments[0] as c_int == AF_UNIX => return None,
        SYS_socket | SYS_socketpair => Refusal::Network,
        SYS_kill | SYS_tkill | SYS_tgkill | SYS_prlimit64 | SYS_ptrace => Refusal::OtherProcess,
        SYS_shmget | SYS_shmat | SYS_semget | SYS_msgget | SYS_memfd_create => {
            Refusal::SharedMemory
        }
        SYS_linkat | SYS_symlinkat | SYS_mknodat => Refusal::Link,
        _ if old::LINK.contains(&call) => Refusal::Link,
        SYS_fchmodat | SYS_fchown | SYS_fchownat | SYS_utimensat | SYS_truncate => {
            Refusal::Attributes
        }
        _ if old::ATTRIBUTES.contains(&call) || old::CHMOD.contains(&call) => Refusal::Attributes,
        _ if OPTIONAL.contains(&call)
            || EXTENDED_ATTRIBUTES.contains(&call)
            || call > NEWEST_KNOWN =>
        {
            return None;
        }
        _ => Refusal::Call(call),
    })
}
