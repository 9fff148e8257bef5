//! Unix systems other than Linux, which can judge only with `--no-sandbox`.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use anyhow::{Result, bail};
use rustix::process::Pid;

use super::{Access, Job};

pub fn protections() -> Result<String> {
    bail!("containment needs Linux")
}

pub fn ruleset(_: &Access) -> Result<OwnedFd> {
    bail!("containment needs Linux")
}

pub fn output_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn input_file(input: &[u8]) -> io::Result<File> {
    let file = tempfile::tempfile()?;
    file.write_all_at(input, 0)?;
    Ok(file)
}

pub enum Jail {}

impl Jail {
    pub fn enter() -> Result<Self> {
        bail!("containment needs Linux")
    }

    pub fn launch(&self, _: &Job, _: [BorrowedFd; 3], _: BorrowedFd) -> io::Result<Pid> {
        match *self {}
    }
}
