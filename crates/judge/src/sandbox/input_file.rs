//! The file that programs get as standard input: not a pipe, because they open `/dev/stdin` by
//! name, seek in it and map it.

use std::fs::{File, Permissions};
use std::io::{self, Seek};
use std::os::unix::fs::{FileExt, PermissionsExt};

use super::kernel;

/// It serves one run after another, since new pages cost several times as much as filling old ones.
pub struct InputFile(File);

impl InputFile {
    pub fn holding(bytes: &[u8]) -> io::Result<Self> {
        let file = Self(kernel::memory_file()?);
        // A program could otherwise open it again to write.
        file.0.set_permissions(Permissions::from_mode(0o400))?;
        file.fill(bytes)?;
        Ok(file)
    }

    pub fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        self.0.set_len(bytes.len() as u64)?;
        self.0.write_all_at(bytes, 0)
    }

    pub fn reader(&self) -> io::Result<File> {
        let mut reader = kernel::reopen(&self.0)?;
        reader.rewind()?;
        Ok(reader)
    }
}
