//! Containment on Linux: Landlock for files and seccomp for the rest. Neither needs privileges.

mod calls;
mod file_calls;
mod filters;
mod jail;
mod listener;
mod namespace;
mod paths;
mod private_files;
mod spawn;
mod supervisor;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
pub use jail::Jail;
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};
use rustix::fs::{MemfdFlags, memfd_create};
pub use supervisor::Supervisor;

use super::Access;

/// The most that a pipe may hold without privileges.
const PIPE_BYTES: usize = 1 << 20;

/// The result of a raw system call.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// A path that leads to the open `file`, even if that has no name.
fn own_path(file: impl AsFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_fd().as_raw_fd()).into()
}

pub fn landlock_abi() -> Result<i64> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let abi =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    ensure!(abi >= 1, "the kernel has no Landlock");
    Ok(abi)
}

/// No links, pipes or devices may be made.
fn write_rights() -> BitFlags<AccessFs> {
    use AccessFs::*;
    AccessFs::from_read(ABI::V3)
        | WriteFile
        | Truncate
        | MakeReg
        | MakeDir
        | RemoveFile
        | RemoveDir
        | Refer
}

pub fn ruleset(access: &Access) -> Result<OwnedFd> {
    // The filter covers what older kernels leave out.
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V3))?
        .create()?
        .add_rules(path_beneath_rules(&access.read, AccessFs::from_read(ABI::V3)))?
        .add_rules(path_beneath_rules(&access.write, write_rights()))?;
    Option::from(ruleset).context("the kernel has no Landlock")
}

/// As large as may be, so that a program seldom waits for the judge.
pub fn output_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let pipe = io::pipe()?;
    let _ = rustix::pipe::fcntl_setpipe_size(&pipe.0, PIPE_BYTES);
    Ok(pipe)
}

pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"input", MemfdFlags::CLOEXEC)?.into())
}

/// `file` again, only to read.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(own_path(file))
}
