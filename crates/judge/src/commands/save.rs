//! Adds a test to a folder without touching what is there.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use knight_gen::files::write_file;

use crate::problem::Test;

/// Writes `test` as `STEM-001.in` and its answer, under the first free number; returns the input's path.
pub fn save(folder: &Path, stem: &str, answer_extension: &str, test: &Test) -> Result<String> {
    let path =
        |number: u32, extension: &str| folder.join(format!("{stem}-{number:03}.{extension}"));
    let is_free = |&number: &u32| {
        ["in", "ans", "out"].iter().all(|e| path(number, e).symlink_metadata().is_err())
    };
    let number = (1..u32::MAX).find(is_free).context("no name is free")?;
    // The answer first: an input is what makes a test.
    for (extension, bytes) in [(answer_extension, &test.answer), ("in", &test.input)] {
        write_file(&path(number, extension), |file| Ok(file.write_all(bytes)?))?;
    }
    Ok(path(number, "in").to_string_lossy().into_owned())
}
