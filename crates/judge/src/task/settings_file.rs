//! `judge.toml`: the choices that stand in a problem's folder. The folder is untrusted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use knight_gen::package::StatedLimits;
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::{seconds, shown};
use serde::{Deserialize, Serialize};

use super::limits::{MAX_MEMORY_MIB, MAX_OUTPUT_MIB};
use super::{Choices, check_inside};
use crate::build::is_header;
use crate::typed_toml;

/// Each key may also be spelt as its option is.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    pub name: Option<String>,
    pub url: Option<String>,
    #[serde(alias = "time-limit")]
    pub time_limit: Option<f64>,
    #[serde(alias = "memory-limit")]
    pub memory_limit: Option<u64>,
    #[serde(alias = "output-limit")]
    pub output_limit: Option<u64>,
    pub exact: Option<bool>,
    pub tolerance: Option<f64>,
    #[serde(alias = "ignore-case")]
    pub ignore_case: Option<bool>,
    pub checker: Option<PathBuf>,
    /// It must not be judged without an interactor.
    pub interactive: Option<bool>,
    pub interactor: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    #[serde(alias = "generator-args")]
    pub generator_args: Option<String>,
    #[serde(alias = "input-file")]
    pub input_file: Option<String>,
    #[serde(alias = "output-file")]
    pub output_file: Option<String>,
}

impl SettingsFile {
    pub const NAME: &str = "judge.toml";

    /// The one in `folder`, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::NAME);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        // An error quotes the line at fault, so no link may lead to a private file.
        check_inside(&path, folder)?;
        Ok(Some(typed_toml::parse(&read_text(&path, 1)?).with_context(|| shown(&path))?))
    }

    pub(super) fn choices(&self, folder: &Path) -> Result<Choices> {
        let time = self.time_limit.map(|time| seconds(&time.to_string())).transpose();
        let mebibytes = |key: &str, value: Option<u64>, most: u32| {
            let fits = value.is_none_or(|value| (1..=most.into()).contains(&value));
            ensure!(fits, "{key}: expected MiB from 1 to {most}");
            Ok(value)
        };
        let limits = StatedLimits {
            time: time.map_err(|expected| anyhow!("time_limit: {expected}"))?,
            memory_mib: mebibytes("memory_limit", self.memory_limit, MAX_MEMORY_MIB)?,
            output_mib: mebibytes("output_limit", self.output_limit, MAX_OUTPUT_MIB)?,
        };
        let tolerance = self.tolerance.map(|value| tolerance(&value.to_string())).transpose();
        let words = self.generator_args.as_deref().map(words).transpose();
        Ok(Choices {
            limits,
            exact: self.exact == Some(true),
            tolerance: tolerance.map_err(|expected| anyhow!("tolerance: {expected}"))?,
            ignore_case: self.ignore_case == Some(true),
            checker: program_in(folder, &self.checker)?,
            interactor: program_in(folder, &self.interactor)?,
            reference: program_in(folder, &self.reference)?,
            generator: program_in(folder, &self.generator)?,
            generator_arguments: words.map_err(|expected| anyhow!("generator_args: {expected}"))?,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
        })
    }
}

pub fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number of 0 or more, such as 1e-6")
}

pub fn words(text: &str) -> Result<Vec<String>, &'static str> {
    shlex::split(text).ok_or("a quote is not closed")
}

fn program_in(folder: &Path, name: &Option<PathBuf>) -> Result<Option<PathBuf>> {
    let Some(name) = name else { return Ok(None) };
    let path = folder.join(name);
    let real = path.canonicalize().with_context(|| format!("cannot read {}", shown(&path)))?;
    ensure!(
        real.starts_with(folder.canonicalize()?),
        "{} lies outside the problem's folder: copy it there, or name it with an option",
        shown(name)
    );
    for beside in std::path::absolute(&path)?.with_file_name("").read_dir()? {
        let beside = beside?.path();
        if is_header(&beside) {
            check_inside(&beside, folder)?;
        }
    }
    Ok(Some(path))
}
