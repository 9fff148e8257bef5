//! The folder that marks go to. It knows which files are still as we wrote them, and keeps results.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use knight_gen::support::files::write_file;
use knight_gen::support::terminal::shown;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::build::cache;

pub(super) const OWN: &str = ".judge";
/// A line for each file, added before that is written: its name and digest, in JSON.
const LEDGER: &str = ".judge/written";
const RESULTS: &str = ".judge/results";
/// Our version of a file that the teacher has edited goes here.
const NEWER: &str = "newer";

pub struct OutFolder {
    root: PathBuf,
    earlier: BTreeSet<(String, String)>,
    now: Mutex<Progress>,
    _lock: File,
}

struct Progress {
    ledger: File,
    files: BTreeSet<(String, String)>,
    results: BTreeSet<String>,
    /// Each edited file that we have news for, with the place of those.
    kept: Vec<(PathBuf, PathBuf)>,
}

impl OutFolder {
    pub fn open(root: &Path) -> Result<Self> {
        let open = || {
            fs::create_dir_all(root.join(RESULTS))?;
            let lock = File::create(root.join(OWN).join("lock"))?;
            ensure!(lock.try_lock().is_ok(), "another judge is writing there");
            let mut ledger = File::options().create(true).append(true).open(root.join(LEDGER))?;
            // A killed run may have left half a line.
            ledger.write_all(b"\n")?;
            let lines = fs::read(root.join(LEDGER))?;
            let earlier = lines
                .split(|&byte| byte == b'\n')
                .filter_map(|line| serde_json::from_slice(line).ok());
            let (files, results, kept) = Default::default();
            let now = Mutex::new(Progress { ledger, files, results, kept });
            Ok(Self { root: root.to_owned(), earlier: earlier.collect(), now, _lock: lock })
        };
        open().with_context(|| format!("cannot use {} for the marks", shown(root)))
    }

    /// What was kept under `key`, unless that is damaged or of another shape.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.now.lock().unwrap().results.insert(key.to_owned());
        serde_json::from_slice(&fs::read(self.root.join(RESULTS).join(key)).ok()?).ok()
    }

    pub fn keep(&self, key: &str, result: &impl Serialize) -> Result<()> {
        write_file(&self.root.join(RESULTS).join(key), |file| {
            Ok(serde_json::to_writer(file, result)?)
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Writes the file `name`, unless it holds something that we did not write.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, entry) = (self.path(name), (name.to_owned(), cache::key([bytes])));
        let (is_known, present) = (self.earlier.contains(&entry), self.present(name));
        let is_edited = path.symlink_metadata().is_ok()
            && present.as_ref().is_none_or(|it| *it != entry && !self.earlier.contains(it));
        if is_edited && !is_known {
            let newer = format!("{NEWER}/{name}");
            self.write(&newer, bytes)?;
            let mut now = self.now.lock().unwrap();
            if !name.starts_with(NEWER) {
                now.kept.push((path, self.path(&newer)));
            }
            return Ok(());
        }
        let mut now = self.now.lock().unwrap();
        if !is_known {
            now.ledger.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())?;
        }
        now.files.insert(entry.clone());
        drop(now);
        if is_edited || present == Some(entry) {
            return Ok(());
        }
        write_file(&path, |file| Ok(file.write_all(bytes)?))
    }

    fn present(&self, name: &str) -> Option<(String, String)> {
        let path = self.path(name);
        let bytes = path.is_file().then(|| fs::read(path).ok())??;
        Some((name.to_owned(), cache::key([&bytes[..]])))
    }

    /// Removes our earlier files and results that this run had no use for. Returns each edited file
    /// that lacks our news, with the place of those.
    pub fn finish(self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (files, results, kept) = {
            let mut now = self.now.lock().unwrap();
            (
                std::mem::take(&mut now.files),
                std::mem::take(&mut now.results),
                std::mem::take(&mut now.kept),
            )
        };
        for entry @ (name, _) in self.earlier.difference(&files) {
            let is_inside =
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            if is_inside && self.present(name).as_ref() == Some(entry) {
                fs::remove_file(self.path(name))?;
                let folders =
                    Path::new(name).ancestors().skip(1).filter(|it| !it.as_os_str().is_empty());
                let _ = folders
                    .into_iter()
                    .try_for_each(|folder| fs::remove_dir(self.root.join(folder)));
            }
        }
        for result in fs::read_dir(self.root.join(RESULTS))?.flatten() {
            if !result.file_name().to_str().is_some_and(|key| results.contains(key)) {
                let _ = fs::remove_file(result.path());
            }
        }
        let lines: Vec<_> = files.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        write_file(&self.root.join(LEDGER), |file| {
            Ok(file.write_all(lines.join("\n").as_bytes())?)
        })?;
        Ok(kept)
    }
}
