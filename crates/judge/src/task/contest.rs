//! Finds the problems in a contest's folder.

use std::path::{Path, PathBuf};

use knight_gen::support::files::{is_archive, is_hidden};
use walkdir::WalkDir;

use super::{icpc, other_layouts, polygon};

/// A contest may keep its problems in a folder such as `problems`, or in one for each day or round.
const MAX_DEPTH: usize = 4;

pub fn is_problem(folder: &Path) -> bool {
    folder.is_dir()
        && (icpc::is_package(folder)
            || polygon::is_package(folder)
            || other_layouts::of(folder).is_some())
}

/// The problems within `folder`, and the archives there, which may be problems too.
pub fn problems_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut entries =
        WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        let is_hidden = is_hidden(entry.path());
        let is_found = !is_hidden
            && (is_archive(entry.path())
                || !entry.file_type().is_file() && is_problem(entry.path()));
        if (is_hidden || is_found) && entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
        if is_found {
            found.push(entry.into_path());
        }
    }
    found
}
