//! Small results that the cache keeps from one judge to the next.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::cache::{self, Cache, Entry};

const FILE: &str = "memo.json";
/// Marks what this process has stored.
static STAMP: LazyLock<u64> = LazyLock::new(rand::random);
/// Another build of the judge may judge differently.
pub static JUDGE: LazyLock<String> = LazyLock::new(|| {
    let file = std::env::current_exe().and_then(fs::metadata);
    format!("{:?}", file.and_then(|file| Ok((file.len(), file.modified()?))).map_err(|_| *STAMP))
});

/// Results by name. It is written when dropped; one that is damaged or cannot be written is only empty.
pub struct Memo<T: Serialize> {
    entry: Entry,
    results: Mutex<HashMap<String, (u64, T)>>,
    has_changed: AtomicBool,
}

/// A stored result.
pub struct Recalled<T> {
    pub result: T,
    /// It comes from an earlier judge.
    pub is_old: bool,
}

impl<T: Serialize + DeserializeOwned + Clone> Memo<T> {
    /// The results that depend on `subject`.
    pub fn open(cache: &Cache, subject: &str) -> Result<Self> {
        let entry = cache.shared(&cache::key([FILE, &JUDGE, subject].map(str::as_bytes)))?;
        let stored = fs::read(entry.folder.join(FILE)).unwrap_or_default();
        let results = Mutex::new(serde_json::from_slice(&stored).unwrap_or_default());
        Ok(Self { entry, results, has_changed: false.into() })
    }

    pub fn get(&self, name: &str) -> Option<Recalled<T>> {
        let (stamp, result) = self.results.lock().unwrap().get(name)?.clone();
        Some(Recalled { result, is_old: stamp != *STAMP })
    }

    pub fn put(&self, name: &str, result: T) {
        self.results.lock().unwrap().insert(name.to_owned(), (*STAMP, result));
        self.has_changed.store(true, Relaxed);
    }
}

impl<T: Serialize> Drop for Memo<T> {
    fn drop(&mut self) {
        let write = || {
            let mut file = NamedTempFile::new_in(&self.entry.folder)?;
            file.write_all(&serde_json::to_vec(&self.results)?)?;
            anyhow::Ok(file.persist(self.entry.folder.join(FILE))?)
        };
        if self.has_changed.load(Relaxed) {
            let _ = write();
        }
    }
}
