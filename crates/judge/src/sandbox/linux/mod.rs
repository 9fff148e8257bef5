//! Containment on Linux: Landlock for files and seccomp for the rest. Neither needs privileges.

mod filters;
mod jail;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, ensure};
pub use jail::Jail;
use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::Access;

/// Names what contains programs here, or says what is missing.
pub fn protections() -> Result<String> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let abi =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    ensure!(abi >= 1, "the kernel has no Landlock");
    Ok(format!("Landlock ABI {abi} for files, seccomp for system calls, no capabilities"))
}

pub fn ruleset(access: &Access) -> Result<OwnedFd> {
    use AccessFs::*;
    // The filter covers what older kernels leave out. No links, pipes or devices may be made.
    let read = AccessFs::from_read(ABI::V3);
    let write = read | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer;
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V3))?
        .create()?
        .add_rules(path_beneath_rules(&access.read, read))?
        .add_rules(path_beneath_rules(&access.write, write))?;
    Option::from(ruleset).context("the kernel has no Landlock")
}

pub fn output_file() -> io::Result<File> {
    Ok(memfd_create(c"stream", MemfdFlags::CLOEXEC)?.into())
}

/// A file and not a pipe, because programs open `/dev/stdin` by name, seek in it and map it.
pub fn input_file(input: &[u8]) -> io::Result<File> {
    let file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    file.write_all_at(input, 0)?;
    fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    Ok(file)
}
