//! A problem as the extension describes it, and the folder for it. Every field is untrusted text.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use knight_gen::support::files::write_folder;
use serde::Deserialize;

use crate::task::{MAX_MEMORY_MIB, SettingsFile, is_file_name};

const MAX_SAMPLES: usize = 1000;
const MAX_NAME_CHARS: usize = 50;
const MAX_TEXT_CHARS: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds. It is null where the extension could not read it.
    time_limit: Option<f64>,
    /// In what contests call MB, and mean as MiB.
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    #[serde(default)]
    pub batch: Batch,
}

#[derive(Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// The problems of one contest share it.
#[derive(Default, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

pub struct Placed {
    pub folder: PathBuf,
    /// Otherwise it had these very samples already.
    pub is_new: bool,
}

fn file_name(stream: &Option<Stream>) -> Option<String> {
    stream.as_ref().filter(|stream| stream.kind == "file")?.file_name.clone()
}

impl Problem {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let problem: Self = serde_json::from_slice(body).context("it is not a problem")?;
        ensure!(problem.tests.len() <= MAX_SAMPLES, "it has more than {MAX_SAMPLES} samples");
        for name in [&problem.input, &problem.output].into_iter().filter_map(file_name) {
            ensure!(is_file_name(&name), "its input or output file has no plain name");
        }
        Ok(problem)
    }

    pub fn settings(&self) -> SettingsFile {
        let short = |text: &str| text.chars().take(MAX_TEXT_CHARS).collect();
        let memory = self.memory_limit.map(f64::ceil);
        let is_interactive = self.interactive == Some(true);
        SettingsFile {
            name: Some(short(&self.name)),
            url: self.url.as_deref().map(short),
            time_limit: self.time_limit.filter(|ms| (1.0..=1e9).contains(ms)).map(|ms| ms / 1000.0),
            memory_limit: memory
                .filter(|mib| (1.0..=MAX_MEMORY_MIB.into()).contains(mib))
                .map(|mib| mib as u64),
            interactive: is_interactive.then_some(true),
            input_file: file_name(&self.input).filter(|_| !is_interactive),
            output_file: file_name(&self.output).filter(|_| !is_interactive),
            ..SettingsFile::default()
        }
    }

    /// Only letters, digits and hyphens, so that no shell needs it quoted.
    fn folder_name(&self) -> String {
        let words = self
            .name
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let name: String = words
            .collect::<Vec<_>>()
            .join("-")
            .to_lowercase()
            .chars()
            .take(MAX_NAME_CHARS)
            .collect();
        if name.is_empty() { "problem".to_owned() } else { name.trim_end_matches('-').to_owned() }
    }

    fn samples(&self) -> Vec<(String, String)> {
        let file = |text: &str| {
            // Pages indent with no-break spaces.
            let text = text.replace("\r\n", "\n").replace('\u{a0}', " ");
            if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
        };
        let files = (1..).zip(&self.tests).map(|(number, Sample { input, output })| {
            [(format!("{number}.in"), file(input)), (format!("{number}.ans"), file(output))]
        });
        files.flatten().collect()
    }

    /// Makes its folder in `parent`, under a name that is free.
    pub fn write_under(&self, parent: &Path) -> Result<Placed> {
        let (name, samples, settings) = (self.folder_name(), self.samples(), self.settings());
        let is_own = |folder: &Path| {
            let has = |(name, text): &(String, String)| {
                fs::read(folder.join(name)).is_ok_and(|own| own == text.as_bytes())
            };
            let earlier = SettingsFile::read(folder).ok().flatten();
            earlier.is_some_and(|earlier| {
                (&earlier.name, &earlier.url) == (&settings.name, &settings.url)
            }) && samples.iter().all(has)
        };
        let mut folders = (1..u32::MAX).map(|number| {
            parent.join(if number == 1 { name.clone() } else { format!("{name}-{number}") })
        });
        let folder = folders
            .find(|folder| folder.symlink_metadata().is_err() || is_own(folder))
            .context("no name is free")?;
        let is_new = !folder.exists();
        if is_new {
            write_folder(&folder, |draft| {
                for (name, text) in &samples {
                    fs::write(draft.join(name), text)?;
                }
                Ok(fs::write(draft.join(SettingsFile::NAME), toml::to_string(&settings)?)?)
            })?;
        }
        Ok(Placed { folder, is_new })
    }
}
