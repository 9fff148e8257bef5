//! The cache of finished builds, which any number of judges may share.
//!
//! An entry is built in a scratch folder and renamed into place, so none is ever half there. Its
//! seal holds a checksum, and what the build read. Whoever uses an entry holds a shared lock on the seal, and only an
//! unlocked entry is removed.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::inputs::BuildInputs;
use crate::sandbox::disk_usage;

pub const MAX_BYTES: u64 = 1 << 30;
pub const NOT_KEPT: &str = "the cache folder cannot be written, so builds are not kept";
const SEAL: &str = "seal.json";
const FILES: &str = "files";

pub struct Cache {
    pub root: PathBuf,
    /// This judge's own folder. It has a seal too, so that one left by a killed judge is known.
    scratch: TempDir,
    _scratch_lock: File,
    added_bytes: AtomicU64,
    /// Holds everything when the real cache cannot be written.
    stand_in: Option<TempDir>,
}

#[derive(Default, Serialize, Deserialize)]
struct Seal {
    checksum: u32,
    note: Option<String>,
    inputs: BuildInputs,
}

impl Seal {
    fn entry(self, folder: PathBuf, _lock: File) -> Entry {
        Entry { folder, note: self.note, inputs: self.inputs, checksum: self.checksum, _lock }
    }
}

/// A finished build, which stays in place while this value lives.
pub struct Entry {
    pub folder: PathBuf,
    pub note: Option<String>,
    pub inputs: BuildInputs,
    /// Of its files.
    pub checksum: u32,
    _lock: File,
}

/// A build in the making.
pub struct Draft {
    place: TempDir,
    pub inputs: BuildInputs,
}

impl Draft {
    pub fn folder(&self) -> PathBuf {
        self.place.path().join(FILES)
    }
}

/// The name of the entry that depends on `parts`.
pub fn key<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Cache {
    pub fn open() -> Result<Self> {
        let usual = || Self::at(etcetera::choose_base_strategy()?.cache_dir().join("knight-judge"));
        usual().or_else(|_| {
            let stand_in = TempDir::new()
                .context("neither the cache nor a temporary folder can be written")?;
            let mut cache = Self::at(stand_in.path().to_owned())?;
            cache.stand_in = Some(stand_in);
            Ok(cache)
        })
    }

    /// The cache in the folder `root`.
    pub fn at(root: PathBuf) -> Result<Self> {
        for folder in ["builds", "scratch"] {
            DirBuilder::new().recursive(true).mode(0o700).create(root.join(folder))?;
        }
        let root = root.canonicalize()?;
        let scratch = TempDir::new_in(root.join("scratch"))?;
        let lock = tempfile::NamedTempFile::new_in(&scratch)?;
        lock.as_file().lock_shared()?;
        let _scratch_lock = lock.persist(scratch.path().join(SEAL))?;
        let cache =
            Self { root, scratch, _scratch_lock, added_bytes: AtomicU64::new(0), stand_in: None };
        for abandoned in cache.list("scratch").filter(|folder| folder.join(SEAL).exists()) {
            cache.remove(&abandoned);
        }
        Ok(cache)
    }

    /// Whether builds outlast this judge.
    pub fn is_kept(&self) -> bool {
        self.stand_in.is_none()
    }

    fn list(&self, folder: &str) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(self.root.join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    }

    /// A new folder, removed when dropped.
    pub fn temporary(&self) -> io::Result<TempDir> {
        TempDir::new_in(&self.scratch)
    }

    pub fn draft(&self) -> io::Result<Draft> {
        let draft = Draft { place: self.temporary()?, inputs: BuildInputs::default() };
        fs::create_dir(draft.folder())?;
        Ok(draft)
    }

    /// The entry called `key`. One that is damaged or out of date is removed.
    pub fn get(&self, key: &str) -> Option<Entry> {
        let place = self.root.join("builds").join(key);
        let open = || {
            let lock = hold(&place.join(SEAL)).ok()?;
            let seal: Seal = serde_json::from_reader(BufReader::new(&lock)).ok()?;
            let folder = place.join(FILES);
            let is_good = seal.inputs.are_unchanged() && checksum(&folder).ok()? == seal.checksum;
            is_good.then(|| seal.entry(folder, lock))
        };
        let existed = place.exists();
        let entry = open();
        if existed && entry.is_none() {
            self.remove(&place);
        }
        entry
    }

    pub fn put(&self, key: &str, draft: Draft, note: Option<String>) -> Result<Entry> {
        for entry in WalkDir::new(draft.folder()) {
            let entry = entry?;
            if !entry.path_is_symlink() {
                fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700))?;
            }
        }
        let seal = Seal { checksum: checksum(&draft.folder())?, note, inputs: draft.inputs };
        File::create(draft.place.path().join(SEAL))?.write_all(&serde_json::to_vec(&seal)?)?;
        let lock = hold(&draft.place.path().join(SEAL))?;
        let bytes = disk_usage(draft.place.path());

        let (drafted, place) = (draft.place.keep(), self.root.join("builds").join(key));
        // If another judge was first, this one goes on with its own copy.
        let place = if fs::rename(&drafted, &place).is_ok() { place } else { drafted };
        if self.added_bytes.fetch_add(bytes, Ordering::Relaxed) > MAX_BYTES / 8 {
            self.trim(MAX_BYTES);
        }
        Ok(seal.entry(place.join(FILES), lock))
    }

    /// A folder that lasts and may change, as for a compiler with a cache of its own.
    pub fn shared(&self, key: &str) -> Result<Entry> {
        let place = self.root.join("builds").join(key);
        fs::create_dir_all(place.join(FILES))?;
        File::options().create(true).append(true).open(place.join(SEAL))?;
        Ok(Seal::default().entry(place.join(FILES), hold(&place.join(SEAL))?))
    }

    /// Each entry with its size, the most recently used first.
    pub fn entries(&self) -> Vec<(PathBuf, u64)> {
        let mut entries: Vec<_> =
            self.list("builds").map(|place| (place.clone(), disk_usage(&place))).collect();
        entries.sort_by_cached_key(|(place, _)| {
            std::cmp::Reverse(place.join(SEAL).metadata().and_then(|seal| seal.modified()).ok())
        });
        entries
    }

    fn trim(&self, max_bytes: u64) {
        self.added_bytes.store(0, Ordering::Relaxed);
        let mut total = 0;
        for (place, bytes) in self.entries() {
            total = bytes.saturating_add(total);
            if total > max_bytes {
                self.remove(&place);
            }
        }
    }

    /// Removes `place` unless it is in use. A failure only leaves it for the next time.
    fn remove(&self, place: &Path) {
        let seal = File::open(place.join(SEAL));
        if seal.as_ref().map_or(true, |seal| seal.try_lock().is_ok())
            && let Ok(bin) = self.temporary()
        {
            let _ = fs::rename(place, bin.path().join(FILES));
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if self.added_bytes.load(Ordering::Relaxed) > 0 {
            self.trim(MAX_BYTES);
        }
    }
}

