//! Unix systems other than Linux, which can judge only with `--no-sandbox`.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use anyhow::{Result, bail};
use rustix::process::Pid;

use super::access::{Access, Grants};
use super::channel::{Request, WorkerSetup};
use super::job::SeenCalls;
use super::launch::Launch;

pub fn landlock_abi() -> Result<i64> {
    bail!("containment needs Linux")
}

pub fn ruleset(_: &Access) -> Result<OwnedFd> {
    bail!("containment needs Linux")
}

pub fn output_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    io::pipe()
}

pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn reopen(file: &File) -> io::Result<File> {
    file.try_clone()
}

pub enum Jail {}

impl Jail {
    pub fn enter(_: &WorkerSetup) -> Result<Self> {
        bail!("containment needs Linux")
    }

    pub fn launch(&self, _: &Launch, _: &Grants, _: BorrowedFd) -> Result<Pid> {
        match *self {}
    }

    pub fn supervisor(&self, _: &Request, _: &Path, _: Pid) -> Option<Supervisor> {
        match *self {}
    }
}

pub enum Supervisor {}

impl Supervisor {
    pub fn listener(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn answer_call(&mut self) {
        match *self {}
    }

    pub fn shared_kib(&self) -> u64 {
        match *self {}
    }

    pub fn nameless_bytes(&mut self) -> u64 {
        match *self {}
    }

    pub fn into_seen_calls(self) -> SeenCalls {
        match self {}
    }
}
