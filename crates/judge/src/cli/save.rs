//! Adds a test to a folder without touching what is there.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use knight_gen::support::files::{Links, find_tests, write_file};
use knight_gen::support::terminal::shown;

use crate::error::refuse;
use crate::evaluate::Evaluation;
use crate::report::{Addition, Saved};
use crate::task::{Test, place_for_new_tests};

/// Refuses a `--save` that cannot work, before any run is lost to it.
pub fn check_folder(folder: Option<&Path>) -> crate::error::Result<()> {
    let Some(folder) = folder else { return Ok(()) };
    if folder.exists() && !folder.is_dir() {
        refuse!("--save needs a folder, and {} is not one", shown(folder));
    }
    if let Some(better) = place_for_new_tests(folder) {
        refuse!("a package does not run tests that lie in {}: {better}", shown(folder));
    }
    Ok(())
}

/// Saves the input that `solution` failed on, if it failed and there is a `folder`.
pub fn save_failure(
    folder: Option<&Path>,
    stem: &str,
    solution: &Path,
    evaluation: &Evaluation,
) -> Saved {
    let mut saved = Saved::default();
    if let (Some(failure), Some(folder)) = (evaluation.failure(), folder) {
        match save(folder, stem, &failure.shown) {
            Ok(input) => saved.tests.push(Addition { input, catches: vec![solution.to_owned()] }),
            Err(error) => saved.errors.push(error.into()),
        }
    }
    saved
}

/// Saves the `chosen` tests, each with the solutions that it catches, until one cannot be saved.
pub fn add_tests(
    folder: &Path,
    stem: &str,
    chosen: crate::error::Result<Vec<(Test, Vec<PathBuf>)>>,
) -> Saved {
    let mut tests = Vec::new();
    let ended = chosen.and_then(|chosen| {
        for (test, catches) in chosen {
            let input = save(folder, stem, &test)?;
            tests.push(Addition { input, catches });
        }
        Ok(())
    });
    Saved { tests, errors: ended.err().into_iter().collect() }
}

/// Writes `test` as `STEM-001.in` and its answer, under the first free number; returns the input's path.
/// The answer gets the extension of those in `folder`.
fn save(folder: &Path, stem: &str, test: &Test) -> Result<PathBuf> {
    let pairs = find_tests(folder, Links::Anywhere).map_or(Vec::new(), |found| found.pairs);
    let answer = pairs.into_iter().find_map(|pair| pair.answer);
    let uses_out = answer.is_some_and(|answer| answer.extension() == Some("out".as_ref()));
    let answer_extension = if uses_out { "out" } else { "ans" };
    let path =
        |number: u32, extension: &str| folder.join(format!("{stem}-{number:03}.{extension}"));
    let is_free = |&number: &u32| {
        ["in", "ans", "out"].iter().all(|e| path(number, e).symlink_metadata().is_err())
    };
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shown(folder)))?;
    let mut free = (1..u32::MAX).filter(is_free);
    let number = loop {
        let number = free.next().context("no name is free")?;
        // Making the answer file claims the number, even against another judge.
        match File::create_new(path(number, answer_extension)) {
            Ok(_) => break number,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error).context(format!("cannot write in {}", shown(folder))),
        }
    };
    // The answer first: an input is what makes a test.
    for (extension, bytes) in [(answer_extension, &test.answer), ("in", &test.input)] {
        if let Err(error) = write_file(&path(number, extension), |file| Ok(file.write_all(bytes)?))
        {
            let _ = std::fs::remove_file(path(number, answer_extension));
            return Err(error);
        }
    }
    Ok(path(number, "in"))
}
