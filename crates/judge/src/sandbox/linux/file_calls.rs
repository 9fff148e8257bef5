//! Answers a supervised program's calls that take a path.
//!
//! Landlock checks what is opened or changed, but not what is only asked about, and an answer's
//! size tells `YES` from `NO`. So the worker looks such things up itself.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use rustix::fs::{AtFlags, CWD, OFlags, RenameFlags, StatxFlags, readlinkat, statat, statx};
use rustix::io::Errno;

use super::listener::{Call, Response};
use super::paths::{Place, TEMPORARY, View, tidied};
use super::private_files::PrivateFiles;
use crate::sandbox::Refusal;

/// Runtimes look around here unasked, and do without what they cannot read.
const SYSTEM_PLACES: [&str; 7] = ["/proc", "/sys", "/etc", "/dev", "/usr", "/run", "/var/run"];

const KEPT_PATHS: usize = 8;

/// A path in a call: the folder that it starts from, and the argument that points at it.
#[derive(Clone, Copy)]
struct At(i32, usize);

enum Action {
    Open {
        flags: i32,
        mode: u32,
    },
    /// The result goes where the argument `to` points. Only `statx` has a mask.
    Stat {
        flags: i32,
        mask: Option<u32>,
        to: usize,
    },
    /// The argument after `to` is the room there.
    ReadLink {
        to: usize,
    },
    Access,
    MakeFolder,
    Enter,
    Remove {
        flags: i32,
    },
    Rename {
        to: At,
        flags: u32,
    },
    SetAttributes,
}

pub struct FileCall(At, Action);

impl FileCall {
    pub fn of(call: &Call) -> Option<Self> {
        use Action::*;
        let int = |argument: usize| call.arguments[argument] as i32;
        let at = At(int(0), 1);
        Some(match call.number {
            libc::SYS_openat => Self(at, Open { flags: int(2), mode: int(3) as u32 }),
            libc::SYS_newfstatat => Self(at, Stat { flags: int(3), mask: None, to: 2 }),
            libc::SYS_statx => Self(at, Stat { flags: int(2), mask: Some(int(3) as u32), to: 4 }),
            libc::SYS_readlinkat => Self(at, ReadLink { to: 2 }),
            libc::SYS_faccessat | libc::SYS_faccessat2 => Self(at, Access),
            libc::SYS_mkdirat => Self(at, MakeFolder),
            libc::SYS_unlinkat => Self(at, Remove { flags: int(2) }),
            libc::SYS_renameat => Self(at, Rename { to: At(int(2), 3), flags: 0 }),
            libc::SYS_renameat2 => Self(at, Rename { to: At(int(2), 3), flags: int(4) as u32 }),
            libc::SYS_fchmodat | libc::SYS_utimensat => Self(at, SetAttributes),
            libc::SYS_chdir => Self(At(AT_FDCWD, 0), Enter),
            _ => Self(At(AT_FDCWD, 0), old_form(call)?),
        })
    }
}

#[cfg(target_arch = "x86_64")]
fn old_form(call: &Call) -> Option<Action> {
    use Action::*;
    let int = |argument: usize| call.arguments[argument] as i32;
    let creating = libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC;
    Some(match call.number {
        libc::SYS_open => Open { flags: int(1), mode: int(2) as u32 },
        libc::SYS_creat => Open { flags: creating, mode: int(1) as u32 },
        libc::SYS_stat => Stat { flags: 0, mask: None, to: 1 },
        libc::SYS_lstat => Stat { flags: AT_SYMLINK_NOFOLLOW, mask: None, to: 1 },
        libc::SYS_readlink => ReadLink { to: 1 },
        libc::SYS_access => Access,
        libc::SYS_mkdir => MakeFolder,
        libc::SYS_rmdir => Remove { flags: libc::AT_REMOVEDIR },
        libc::SYS_unlink => Remove { flags: 0 },
        libc::SYS_rename => Rename { to: At(AT_FDCWD, 1), flags: 0 },
        libc::SYS_chmod => SetAttributes,
        _ => return None,
    })
}

#[cfg(not(target_arch = "x86_64"))]
fn old_form(_: &Call) -> Option<Action> {
    None
}