/// Locks a seal for use, and marks it as just used.
fn hold(seal: &Path) -> io::Result<File> {
    let file = File::open(seal)?;
    file.lock_shared()?;
    if file.metadata()?.ino() != seal.metadata()?.ino() {
        return Err(io::Error::other("the entry was replaced meanwhile"));
    }
    file.set_modified(SystemTime::now())?;
    Ok(file)
}

fn checksum(folder: &Path) -> Result<u32> {
    let mut sum = crc32fast::Hasher::new();
    for entry in WalkDir::new(folder).sort_by(|a, b| a.file_name().cmp(b.file_name())) {
        let entry = entry?;
        sum.update(entry.path().strip_prefix(folder)?.as_os_str().as_encoded_bytes());
        if entry.file_type().is_file() {
            let file = File::open(entry.path())?;
            sum.update(&(file.metadata()?.mode() & 0o700).to_le_bytes());
            let mut file = BufReader::with_capacity(1 << 17, file);
            while let chunk @ [_, ..] = file.fill_buf()? {
                sum.update(chunk);
                file.consume(file.buffer().len());
            }
        }
    }
    Ok(sum.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store(cache: &Cache, key: &str) -> Entry {
        let draft = cache.draft().unwrap();
        fs::write(draft.folder().join("program"), vec![7; 100_000]).unwrap();
        cache.put(key, draft, Some(key.to_owned())).unwrap()
    }

    #[test]
    fn trimming_removes_the_longest_unused_but_nothing_in_use() {
        let root = TempDir::new().unwrap();
        let cache = Cache::at(root.path().to_owned()).unwrap();
        let in_use = store(&cache, "in-use");
        in_use._lock.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        store(&cache, "old")._lock.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        store(&cache, "new");
        cache.trim(150_000);
        assert_eq!(
            ["in-use", "old", "new"].map(|key| cache.get(key).is_some()),
            [true, false, true]
        );
    }

    #[test]
    fn two_judges_may_store_one_key_and_a_killed_one_is_cleaned_up() {
        let root = TempDir::new().unwrap();
        let abandoned = root.path().join("scratch/killed");
        fs::create_dir_all(&abandoned).unwrap();
        fs::write(abandoned.join(SEAL), "").unwrap();
        let caches = [(); 2].map(|()| Cache::at(root.path().to_owned()).unwrap());
        for entry in caches.each_ref().map(|cache| store(cache, "same")) {
            assert_eq!(fs::read(entry.folder.join("program")).unwrap().len(), 100_000);
        }
        assert!(!abandoned.exists());
        assert_eq!(caches[1].get("same").unwrap().note.as_deref(), Some("same"));
    }
}
