//! The file tree as a supervised program sees it.

use std::ffi::CStr;
use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fstat, openat2};
use rustix::io::Errno;

use super::own_path;
use crate::sandbox::access::Grants;

/// This is the private folder too: `tmpfile` and Java ignore `TMPDIR`.
pub const TEMPORARY: &str = "/tmp";
/// What a program may read of `/proc`. A sanitizer takes its options from `environ`.
pub const OWN_FIGURES: [&CStr; 6] = [
    c"/proc/self/stat",
    c"/proc/self/statm",
    c"/proc/self/status",
    c"/proc/self/maps",
    c"/proc/self/cmdline",
    c"/proc/self/environ",
];
const STREAMS: [(&str, &str); 3] =
    [("/dev/stdin", "0"), ("/dev/stdout", "1"), ("/dev/stderr", "2")];

/// Where a path leads.
pub enum Place {
    /// Into the private folder, under this real path.
    Private(PathBuf),
    /// To a link under `/proc` for one of the program's own open files, its folder or its binary.
    OwnLink(PathBuf),
    /// To a file under `/proc` with the program's own figures.
    OwnFigures(PathBuf),
    /// Anywhere else, under this absolute path.
    Outside(PathBuf),
}

pub struct View<'a> {
    pub grants: &'a Grants,
    /// The private folder's real path.
    pub private: &'a Path,
    /// Whether it stands in for the system's temporary folder.
    pub replaces_tmp: bool,
    /// The working folder, while it is one that the kernel could not find by the program's path.
    pub working_folder: Option<PathBuf>,
}

/// `path` without `.` and `..`, as if it had no links.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(component);
        }
    }
    tidy
}

impl View<'_> {
    /// Where `path` leads for `thread`, from the folder that it has open as `start`.
    pub fn locate(&self, thread: u32, start: i32, path: &Path) -> io::Result<Place> {
        let own = PathBuf::from(format!("/proc/{thread}"));
        let from = || match start {
            libc::AT_FDCWD => own.join("cwd"),
            _ => own.join(format!("fd/{start}")),
        };
        if path.as_os_str().is_empty() {
            return Ok(Place::OwnLink(from()));
        }
        let absolute = match &self.working_folder {
            _ if path.is_absolute() => path.to_owned(),
            Some(folder) if start == libc::AT_FDCWD => folder.join(path),
            _ => fs::read_link(from()).map_err(|_| Errno::BADF)?.join(path),
        };
        let tidy = tidied(&absolute);
        Ok(match (self.in_private(&tidy), in_own_process(&tidy, &own)) {
            (Some(rest), _) => Place::Private(self.private.join(rest)),
            (_, Some(place)) => place,
            _ => Place::Outside(absolute),
        })
    }

    fn in_private<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        if let Ok(rest) = path.strip_prefix(self.private) {
            return Some(rest);
        }
        let rest = path.strip_prefix(TEMPORARY).ok()?;
        // A toolchain or the cache may lie in the real folder.
        let is_real = self.grants.reads(path)
            || (self.grants.leads_through(path) && !rest.as_os_str().is_empty());
        (self.replaces_tmp && !is_real).then_some(rest)
    }

    /// A handle to the file at `path`, if the program may know its size and dates: it is a folder,
    /// a file that the program may read, or a link to one of those.
    ///
    /// The handle is what gets checked, so it does not matter if the path changes meanwhile.
    pub fn describable(&self, path: &Path, follows: bool) -> io::Result<OwnedFd> {
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let flags = if follows { flags } else { flags | OFlags::NOFOLLOW };
        let open = |resolve| openat2(CWD, path, flags, Mode::empty(), resolve);
        let (file, is_direct) = match open(ResolveFlags::NO_SYMLINKS) {
            // The worker may follow other processes' links under /proc; the program may not.
            Err(Errno::LOOP) => (open(ResolveFlags::NO_MAGICLINKS)?, false),
            opened => (opened?, true),
        };
        let real_path =
            || if is_direct { Ok(tidied(path)) } else { fs::read_link(own_path(&file)) };
        match FileType::from_raw_mode(fstat(&file)?.st_mode) {
            FileType::Directory => {}
            _ if self.grants.reads(&real_path()?) => {}
            FileType::Symlink => drop(self.describable(&real_path()?, true)?),
            _ => return Err(Errno::ACCESS.into()),
        }
        Ok(file)
    }
}

fn in_own_process(path: &Path, own: &Path) -> Option<Place> {
    if let Some((_, number)) = STREAMS.iter().find(|(name, _)| path == Path::new(name)) {
        return Some(Place::OwnLink(own.join("fd").join(number)));
    }
    let spellings = [Path::new("/proc/self"), Path::new("/proc/thread-self"), own];
    let rest = match path.starts_with("/dev/fd") {
        true => path.strip_prefix("/dev").ok()?,
        false => spellings.iter().find_map(|process| path.strip_prefix(process).ok())?,
    };
    match rest.to_str()? {
        name if OWN_FIGURES
            .iter()
            .any(|path| path.to_bytes().strip_prefix(b"/proc/self/") == Some(name.as_bytes())) =>
        {
            Some(Place::OwnFigures(own.join(rest)))
        }
        "exe" | "cwd" => Some(Place::OwnLink(own.join(rest))),
        _ => (rest.parent()? == Path::new("fd")).then(|| Place::OwnLink(own.join(rest))),
    }
}
