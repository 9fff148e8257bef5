//! The files that a program may touch.

use std::path::{Path, PathBuf};

/// Programs, libraries and headers. Not all of `/usr`: people work in `/usr/src`.
const SYSTEM: [&str; 18] = [
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
];

#[derive(Clone)]
pub struct Access {
    /// Files and folders to read and execute. Missing ones are passed over.
    pub read: Vec<PathBuf>,
    /// Those to change as well.
    pub write: Vec<PathBuf>,
}

impl Access {
    /// What every program gets.
    pub fn system() -> Self {
        Self { read: SYSTEM.map(PathBuf::from).into(), write: vec!["/dev/null".into()] }
    }

    pub fn reading(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.read.extend(paths.into_iter().map(Into::into));
        self
    }

    pub fn writing(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.write.extend(paths.into_iter().map(Into::into));
        self
    }

    /// One of `secrets`, given as real paths, that lies under a granted folder; and that folder.
    pub fn exposes<'a>(&self, secrets: &'a [PathBuf]) -> Option<(&'a Path, PathBuf)> {
        self.read.iter().filter_map(|path| path.canonicalize().ok()).find_map(|granted| {
            Some((secrets.iter().find(|secret| secret.starts_with(&granted))?.as_path(), granted))
        })
    }
}
