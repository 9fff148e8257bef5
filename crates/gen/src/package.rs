//! The files of an ICPC problem package.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::files::write_folder;
use crate::{Generator, Test};

/// A package names its built-in problem in a keyword that starts with this.
pub const KEYWORD_PREFIX: &str = "knight-judge-";
/// The output validator of every package, which compares as the judge does.
pub const OUTPUT_VALIDATOR: &str = include_str!("../assets/compare.cpp");

/// A version of the package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For BAPCtools and current contest systems
    #[value(name = "2025-09")]
    V2025,
    /// For problemtools, Kattis and older DOMjudge
    Legacy,
}

/// What a problem's package holds beside the tests.
pub struct Assets {
    /// The title for each language code, English first.
    pub titles: Vec<(&'static str, &'static str)>,
    /// Where the problem comes from.
    pub source: &'static str,
    /// The problem's lasting identity.
    pub uuid: &'static str,
    /// Statements, validators and solutions, by their paths in the 2025-09 format.
    pub files: Vec<(&'static str, String)>,
}

macro_rules! assets {
    ($problem:literal: $($path:literal,)*) => {
        vec![$((
            $path,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $problem, "/", $path))
                .to_owned(),
        )),*]
    };
}
pub(crate) use assets;

/// The path and contents of each file of a package with `tests`.
pub fn files(
    generator: &dyn Generator,
    tests: &[Test],
    format: Format,
) -> Result<Vec<(String, Vec<u8>)>> {
    let (assets, problem, limits) = (generator.assets(), generator.problem(), generator.limits());
    let Assets { source, uuid, .. } = assets;
    let keyword = format!("{KEYWORD_PREFIX}{}", problem.name());
    let (seconds, memory) = (limits.time.as_secs(), limits.memory_mib);
    let rights = format!(
        "uuid: {uuid}\nsource: {source}\nlicense: permission\nrights_owner: The knight-judge authors\n"
    );

    let mut texts = match format {
        Format::V2025 => {
            let names: String =
                assets.titles.iter().map(|(code, title)| format!("  {code}: {title}\n")).collect();
            let metadata = format!(
                "problem_format_version: 2025-09\nname:\n{names}{rights}keywords: [{keyword}]\n\
                 limits:\n  time_limit: {seconds}\n  memory: {memory}\n"
            );
            vec![
                ("problem.yaml", metadata),
                ("output_validator/compare.cpp", OUTPUT_VALIDATOR.into()),
                // Tells BAPCtools not to expect the validator to forgive other spacing or case.
                (
                    "data/valid_output/test_group.yaml",
                    "output_validator_args: [space_change_sensitive, case_sensitive]\n".into(),
                ),
            ]
        }
        Format::Legacy => {
            let metadata = format!(
                "name: {}\n{rights}keywords: {keyword}\nvalidation: custom\nlimits:\n  memory: {memory}\n",
                assets.titles[0].1
            );
            vec![
                ("problem.yaml", metadata),
                ("domjudge-problem.ini", format!("timelimit = {seconds}\n")),
                ("output_validators/compare/compare.cpp", OUTPUT_VALIDATOR.into()),
            ]
        }
    };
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
    for Test { name, input } in tests {
        let group = if name.ends_with(crate::suite::SAMPLE) { "sample" } else { "secret" };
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
