//! The files that a program may touch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Programs, libraries and headers. Not all of `/usr`: people work in `/usr/src`.
const SYSTEM: [&str; 21] = [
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
    "/gnu/store",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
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
        let write = ["/dev/null", "/dev/zero"];
        Self { read: SYSTEM.map(PathBuf::from).into(), write: write.map(PathBuf::from).into() }
    }

    pub fn reading(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.read.extend(paths.into_iter().map(Into::into));
        self
    }

    pub fn writing(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.write.extend(paths.into_iter().map(Into::into));
        self
    }
}

/// An [`Access`] in the form in which a worker looks paths up: each as given, and as it really is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    readable: BTreeSet<String>,
    writable: BTreeSet<String>,
}

#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux contains programs"))]
impl Grants {
    pub fn of(access: &Access) -> Self {
        let spellings = |paths: &[PathBuf]| -> BTreeSet<String> {
            let both =
                paths.iter().filter_map(|path| Some([path.canonicalize().ok()?, path.clone()]));
            both.flatten().map(|path| path.to_string_lossy().into_owned()).collect()
        };
        let writable = spellings(&access.write);
        Self { readable: &spellings(&access.read) | &writable, writable }
    }

    pub fn to_access(&self) -> Access {
        let paths = |paths: &BTreeSet<String>| paths.iter().map(PathBuf::from).collect();
        Access { read: paths(&self.readable), write: paths(&self.writable) }
    }

    pub fn reads(&self, path: &Path) -> bool {
        covers(&self.readable, path)
    }

    pub fn writes(&self, path: &Path) -> bool {
        covers(&self.writable, path)
    }

    /// Whether something granted lies under `folder`.
    pub fn leads_through(&self, folder: &Path) -> bool {
        let start = format!("{}/", folder.display());
        self.readable.range(start.clone()..).next().is_some_and(|path| path.starts_with(&start))
    }
}

fn covers(granted: &BTreeSet<String>, path: &Path) -> bool {
    path.ancestors().filter_map(Path::to_str).any(|above| granted.contains(above))
}
