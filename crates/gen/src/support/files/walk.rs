//! Lists the regular files under a folder, in natural order.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::support::terminal::shown;

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 3 * super::MAX_TESTS;

/// Where links may lead.
#[derive(Clone, Copy)]
pub enum Links {
    /// Anywhere: the folder is the user's own.
    Anywhere,
    /// Only to places under the folder, which came from someone else.
    Inside,
}

/// What a folder holds, but for hidden files and `__MACOSX`.
#[derive(Default)]
pub struct Listing {
    /// The regular files.
    pub files: Vec<PathBuf>,
    /// Entries that cannot be used, each with the reason.
    pub refused: Vec<(PathBuf, String)>,
}

impl Listing {
    /// The files, or an error for the first entry that cannot be used.
    pub fn whole(self) -> Result<Vec<PathBuf>> {
        match self.refused.first() {
            Some((path, reason)) => anyhow::bail!("{}: {reason}", shown(path)),
            None => Ok(self.files),
        }
    }
}

/// Lists `root`, without entering the folders whose names are in `skipped`.
pub fn walk(root: &Path, links: Links, skipped: &[&str]) -> Result<Listing> {
    let real_root = root.canonicalize().with_context(|| format!("cannot read {}", shown(root)))?;
    let mut listing = Listing::default();
    let mut entries = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    for count in 0.. {
        let Some(entry) = entries.next() else { break };
        ensure!(count < MAX_ENTRIES, "{} holds more than {MAX_ENTRIES} entries", shown(root));
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.io_error().is_some_and(super::is_out_of_handles) => {
                return Err(std::io::Error::from_raw_os_error(super::EMFILE).into());
            }
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let reason = error.io_error().map_or("a link loop".to_owned(), |e| e.to_string());
                if !is_hidden(path) {
                    listing.refused.push((path.to_owned(), reason));
                }
                continue;
            }
        };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let ignored =
            is_hidden(path) || (is_folder && skipped.iter().any(|name| path.ends_with(name)));
        let escapes = || !path.canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        let refusal = if ignored {
            None
        } else if matches!(links, Links::Inside) && entry.path_is_symlink() && escapes() {
            Some("a link that leads outside the folder".to_owned())
        } else if entry.depth() > MAX_DEPTH {
            Some(format!("more than {MAX_DEPTH} folders deep"))
        } else if is_folder {
            continue;
        } else if entry.file_type().is_file() {
            listing.files.push(path.to_owned());
            None
        } else {
            Some("not a regular file".to_owned())
        };
        listing.refused.extend(refusal.map(|reason| (path.to_owned(), reason)));
        if is_folder {
            entries.skip_current_dir();
        }
    }
    listing.files.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    listing.refused.sort();
    Ok(listing)
}

/// Whether `path` is named as hidden, or is what macOS or Windows leaves in a folder.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| {
        name.as_encoded_bytes().starts_with(b".")
            || ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|known| name == *known)
    })
}
