//! Keeps the bytes of a set's tests, in bounded memory.

use std::fs::{File, Metadata};
use std::io::Write;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use knight_gen::support::files::{MAX_TEST_MIB, into_clean, open, read_input};
use knight_gen::support::terminal::shown;

const MAX_HELD_BYTES: u64 = 256 << 10;
const MAX_HELD_BYTES_IN_ALL: u64 = 16 << 20;

/// A test's input or answer.
#[derive(Clone)]
pub enum Stored {
    Held(Vec<u8>),
    InOwnFile {
        path: PathBuf,
        version: Version,
        keeps_bytes: bool,
    },
    /// A part of the store's file.
    Spilled {
        file: Arc<File>,
        start: u64,
        length: u64,
    },
}

/// Tells a file from what it was before.
#[derive(Clone, PartialEq)]
pub struct Version {
    length: u64,
    modified: (i64, i64),
}

impl From<Metadata> for Version {
    fn from(file: Metadata) -> Self {
        Self { length: file.len(), modified: (file.mtime(), file.mtime_nsec()) }
    }
}

pub struct Store {
    folder: PathBuf,
    held_bytes: AtomicU64,
    /// For what is too large to hold and has no file of its own. It has no name.
    spill: Mutex<Option<Arc<File>>>,
}

/// The bytes of a test's file, as programs get them.
pub fn bytes_of(file: &Path, keeps_bytes: bool) -> Result<Vec<u8>> {
    let saved = read_input(file)?;
    Ok(if keeps_bytes { saved } else { into_clean(saved) })
}

impl Store {
    /// It may make a file in `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), held_bytes: 0.into(), spill: None.into() }
    }

    fn takes_room(&self, bytes: u64) -> bool {
        bytes <= MAX_HELD_BYTES && self.held_bytes.fetch_add(bytes, Relaxed) < MAX_HELD_BYTES_IN_ALL
    }

    /// See [`bytes_of`].
    pub fn keep_file(&self, path: &Path, keeps_bytes: bool) -> Result<Stored> {
        match path.metadata() {
            Ok(file) if path != "-" && !self.takes_room(file.len()) => {
                let version = open(path, MAX_TEST_MIB)?.1.into();
                Ok(Stored::InOwnFile { path: path.to_owned(), version, keeps_bytes })
            }
            _ => Ok(Stored::Held(bytes_of(path, keeps_bytes)?)),
        }
    }

    pub fn keep(&self, bytes: Vec<u8>) -> Result<Stored> {
        let length = bytes.len() as u64;
        if length == 0 || self.takes_room(length) {
            return Ok(Stored::Held(bytes));
        }
        let append = || {
            let mut spill = self.spill.lock().unwrap();
            let file = match &*spill {
                Some(file) => file.clone(),
                None => spill.insert(tempfile::tempfile_in(&self.folder)?.into()).clone(),
            };
            let start = file.metadata()?.len();
            (&*file).write_all(&bytes)?;
            anyhow::Ok(Stored::Spilled { file, start, length })
        };
        append().with_context(|| format!("cannot keep a test in {}", shown(&self.folder)))
    }
}

impl Stored {
    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Held(bytes) => bytes.len() as u64,
            Self::InOwnFile { version: Version { length, .. }, .. }
            | Self::Spilled { length, .. } => *length,
        }
    }

    pub(super) fn load(&self) -> Result<Vec<u8>> {
        match self {
            Self::Held(bytes) => Ok(bytes.clone()),
            Self::InOwnFile { path, version, keeps_bytes } => {
                let bytes = bytes_of(path, *keeps_bytes)?;
                let is_same = path.metadata().is_ok_and(|file| Version::from(file) == *version);
                ensure!(is_same, "{} has changed since the judge started", shown(path));
                Ok(bytes)
            }
            Self::Spilled { file, start, length } => {
                let mut bytes = vec![0; *length as usize];
                file.read_exact_at(&mut bytes, *start)?;
                Ok(bytes)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_held_comes_back_whole_and_a_changed_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        let texts: Vec<_> =
            (0..80).map(|number| vec![number; (256 << 10) - number as usize]).collect();
        let kept: Vec<_> = texts.iter().map(|text| store.keep(text.clone()).unwrap()).collect();
        assert!(matches!(
            kept[..],
            [Stored::Held(_), .., Stored::Spilled { .. }, Stored::Spilled { .. }]
        ));
        assert!(kept.iter().zip(&texts).all(|(kept, text)| kept.load().unwrap() == *text));

        let path = folder.path().join("1.in");
        std::fs::write(&path, "1\r\n").unwrap();
        let file = store.keep_file(&path, false).unwrap();
        assert_eq!(file.load().unwrap(), b"1\n");
        std::fs::write(&path, "22\r\n").unwrap();
        assert!(file.load().unwrap_err().to_string().contains("1.in has changed"));
    }
}
