//! The settings files of a package, in both versions of the format.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::yaml::{Constants, Words, scalar};
use crate::engine::assets::Assets;
use crate::engine::spec::BuiltInLimits;
use crate::support::terminal::{printable, seconds};

/// A package names its built-in problem in a keyword that starts with this.
const KEYWORD_PREFIX: &str = "knight-judge-";
const VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07-draft", "2025-09"];
/// The keys of `problem.yaml` that say nothing to the judge.
const OTHER_KEYS: &str =
    "version author credits source_url embargo_until languages grading scoring";
/// The same in its `limits`.
const OTHER_LIMITS: &str = "time_multiplier time_multipliers time_safety_margin time_resolution code \
    compilation_time compilation_memory validation_time validation_memory validation_output";

/// A version of the package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For BAPCtools and current contest systems
    #[value(name = "2025-09")]
    V2025,
    /// For problemtools, Kattis and older DOMjudge
    Legacy,
}

/// The limits that a problem or a user gives.
#[derive(Clone, Copy, Default)]
pub struct StatedLimits {
    /// CPU time for one test.
    pub time: Option<Duration>,
    /// Memory for one test.
    pub memory_mib: Option<u64>,
    /// Output for one test.
    pub output_mib: Option<u64>,
}

/// How the output validator of an interactive or multi-pass problem takes part in a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Protocol {
    /// It runs beside the solution, and each reads the other's output.
    pub is_interactive: bool,
    /// How often the solution may be run.
    pub max_passes: u64,
}

