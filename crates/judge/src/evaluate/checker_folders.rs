//! The folders in which a checker is handed its files. Each serves one test after another, since
//! making and removing files takes longer than many a checker.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

pub struct CheckerFolders {
    scratch: TempDir,
    idle: Mutex<Vec<PathBuf>>,
}

pub(super) struct CheckerFolder<'a> {
    all: &'a CheckerFolders,
    pub path: PathBuf,
    /// Within it, and empty at first.
    pub feedback: PathBuf,
}

impl From<TempDir> for CheckerFolders {
    fn from(scratch: TempDir) -> Self {
        Self { scratch, idle: Mutex::default() }
    }
}

impl CheckerFolders {
    pub(super) fn take(&self) -> io::Result<CheckerFolder<'_>> {
        let idle = self.idle.lock().unwrap().pop();
        let path = idle.map_or_else(|| TempDir::new_in(&self.scratch).map(TempDir::keep), Ok)?;
        let feedback = path.join("feedback/");
        if !feedback.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            if feedback.exists() {
                fs::remove_dir_all(&feedback)?;
            }
            fs::create_dir(&feedback)?;
        }
        Ok(CheckerFolder { all: self, path, feedback })
    }
}

impl CheckerFolder<'_> {
    /// Holds it and the others.
    pub fn scratch(&self) -> &Path {
        self.all.scratch.path()
    }
}

impl Drop for CheckerFolder<'_> {
    fn drop(&mut self) {
        self.all.idle.lock().unwrap().push(std::mem::take(&mut self.path));
    }
}

/// Emptying the file first would make ext4 write it to the disk at once.
pub(super) fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}