pub struct FileServer<'a> {
    pub view: View<'a>,
    pub private: PrivateFiles,
    /// The files that it opened to read, if those are wanted.
    pub opened: Option<BTreeSet<String>>,
    pub refused: Option<Refusal>,
    /// See [`SeenCalls`](crate::sandbox::job::SeenCalls).
    pub missed: Vec<String>,
    pub written: Vec<String>,
    /// Then nothing can change a path between the worker's look at it and the kernel's.
    pub is_one_thread: bool,
}

const DONE: Response = Response::Value(0);

impl<'a> FileServer<'a> {
    pub fn new(view: View<'a>, opened: Option<BTreeSet<String>>, is_one_thread: bool) -> Self {
        let (private, refused, missed, written) = Default::default();
        Self { view, private, opened, refused, missed, written, is_one_thread }
    }

    /// Outside the private folder, a call goes on only if it `is_allowed` by its arguments.
    pub fn answer(
        &mut self,
        call: &Call,
        FileCall(At(start, argument), action): FileCall,
        is_allowed: bool,
    ) -> io::Result<Response> {
        let path = call.path(argument)?;
        let is_empty = path.as_os_str().is_empty();
        // Each standard stream is asked about in this way, so it is worth a short cut.
        if is_empty && is_allowed && self.is_one_thread {
            return Ok(Response::Proceed);
        }
        let place = self.view.locate(call.thread, start, &path)?;
        match (action, place) {
            (Action::Stat { flags, .. }, _) if is_empty && flags & AT_EMPTY_PATH == 0 => {
                Err(Errno::NOENT.into())
            }
            (Action::Stat { flags, mask, to }, place) => {
                let follows = is_empty || flags & AT_SYMLINK_NOFOLLOW == 0;
                self.stat(call, place, follows, mask, to)
            }
            (Action::ReadLink { to }, place) => self.read_link(call, place, to),
            (Action::Enter, Place::Private(real))
                if path.starts_with(TEMPORARY) && !path.starts_with(self.view.private)
                    || path.is_relative() && self.view.working_folder.is_some() =>
            {
                // With the slash, anything but a folder is an error.
                fs::metadata(real.join(""))?;
                self.view.working_folder = Some(real);
                Ok(DONE)
            }
            (Action::Enter, _) => {
                self.view.working_folder = None;
                Ok(Response::Proceed)
            }
            (action, Place::Private(real)) => {
                let answer = self.in_private(call, &action, &real);
                let is_missing =
                    answer.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::NotFound);
                match action {
                    Action::Open { flags, .. } if changes(flags) => keep(&mut self.written, &path),
                    Action::Open { .. } if is_missing => keep(&mut self.missed, &path),
                    _ => {}
                }
                if is_missing && path.is_absolute() && !path.starts_with(self.view.private) {
                    self.note_refusal(&action, &path);
                }
                answer
            }
            (Action::Open { flags, .. }, Place::OwnFigures(real)) if !changes(flags) => {
                Ok(Response::File(File::open(real)?.into(), flags & libc::O_CLOEXEC != 0))
            }
            (Action::SetAttributes, Place::OwnLink(_)) => Ok(DONE),
            (action, place) => {
                if let Place::Outside(path) = place {
                    self.note_outside(&action, &path);
                }
                if is_allowed { Ok(Response::Proceed) } else { Err(Errno::ACCESS.into()) }
            }
        }
    }

    fn stat(
        &self,
        call: &Call,
        place: Place,
        follows: bool,
        mask: Option<u32>,
        to: usize,
    ) -> io::Result<Response> {
        let (handle, path, flags) = match place {
            Place::Outside(path) => {
                (Some(self.view.describable(&path, follows)?), PathBuf::new(), AtFlags::EMPTY_PATH)
            }
            Place::Private(path) | Place::OwnLink(path) | Place::OwnFigures(path) => {
                (None, path, if follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW })
            }
        };
        let start = handle.as_ref().map_or(CWD, std::os::fd::AsFd::as_fd);
        match mask.map(StatxFlags::from_bits_retain) {
            Some(mask) => call.store(to, &statx(start, &path, flags, mask)?)?,
            None => call.store(to, &statat(start, &path, flags)?)?,
        }
        Ok(DONE)
    }

    fn read_link(&self, call: &Call, place: Place, to: usize) -> io::Result<Response> {
        let target = match place {
            Place::Outside(path) if path == Path::new("/proc/self") => {
                call.thread.to_string().into_bytes()
            }
            Place::Outside(path) => {
                // Most paths are no links, and that much is no secret.
                fs::read_link(&path)?;
                readlinkat(self.view.describable(&path, false)?, "", Vec::new())?.into_bytes()
            }
            Place::Private(path) | Place::OwnLink(path) | Place::OwnFigures(path) => {
                readlinkat(CWD, path, Vec::new())?.into_bytes()
            }
        };
        let length = target.len().min(call.arguments[to + 1] as u32 as usize);
        call.store(to, &target[..length])?;
        Ok(Response::Value(length as i64))
    }

    fn in_private(&mut self, call: &Call, action: &Action, path: &Path) -> io::Result<Response> {
        let is_root = path == self.view.private;
        match *action {
            Action::Open { flags, mode } => {
                let file = self.private.open(path, OFlags::from_bits_retain(flags as u32), mode)?;
                return Ok(Response::File(file, flags & libc::O_CLOEXEC != 0));
            }
            Action::MakeFolder => DirBuilder::new().mode(0o700).create(path)?,
            Action::Remove { .. } | Action::Rename { .. } if is_root => {
                return Err(Errno::BUSY.into());
            }
            Action::Remove { flags } => {
                self.private.remove(path, AtFlags::from_bits_retain(flags as u32))?
            }
            Action::Rename { to: At(start, argument), flags } => {
                match self.view.locate(call.thread, start, &call.path(argument)?)? {
                    Place::Private(to) if to != self.view.private => {
                        self.private.rename(path, &to, RenameFlags::from_bits_retain(flags))?
                    }
                    _ => return Err(Errno::XDEV.into()),
                }
            }
            // Every file here stays open to its owner.
            _ => return fs::metadata(path).map(|_| DONE),
        }
        Ok(DONE)
    }

    fn note_outside(&mut self, action: &Action, path: &Path) {
        match (&mut self.opened, action) {
            (Some(opened), &Action::Open { flags, .. })
                if !changes(flags) && !self.view.grants.writes(path) =>
            {
                opened.insert(path.to_string_lossy().into_owned());
            }
            (Some(_), _) => {}
            (None, _) => self.note_refusal(action, path),
        }
    }

    /// Remembers what would have worked in a shell, and fails here.
    fn note_refusal(&mut self, action: &Action, path: &Path) {
        let (grants, tidy) = (self.view.grants, tidied(path));
        let name = || tidy.to_string_lossy().into_owned();
        let is_readable = |path: &Path| grants.reads(path);
        match *action {
            Action::Open { flags, .. } if !changes(flags) => {
                let is_unasked = || {
                    SYSTEM_PLACES.iter().any(|place| tidy.starts_with(place))
                        // Node.js looks for one in each folder above the program.
                        || tidy.ends_with("package.json")
                };
                if is_readable(&tidy) || is_unasked() {
                    return;
                }
                match path.canonicalize() {
                    Ok(real) if is_readable(&real) => {}
                    Ok(_) => self.refused = Some(Refusal::Read(name())),
                    Err(_) => keep(&mut self.missed, path),
                }
            }
            Action::Access => {}
            Action::SetAttributes => self.refused = Some(Refusal::Attributes),
            // Python's libraries keep their caches elsewhere if they cannot make that one.
            Action::MakeFolder if path.exists() || path.ends_with("__pycache__") => {}
            _ if grants.writes(&tidy)
                || tidy.starts_with("/proc")
                || tidy == Path::new("/dev/tty") => {}
            _ if tidy.parent().is_some_and(Path::exists) => {
                self.refused = Some(Refusal::Write(name()))
            }
            _ => {}
        }
    }
}

fn keep(paths: &mut Vec<String>, path: &Path) {
    if paths.len() == KEPT_PATHS {
        paths.remove(0);
    }
    paths.push(path.to_string_lossy().into_owned());
}

/// Whether opening with `flags` may change a file.
fn changes(flags: i32) -> bool {
    flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != 0
}
