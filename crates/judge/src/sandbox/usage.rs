//! What a program is using, and what it used.
//!
//! Live figures come from `/proc`. Without it they are all zero: then the kernel's limits stop
//! the program, and the final figures still decide the verdict.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Pid;
use walkdir::WalkDir;

use super::End;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_kib: u64,
    /// The most that its shared mappings can hold in pages that it let go or unmapped.
    pub unmapped_kib: u64,
    /// How much of its memory is in shared mappings.
    pub shared_kib: u64,
    pub threads: u64,
    /// One of its threads is running, or waits only for a core or the disk.
    pub is_awake: bool,
}

fn children(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Which other processes a program can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    None,
    /// Those that its first thread has started.
    Children,
    Group,
}

/// The `/proc` folders of the program `pid` and its family.
fn processes(pid: Pid, family: Family) -> Vec<PathBuf> {
    let group = pid.as_raw_pid().to_string();
    let others = match family {
        Family::None => Some(String::new()),
        // Not every kernel has this file.
        Family::Children => read_lossy(format!("/proc/{group}/task/{group}/children").into()),
        Family::Group => None,
    };
    if let Some(others) = others {
        return others
            .split_whitespace()
            .chain([&*group])
            .map(|one| Path::new("/proc").join(one))
            .collect();
    }
    let is_member = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes()[0].is_ascii_digit())
            && stat_fields(path).is_some_and(|stat| stat.split(' ').nth(2) == Some(&group))
    };
    children("/proc").filter(is_member).collect()
}

/// If a thread is blocked on a stream and none is awake, how often such threads have been woken.
/// So two equal results show that nothing has come or gone between them.
pub fn blocked_on_streams(pid: Pid, family: Family) -> Option<u64> {
    let mut wakings = None;
    for process in processes(pid, family) {
        for thread in children(process.join("task")) {
            let call = read_lossy(thread.join("syscall")).unwrap_or_default();
            if call.starts_with("running") {
                return None;
            }
            if waits_for_stream(&call, thread.file_name() == process.file_name()) {
                let own =
                    figure(&read_lossy(thread.join("status"))?, "\nvoluntary_ctxt_switches:")?;
                wakings = Some(wakings.unwrap_or(0) + own);
            }
        }
    }
    wakings
}

/// `call` is a call's number and arguments. An event loop waits in its first thread, with no time-out.
#[cfg(target_os = "linux")]
fn waits_for_stream(call: &str, is_first_thread: bool) -> bool {
    let words: Vec<&str> = call.split(' ').collect();
    let waits_for_ever = is_first_thread && words.get(4).is_some_and(|it| it.ends_with("ffffffff"));
    match words[0].parse() {
        Ok(libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev) => true,
        Ok(libc::SYS_epoll_pwait) => waits_for_ever,
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_epoll_wait) => waits_for_ever,
        _ => false,
    }
}

#[cfg(not(target_os = "linux"))]
fn waits_for_stream(_: &str, _: bool) -> bool {
    false
}

pub fn has_closed_output(pid: Pid) -> bool {
    fs::symlink_metadata(format!("/proc/{}/fd/1", pid.as_raw_pid())).is_err()
}

/// The process that `thread` belongs to.
#[cfg(target_os = "linux")]
pub fn process_of(thread: u32) -> Option<u32> {
    figure(&read_lossy(format!("/proc/{thread}/status").into())?, "\nTgid:")?.try_into().ok()
}

/// The usage of the program `pid` and its family. No shared mapping that it made is larger than
/// `shared_kib`.
pub fn sample(pid: Pid, family: Family, shared_kib: u64) -> Usage {
    let mut total = Usage::default();
    for usage in processes(pid, family).iter().filter_map(|one| process_usage(one, shared_kib)) {
        total.cpu += usage.cpu;
        total.memory_kib += usage.memory_kib;
        total.unmapped_kib += usage.unmapped_kib;
        total.shared_kib += usage.shared_kib;
        total.threads += usage.threads;
        total.is_awake |= usage.is_awake;
    }
    total
}

