//! The YAML files of a package, in both versions of the format.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use knight_gen::files::read_text;
use knight_gen::terminal::{printable, seconds, shown};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Overrides;

const VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07-draft", "2025-09"];
/// The keys of `problem.yaml` that are no field of [`Metadata`], and those of its `limits`.
const OTHER_KEYS: &str = "name uuid version author credits source source_url license rights_owner \
    embargo_until languages grading scoring time_limit time_multiplier time_multipliers \
    time_safety_margin time_resolution memory output code compilation_time compilation_memory \
    validation_time validation_memory validation_output validation_passes";

/// Reads a YAML file. A missing or empty one gives the defaults.
pub fn read<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &[(String, String)],
) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text =
        constants.iter().fold(read_text(path, 1)?, |text, (name, value)| text.replace(name, value));
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str(&text);
    let first_line = |error: serde_saphyr::Error| {
        printable(error.to_string().lines().next().unwrap_or_default())
    };
    Ok(parsed
        .map_err(|error| anyhow::anyhow!("{}: {}", shown(path), first_line(error)))?
        .unwrap_or_default())
}

fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The legacy format writes a list as one string, and 2025-09 as a sequence.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(str::to_owned).collect(),
    }
}

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    pub validator_flags: Value,
    pub keywords: Value,
    limits: Option<BTreeMap<String, Value>>,
    allow_file_writing: bool,
    constants: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Metadata {
    /// Refuses what the judge would judge wrongly.
    pub fn check_supported(&self) -> Result<()> {
        for version in words(&self.problem_format_version) {
            ensure!(
                VERSIONS.contains(&version.as_str()),
                "the package format {version:?} is not supported"
            );
        }
        for kind in [words(&self.kind), words(&self.validation)].concat() {
            match kind.as_str() {
                "pass-fail" | "default" | "custom" => {}
                "score" => bail!("scoring problems are not supported"),
                other => bail!("{} problems are not supported", printable(other)),
            }
        }
        ensure!(!self.allow_file_writing, "problems with allow_file_writing are not supported");
        Ok(())
    }

    /// Keys that the format does not have, which are most likely misspelt.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        let limits = self.limits.iter().flat_map(BTreeMap::keys);
        self.others
            .keys()
            .chain(limits)
            .filter(|key| !OTHER_KEYS.split(' ').any(|known| known == *key))
    }

    pub fn is_legacy(&self) -> bool {
        words(&self.problem_format_version).iter().all(|version| version.starts_with("legacy"))
    }

    pub fn wants_custom_validation(&self) -> bool {
        words(&self.validation).iter().any(|word| word == "custom")
    }

    pub fn constants(&self) -> Vec<(String, String)> {
        self.constants
            .iter()
            .flatten()
            .map(|(name, value)| (format!("{{{{{name}}}}}"), scalar(value)))
            .collect()
    }

    pub fn limits(&self) -> Result<Overrides> {
        let limit =
            |key: &str| self.limits.as_ref()?.get(key).filter(|value| !value.is_null()).map(scalar);
        let mib = |key: &str| {
            let parse = |text: String| {
                let mib = text.parse().ok().filter(|mib| (1..=1 << 20).contains(mib));
                mib.with_context(|| format!("limits.{key} is {text:?}, not a number of MiB"))
            };
            limit(key).map(parse).transpose()
        };
        let time = limit("time_limit")
            .map(|text| time_limit(&text).context("limits.time_limit"))
            .transpose()?;
        Ok(Overrides {
            time,
            memory_mib: mib("memory")?,
            output_mib: mib("output")?.map(|mib: u64| mib.min(1024)),
        })
    }
}

pub fn time_limit(text: &str) -> Result<Duration> {
    seconds(text.trim().trim_matches(['\'', '"']))
        .map_err(|expected| anyhow::anyhow!("found {text:?}, {expected}"))
}

/// `testdata.yaml`, `test_group.yaml`, or one test's own file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Group {
    pub args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
}

impl Group {
    pub fn inheriting(self, parent: &Self) -> Self {
        Self {
            args: self.args.or_else(|| parent.args.clone()),
            output_validator_args: self
                .output_validator_args
                .or_else(|| parent.output_validator_args.clone()),
            input_validator_args: self
                .input_validator_args
                .or_else(|| parent.input_validator_args.clone()),
        }
    }

    pub fn input_validator_arguments(&self) -> BTreeMap<String, Vec<String>> {
        match &self.input_validator_args {
            Some(Value::Object(map)) => match (map.get("name"), map.get("flags")) {
                (Some(name), Some(flags)) => [(scalar(name), words(flags))].into(),
                _ => map.iter().map(|(name, arguments)| (name.clone(), words(arguments))).collect(),
            },
            all => all.iter().map(|arguments| (String::new(), words(arguments))).collect(),
        }
    }
}
