//! Files that go into a program's working folder, and the one that comes out.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use walkdir::WalkDir;

/// Copies the files and folders in `from` to the folder `to`.
pub fn copy_contents(from: &Path, to: &Path) -> anyhow::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// Sends a file that a program wrote to `stream`, up to one byte past `limit`.
pub fn send_output(file: &Path, limit: u64, stream: OwnedFd) -> io::Result<()> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(file, flags, Mode::empty())?);
    io::copy(&mut file.take(limit + 1), &mut File::from(stream)).map(drop)
}
