//! The files outside its own folder that a build read, or looked for in vain.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The dates of files come from a clock that lags by up to this much.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// These change by themselves, and no program is made of them.
const VOLATILE: [&str; 2] = ["/proc", "/sys"];
/// Where people keep headers of their own that need no option.
const LOCAL_HEADERS: &str = "/usr/local/include";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BuildInputs {
    pub paths: BTreeSet<String>,
    /// Of their state at the build. Empty if one changed while it ran.
    digest: Vec<u8>,
}

impl BuildInputs {
    /// For a build that began at `started`. What lies in `cache` is in the build's key.
    pub fn new(mut paths: BTreeSet<String>, started: SystemTime, cache: &Path) -> Self {
        paths.retain(|path| {
            let path = Path::new(path);
            !path.starts_with(cache) && !VOLATILE.iter().any(|place| path.starts_with(place))
        });
        let (digest, last_change) = state(&paths);
        Self { digest: if last_change + CLOCK_LAG < started { digest } else { Vec::new() }, paths }
    }

    pub fn are_unchanged(&self) -> bool {
        self.paths.is_empty() || state(&self.paths).0 == self.digest
    }
}

/// A digest of `paths`, and when one of them last changed. No tool can set that date back.
pub fn state(paths: &BTreeSet<impl AsRef<Path>>) -> (Vec<u8>, SystemTime) {
    let (mut hash, mut latest) = (Sha256::new(), Duration::ZERO);
    for path in paths {
        let file = fs::metadata(path).ok().filter(|file| file.is_file());
        let (inode, size, changed) = file.map_or_else(Default::default, |file| {
            (file.ino(), file.size(), Duration::new(file.ctime() as u64, file.ctime_nsec() as u32))
        });
        latest = latest.max(changed);
        for number in [inode, size, changed.as_nanos() as u64] {
            hash.update(number.to_le_bytes());
        }
    }
    (hash.finalize().to_vec(), SystemTime::UNIX_EPOCH + latest)
}

/// For a build that cannot be watched: the files that `texts` name in quotes or angle brackets,
/// and those that these name in turn.
pub fn named_in(texts: impl Iterator<Item = String>) -> BTreeSet<PathBuf> {
    let mut waiting: Vec<_> = texts.map(|text| (PathBuf::from(LOCAL_HEADERS), text)).collect();
    let mut found = BTreeSet::new();
    while let Some((beside, text)) = waiting.pop() {
        for name in text.split(['"', '\'', '<', '>']).filter(|name| !name.contains('\n')) {
            let places = [beside.join(name), Path::new(LOCAL_HEADERS).join(name)];
            for file in places.iter().filter(|file| file.is_file()).flat_map(fs::canonicalize) {
                if found.insert(file.clone())
                    && let Ok(text) = knight_gen::support::files::read_text(&file, 1)
                {
                    waiting.push((file.with_file_name(""), text));
                }
            }
        }
    }
    found
}