/// A program chooses its own name, which these files hold, so they need not be UTF-8.
fn read_lossy(path: PathBuf) -> Option<String> {
    // They show no size, and would be read in tiny pieces.
    let mut bytes = Vec::with_capacity(4096);
    fs::File::open(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The `stat` file of a process or a thread, from its third field on.
fn stat_fields(task: &Path) -> Option<String> {
    Some(read_lossy(task.join("stat"))?.rsplit_once(") ")?.1.to_owned())
}

fn process_usage(process: &Path, shared_kib: u64) -> Option<Usage> {
    let stat = stat_fields(process)?;
    let fields: Vec<&str> = stat.split(' ').collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    let touched_kib = (field(10)? + field(12)?) * (rustix::param::page_size() as u64 >> 10);

    let threads: Vec<PathBuf> = children(process.join("task")).collect();
    // The first thread shows no memory once it has ended, but the others do.
    let memory = threads.iter().find_map(|thread| memory(thread, shared_kib, touched_kib));
    let is_awake = |stat: &str| stat.starts_with(['R', 'D']);
    Some(Usage {
        cpu,
        threads: field(20)?,
        is_awake: is_awake(&stat)
            || threads.iter().filter_map(|thread| stat_fields(thread)).any(|stat| is_awake(&stat)),
        ..memory.unwrap_or_default()
    })
}

fn figure(text: &str, key: &str) -> Option<u64> {
    text.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}

/// Page tables count too: reading fresh pages grows them while nothing becomes resident.
fn memory(thread: &Path, largest_shared_kib: u64, touched_kib: u64) -> Option<Usage> {
    let status = read_lossy(thread.join("status"))?;
    let (resident, shared_kib) = (figure(&status, "\nVmRSS:")?, figure(&status, "\nRssShmem:")?);
    let mut unmapped_kib = 0;
    if largest_shared_kib > 0 && touched_kib > resident {
        let room = largest_shared_kib.saturating_mul(shared_mappings(thread)?);
        unmapped_kib = room.saturating_sub(shared_kib).min(touched_kib - resident);
    }
    let memory_kib = resident + figure(&status, "\nVmPTE:")?;
    Some(Usage { memory_kib, unmapped_kib, shared_kib, ..Usage::default() })
}

/// All the shared memory of this machine.
pub fn machine_shared_kib() -> Option<u64> {
    figure(&read_lossy("/proc/meminfo".into())?, "\nShmem:")
}

/// How many shared anonymous mappings are alive, in whole or in part.
fn shared_mappings(thread: &Path) -> Option<u64> {
    let maps = read_lossy(thread.join("maps"))?;
    let shared = maps.lines().filter(|line| line.ends_with("/dev/zero (deleted)"));
    let inodes: HashSet<_> = shared.map(|line| line.split_whitespace().nth(4)).collect();
    Some(inodes.len() as u64)
}

/// The bytes under `folder`, with a block for each entry. One that cannot be measured, as when it
/// lies too deep, is larger than any limit.
pub fn disk_usage(folder: &Path) -> u64 {
    const UNKNOWN_BYTES: u64 = 1 << 40;
    let sizes = WalkDir::new(folder).into_iter().map(|entry| {
        match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
            Ok(metadata) => metadata.blocks().max(8) * 512,
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            Err(_) => UNKNOWN_BYTES,
        }
    });
    sizes.fold(0, u64::saturating_add)
}

/// How `pid` ended and what it used, if it has ended.
pub fn reap(pid: Pid) -> io::Result<Option<(End, Usage)>> {
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are valid for writes, and all zeroes is a valid `rusage`.
    let (reaped, usage) = unsafe {
        (
            libc::wait4(pid.as_raw_pid(), &mut status, libc::WNOHANG, usage.as_mut_ptr()),
            usage.assume_init(),
        )
    };
    if reaped <= 0 {
        return if reaped == 0 { Ok(None) } else { Err(io::Error::last_os_error()) };
    }
    let status = ExitStatus::from_raw(status);
    let end = status.signal().map_or(End::Exited(status.code().unwrap_or(0)), End::Signalled);
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let memory_kib = usage.ru_maxrss as u64 / if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok(Some((end, Usage { cpu, memory_kib, ..Usage::default() })))
}
