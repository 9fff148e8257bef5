//! Tells whether programs have used a worker's private folder.

use std::fs::{File, FileTimes};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::SystemTime;

use super::usage;

pub struct PrivateFolder {
    pub path: PathBuf,
    handle: File,
}

impl PrivateFolder {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { handle: File::open(&path)?, path })
    }

    /// Its dates stay at zero until a program uses it.
    pub fn mark_unused(&self) -> io::Result<()> {
        let zero = SystemTime::UNIX_EPOCH;
        self.handle.set_times(FileTimes::new().set_accessed(zero).set_modified(zero))
    }

    pub fn is_used(&self) -> bool {
        !self.handle.metadata().is_ok_and(|folder| folder.mtime() == 0 && folder.atime() == 0)
    }

    pub fn bytes(&self) -> u64 {
        if self.is_used() { usage::disk_usage(&self.path) } else { 0 }
    }
}
