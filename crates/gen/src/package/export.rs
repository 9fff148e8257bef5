//! The files of a built-in problem's package.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::group::GroupSettings;
use super::metadata::{Format, Metadata};
use super::yaml::{Words, to_yaml};
use crate::engine::generator::{Generator, NamedInput};
use crate::support::files::write_folder;

/// The output validator of every package, which compares as the judge does.
pub const OUTPUT_VALIDATOR: &str = include_str!("../../assets/compare.cpp");

/// The path and contents of each file of a package with `tests`.
pub fn files(
    generator: &dyn Generator,
    tests: &[NamedInput],
    format: Format,
) -> Result<Vec<(String, Vec<u8>)>> {
    let (problem, limits) = (generator.problem(), generator.limits());
    let assets =
        generator.assets().with_context(|| format!("{} has no statement", problem.name()))?;
    let metadata = to_yaml(&Metadata::of_built_in(problem.name(), &assets, limits, format))?;
    let mut texts = vec![("problem.yaml", metadata)];
    match format {
        Format::V2025 => {
            // Tells BAPCtools not to expect the validator to forgive other spacing or case.
            let strict = Words::list(&["space_change_sensitive", "case_sensitive"]);
            let group = GroupSettings { output_validator_args: Some(strict), ..Default::default() };
            texts.push(("output_validator/compare.cpp", OUTPUT_VALIDATOR.into()));
            texts.push(("data/valid_output/test_group.yaml", to_yaml(&group)?));
        }
        Format::Legacy => {
            texts
                .push(("domjudge-problem.ini", format!("timelimit = {}\n", limits.time.as_secs())));
            texts.push(("output_validators/compare/compare.cpp", OUTPUT_VALIDATOR.into()));
        }
    }
    texts.extend(assets.files);

    let mut files = Vec::new();
    for (path, text) in texts {
        match (format, path.split_once('/')) {
            (Format::Legacy, Some(("answer_validators", _))) => {}
            (Format::Legacy, Some(("statement", _))) => {
                files.push((format!("problem_{path}"), text.into()))
            }
            _ => files.push((path.to_owned(), text.into())),
        }
    }
    for test @ NamedInput { name, input } in tests {
        let group = if test.is_sample() { "sample" } else { "secret" };
        files.push((format!("data/{group}/{name}.in"), input.clone().into()));
        files.push((format!("data/{group}/{name}.ans"), problem.answer(input.as_bytes())?));
    }
    Ok(files)
}

/// Writes `files` as a new folder, whole or not at all.
pub fn write(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    write_folder(folder, |draft| {
        files.iter().try_for_each(|(path, bytes)| {
            let path = draft.join(path);
            fs::create_dir_all(path.parent().unwrap_or(draft))?;
            Ok(fs::write(path, bytes)?)
        })
    })
}
