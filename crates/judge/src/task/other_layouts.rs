//! Folders that hold tests, but would be judged wrongly as plain ones.

use std::path::Path;

use anyhow::{Result, bail};
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::shown;

use super::contest;

/// What a layout is called, the file that marks it, and words of which that file has one.
const LAYOUTS: [(&str, &str, &[&str]); 5] = [
    ("a DMOJ problem", "init.yml", &["test_cases", "archive"]),
    ("a Library Checker problem", "info.toml", &["[[tests]]"]),
    ("a CMS task", "task.yaml", &["n_input", "time_limit"]),
    ("a UOJ problem", "problem.conf", &["n_tests"]),
    ("a Hydro problem", "config.yaml", &["subtasks:", "checker_type:"]),
];

pub fn of(folder: &Path) -> Option<&'static str> {
    let is_marked = |file: &str, words: &[&str]| {
        read_text(&folder.join(file), 1)
            .is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    };
    LAYOUTS.iter().find(|(_, file, words)| is_marked(file, words)).map(|(name, ..)| *name)
}

/// Says what `folder` is and what to do, unless it is a plain folder of tests.
pub fn check_plain(folder: &Path) -> Result<()> {
    if let Some(layout) = of(folder) {
        bail!(
            "{} is {layout}, which the judge does not read: convert it to the ICPC format or, if it \
             needs no checker, copy its tests to a folder of their own",
            shown(folder)
        );
    }
    match contest::problems_in(folder).into_iter().find(|problem| problem.is_dir()) {
        Some(problem) => {
            bail!(
                "{} holds whole problems, as a contest does: name one, such as {}, or give it to `judge verify`",
                shown(folder),
                shown(&problem)
            )
        }
        None => Ok(()),
    }
}