/// `problem.yaml`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    #[serde(skip_serializing_if = "Words::is_absent")]
    problem_format_version: Words,
    #[serde(rename = "type", skip_serializing)]
    kind: Words,
    /// A text, or one for each language.
    name: Value,
    uuid: Value,
    source: Value,
    license: Value,
    rights_owner: Value,
    keywords: Words,
    #[serde(skip_serializing_if = "Words::is_absent")]
    validation: Words,
    /// The output validator's first arguments.
    #[serde(skip_serializing)]
    pub validator_flags: Words,
    limits: Option<LimitsSection>,
    #[serde(skip_serializing)]
    allow_file_writing: Words,
    #[serde(skip_serializing)]
    constants: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LimitsSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<Value>,
    memory: Option<Value>,
    #[serde(skip_serializing)]
    output: Option<Value>,
    #[serde(skip_serializing)]
    validation_passes: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Metadata {
    pub(super) fn of_built_in(
        name: &str,
        assets: &Assets,
        limits: BuiltInLimits,
        format: Format,
    ) -> Self {
        let keyword = format!("{KEYWORD_PREFIX}{name}");
        let memory = LimitsSection { memory: Some(limits.memory_mib.into()), ..Default::default() };
        let common = Self {
            uuid: assets.uuid.into(),
            source: assets.source.into(),
            license: "cc by".into(),
            rights_owner: "The knight-judge authors".into(),
            ..Self::default()
        };
        match format {
            Format::V2025 => Self {
                problem_format_version: Words::text("2025-09"),
                name: assets.titles.iter().copied().collect(),
                keywords: Words::list(&[&keyword]),
                limits: Some(LimitsSection {
                    time_limit: Some(limits.time.as_secs().into()),
                    ..memory
                }),
                ..common
            },
            Format::Legacy => Self {
                name: assets.titles[0].1.into(),
                keywords: Words::text(&keyword),
                validation: Words::text("custom"),
                limits: Some(memory),
                ..common
            },
        }
    }

    /// Refuses what the judge would judge wrongly.
    pub fn check_supported(&self) -> Result<()> {
        for version in self.problem_format_version.to_vec() {
            ensure!(
                VERSIONS.contains(&version.as_str()),
                "the package format {version:?} is not supported"
            );
        }
        for kind in self.kinds() {
            match kind.as_str() {
                "pass-fail" | "default" | "custom" | "interactive" | "multi-pass" => {}
                "score" => bail!("scoring problems are not supported"),
                other => bail!("{} problems are not supported", printable(other)),
            }
        }
        let is_no = |word: &String| ["false", "no", "off"].contains(&&*word.to_lowercase());
        ensure!(
            self.allow_file_writing.to_vec().iter().all(is_no),
            "problems with allow_file_writing are not supported"
        );
        Ok(())
    }

    /// 2025-09 has these words in `type`, and the legacy format in `validation`.
    fn kinds(&self) -> Vec<String> {
        [self.kind.to_vec(), self.validation.to_vec()].concat()
    }

    fn is(&self, kind: &str) -> bool {
        self.kinds().iter().any(|own| own == kind)
    }

    /// `None` for a problem whose output is only checked afterwards.
    pub fn protocol(&self) -> Result<Option<Protocol>> {
        let is_interactive = self.is("interactive");
        if !self.is("multi-pass") {
            return Ok(is_interactive.then_some(Protocol { is_interactive, max_passes: 1 }));
        }
        let stated = self.limits.as_ref().and_then(|limits| limits.validation_passes.as_ref());
        let max_passes = stated.map_or(Some(2), Value::as_u64).filter(|&passes| passes >= 2);
        let max_passes =
            max_passes.context("limits.validation_passes needs a number of 2 or more")?;
        Ok(Some(Protocol { is_interactive, max_passes }))
    }

    /// Keys that the format does not have, which are most likely misspelt.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        let limits = self.limits.iter().flat_map(|limits| limits.others.keys());
        let is_in = |list: &str, key: &str| list.split(' ').any(|known| known == key);
        let keys = self.others.keys().filter(move |key| !is_in(OTHER_KEYS, key));
        keys.chain(limits.filter(move |key| !is_in(OTHER_LIMITS, key)))
    }

    /// The version of the format that it is read as.
    pub fn format(&self) -> Format {
        let versions = self.problem_format_version.to_vec();
        let is_legacy = versions.iter().all(|version| version.starts_with("legacy"));
        if is_legacy { Format::Legacy } else { Format::V2025 }
    }

    /// The names of built-in problems among its keywords.
    pub fn built_in_names(&self) -> Vec<String> {
        let keywords = self.keywords.to_vec();
        keywords
            .iter()
            .filter_map(|word| word.strip_prefix(KEYWORD_PREFIX))
            .map(String::from)
            .collect()
    }

    /// Whether a legacy package asks for its own output validator.
    pub fn wants_custom_validation(&self) -> bool {
        ["custom", "interactive", "multi-pass"].iter().any(|kind| self.is(kind))
    }

    /// The constants that it defines.
    pub fn constants(&self) -> Constants {
        Constants::new(self.constants.iter().flatten())
    }

    /// The limits that it gives.
    pub fn limits(&self) -> Result<StatedLimits> {
        let Some(limits) = &self.limits else { return Ok(StatedLimits::default()) };
        let mib = |key: &str, value: &Option<Value>| {
            let Some(text) = value.as_ref().map(scalar) else { return Ok(None) };
            let mib = text.parse::<u64>().ok().filter(|mib| (1..=1 << 20).contains(mib));
            mib.map(Some).with_context(|| format!("limits.{key} is {text:?}, not a number of MiB"))
        };
        let time = limits.time_limit.as_ref().map(|value| parse_time_limit(&scalar(value)));
        Ok(StatedLimits {
            time: time.transpose().context("limits.time_limit")?,
            memory_mib: mib("memory", &limits.memory)?,
            output_mib: mib("output", &limits.output)?.map(|mib| mib.min(1024)),
        })
    }
}

/// Reads seconds as a settings file has them.
pub fn parse_time_limit(text: &str) -> Result<Duration> {
    seconds(text.trim().trim_matches(['\'', '"']))
        .map_err(|expected| anyhow!("found {text:?}, {expected}"))
}

/// `testdata.yaml`, `test_group.yaml`, or one test's own file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupSettings {
    /// The solution's arguments.
    #[serde(skip_serializing)]
    pub args: Option<Words>,
    /// The output validator's arguments.
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags", skip_serializing)]
    pub(super) input_validator_args: Option<Words>,
}

impl GroupSettings {
    /// With what it leaves out taken from `parent`.
    pub fn inheriting(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            args: self.args.or(parent.args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
        }
    }

    /// By the validator's name. The empty name stands for all.
    pub fn input_validator_arguments(&self) -> BTreeMap<String, Vec<String>> {
        let words = |value: &Value| Words(value.clone()).to_vec();
        match self.input_validator_args.as_ref().map(|words| &words.0) {
            Some(Value::Object(map)) => match (map.get("name"), map.get("flags")) {
                (Some(name), Some(flags)) => [(scalar(name), words(flags))].into(),
                _ => map.iter().map(|(name, arguments)| (name.clone(), words(arguments))).collect(),
            },
            all => all.iter().map(|arguments| (String::new(), words(arguments))).collect(),
        }
    }
}
