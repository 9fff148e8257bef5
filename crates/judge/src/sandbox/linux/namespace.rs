//! Mounts in place of a supervisor. A process can have only one of those, and WSL may have put its
//! own on every process.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::path::{Path, PathBuf};

use anyhow::Result;
use landlock::AccessFs;
use rustix::fs::{Mode, OFlags};
use rustix::mount::{MountFlags, mount, mount_bind};
use rustix::process::{getgid, getuid};

use super::checked;
use crate::sandbox::PRIVATE_MIB;
use crate::sandbox::channel::WorkerSetup;

/// A folder with more answers than this is covered as a whole, which is quicker.
const MOST_COVERED_SINGLY: usize = 64;
const RULE_PATH_BENEATH: libc::c_int = 1;

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathRule {
    rights: u64,
    file: i32,
}

/// Gives this process, which must have one thread, a view of its own.
pub fn enter(setup: &WorkerSetup) -> Result<()> {
    let (user, group) = (getuid().as_raw(), getgid().as_raw());
    // SAFETY: the call reads no memory, and leaves the descriptors as they are.
    checked(unsafe { libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS) })?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;

    cover(&setup.hidden, &setup.cache)?;
    // A little over the limit, so that the worker can see it passed.
    mount_empty(&setup.private, PRIVATE_MIB + 1)?;
    if !setup.keeps_tmp {
        mount_bind(&setup.private, "/tmp")?;
    }
    Ok(())
}

/// Lets the calling process read its own figures. Allocates nothing.
pub fn grant_own_figures(ruleset: RawFd) -> io::Result<()> {
    for path in super::paths::OWN_FIGURES {
        let file = rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?;
        let rule = PathRule { rights: AccessFs::ReadFile as u64, file: file.as_raw_fd() };
        // SAFETY: `rule` has the layout of this kind of rule, and the kernel only reads it.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &rule, 0)
        })?;
    }
    Ok(())
}

fn mount_empty(folder: &Path, size_mib: u64) -> Result<()> {
    let options = CString::new(format!("size={size_mib}m,nr_inodes=20k,mode=700"))?;
    Ok(mount("tmpfs", folder, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?)
}

fn cover(answers: &[PathBuf], cache: &Path) -> Result<()> {
    let mut folders: BTreeMap<&Path, Vec<&PathBuf>> = BTreeMap::new();
    for answer in answers {
        folders.entry(answer.parent().unwrap_or(answer)).or_default().push(answer);
    }
    // Inner folders first, while they are still in sight.
    for (folder, answers) in folders.into_iter().rev() {
        if answers.len() > MOST_COVERED_SINGLY && !cache.starts_with(folder) {
            mount_empty(folder, 1)?;
        } else {
            for answer in answers {
                mount_bind("/dev/full", answer)?;
            }
        }
    }
    Ok(())
}
