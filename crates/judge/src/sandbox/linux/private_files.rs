//! Changes a supervised program's private folder on its behalf.
//!
//! Landlock lets the program itself do nothing there. So the folder holds no links, and every file
//! that loses its name passes through here and can still be counted.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, renameat_with, unlinkat};
use rustix::io::Errno;

use super::own_path;
use crate::sandbox::PRIVATE_MIB;

const MAX_NAMELESS: usize = 512;

#[derive(Default)]
pub struct PrivateFiles {
    /// Files without a name that the program may still have open or mapped.
    nameless: Vec<File>,
}

/// The kernel grants a write lease only on a file that nobody else has open.
fn is_in_use(file: &File) -> bool {
    // SAFETY: the call reads no memory. The lease ends with the file, which is closed next.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK) != 0 }
}

impl PrivateFiles {
    pub fn open(&mut self, path: &Path, flags: OFlags, mode: u32) -> io::Result<OwnedFd> {
        self.check_room()?;
        // A descriptor that only stands for a path cannot be handed over.
        let flags = flags.difference(OFlags::PATH) | OFlags::CLOEXEC;
        let file = rustix::fs::open(path, flags, Mode::from_raw_mode(mode & 0o700 | 0o600))?;
        if flags.contains(OFlags::TMPFILE) {
            self.nameless.push(File::open(own_path(&file))?);
        }
        Ok(file)
    }

    pub fn remove(&mut self, path: &Path, flags: AtFlags) -> io::Result<()> {
        self.unname(path, || unlinkat(CWD, path, flags))
    }

    pub fn rename(&mut self, from: &Path, to: &Path, flags: RenameFlags) -> io::Result<()> {
        self.unname(to, || renameat_with(CWD, from, CWD, to, flags & !RenameFlags::WHITEOUT))
    }

    /// Makes a `change` that may take its name from the file at `path`.
    fn unname(&mut self, path: &Path, change: impl Fn() -> Result<(), Errno>) -> io::Result<()> {
        self.check_room()?;
        let file = if fs::metadata(path).is_ok_and(|file| file.is_file()) {
            Some(File::open(path)?)
        } else {
            None
        };
        change()?;
        self.nameless.extend(file.filter(|file| file.metadata().is_ok_and(|m| m.nlink() == 0)));
        Ok(())
    }

    fn check_room(&mut self) -> io::Result<()> {
        if self.nameless.len() >= MAX_NAMELESS {
            self.nameless.retain(is_in_use);
        }
        if self.nameless.len() < MAX_NAMELESS { Ok(()) } else { Err(Errno::NOSPC.into()) }
    }

    pub fn nameless_bytes(&mut self) -> u64 {
        // One that hit the limit by itself may have ended the program, and still counts.
        let is_full = |file: &File| file.metadata().is_ok_and(|it| it.len() > PRIVATE_MIB << 20);
        self.nameless.retain(|file| is_full(file) || is_in_use(file));
        self.nameless.iter().flat_map(File::metadata).map(|file| file.blocks() * 512).sum()
    }
}
