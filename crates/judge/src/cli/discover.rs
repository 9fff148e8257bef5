//! Finds the solutions that the command line names.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use knight_gen::support::files::{Links, metadata, walk};
use knight_gen::support::terminal::shown;

use crate::build::language::Languages;
use crate::build::{BUILD_FOLDERS, SourceTree, is_leftover};
use crate::task::Task;

const MAX_SOLUTIONS: usize = 100_000;

pub struct Discovered {
    pub sources: Vec<SourceTree>,
    /// The other files, each with the reason.
    pub passed_over: Vec<(PathBuf, String)>,
}

pub fn solutions(paths: &[PathBuf], task: &Task, languages: &Languages) -> Result<Discovered> {
    let (mut files, mut passed_over) = (Vec::new(), Vec::new());
    for path in paths {
        let metadata = metadata(path)?;
        if metadata.is_dir() {
            let listing = walk(path, Links::Inside, &BUILD_FOLDERS)?;
            let (sources, others): (Vec<_>, Vec<_>) =
                listing.files.into_iter().partition(|file| languages.of(file).is_some());
            let others = others
                .into_iter()
                .filter(|file| !is_leftover(file))
                .map(|file| (file, "not a known kind of source".to_owned()));
            passed_over.extend(listing.refused.into_iter().chain(others));
            let is_helper = |file: &PathBuf| {
                file.canonicalize().is_ok_and(|real| task.chosen_programs.contains(&real))
            };
            for file in sources {
                match is_helper(&file) {
                    true => passed_over.push((file, "one of the problem's programs".to_owned())),
                    false => files.push(file),
                }
            }
        } else {
            let known = || {
                languages
                    .0
                    .values()
                    .filter(|language| language.contest_form_of.is_none())
                    .filter_map(|language| language.extensions.first().cloned())
                    .collect::<Vec<_>>()
            };
            ensure!(metadata.is_file(), "{} is not a regular file", shown(path));
            ensure!(
                SourceTree::file(path).language(languages).is_some(),
                "{} is neither an executable nor a source file (.{})",
                shown(path),
                known().join(", .")
            );
            files.push(path.clone());
        }
    }
    ensure!(
        !files.is_empty(),
        "found no source files in {}",
        paths.iter().map(|path| shown(path)).collect::<Vec<_>>().join(", ")
    );
    ensure!(files.len() <= MAX_SOLUTIONS, "found more than {MAX_SOLUTIONS} solutions");
    let (mut sources, mut seen) = (task.solutions(&files), HashSet::new());
    sources.retain(|source| seen.insert(source.path.clone()));
    Ok(Discovered { sources, passed_over })
}
