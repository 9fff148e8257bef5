//! What a program is using, and what it used.
//!
//! Live figures come from `/proc`. Without it they are all zero: then the kernel's limits stop
//! the program, and the final figures still decide the verdict.

use std::fs;
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Pid;
use walkdir::WalkDir;

use super::channel::End;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_kib: u64,
    pub threads: u64,
}

fn children(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The usage of the program `pid`; with `whole_group`, of all processes in its group.
pub fn sample(pid: Pid, whole_group: bool) -> Usage {
    let is_process = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes()[0].is_ascii_digit())
    };
    let processes = match whole_group {
        true => children("/proc").filter(is_process).collect(),
        false => vec![PathBuf::from(format!("/proc/{}", pid.as_raw_pid()))],
    };
    let mut total = Usage::default();
    for usage in processes.iter().filter_map(|process| member_usage(process, pid)) {
        total.cpu += usage.cpu;
        total.memory_kib += usage.memory_kib;
        total.threads += usage.threads;
    }
    total
}

/// A program chooses its own name, which these files hold, so they need not be UTF-8.
fn read_lossy(path: PathBuf) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

fn member_usage(process: &Path, group: Pid) -> Option<Usage> {
    let stat = read_lossy(process.join("stat"))?;
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    if field(5)? != group.as_raw_pid() as u64 {
        return None;
    }
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    // The first thread shows no memory once it has ended, but the others do.
    let memory_kib = children(process.join("task")).find_map(|thread| resident_kib(&thread));
    Some(Usage { cpu, memory_kib: memory_kib.unwrap_or(0), threads: field(20)? })
}

/// Page tables count too: reading fresh pages grows them while nothing becomes resident.
fn resident_kib(thread: &Path) -> Option<u64> {
    let status = read_lossy(thread.join("status"))?;
    let kib = |key: &str| status.split_once(key)?.1.split_whitespace().next()?.parse::<u64>().ok();
    Some(kib("\nVmRSS:")? + kib("\nVmPTE:")?)
}

/// How long the program's first thread has waited for a core.
pub fn time_in_queue(pid: Pid) -> Duration {
    let stat = read_lossy(format!("/proc/{}/schedstat", pid.as_raw_pid()).into());
    Duration::from_nanos(stat.and_then(|stat| stat.split(' ').nth(1)?.parse().ok()).unwrap_or(0))
}

/// The bytes under `folder`, with a block for each entry.
pub fn disk_usage(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| entry.path().symlink_metadata().ok())
        .map(|m| m.blocks().max(8) * 512)
        .sum()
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
    Ok(Some((
        end,
        Usage { cpu: time(usage.ru_utime) + time(usage.ru_stime), memory_kib, threads: 0 },
    )))
}
