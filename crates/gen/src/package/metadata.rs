//! `problem.yaml`, in both versions of the format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::group::{Grading, GroupSettings};
use super::limits::LimitsSection;
use super::yaml::{Constants, Words};
use crate::engine::assets::Assets;
use crate::engine::spec::BuiltInLimits;
use crate::support::terminal::printable;

/// A package names its built-in problem in a keyword that starts with this.
const KEYWORD_PREFIX: &str = "knight-judge-";
const VERSIONS: [&str; 6] =
    ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
/// The keys of `problem.yaml` that say nothing to the judge.
const OTHER_KEYS: [&str; 5] = ["version", "author", "credits", "source_url", "embargo_until"];

/// A version of the package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For BAPCtools and current contest systems
    #[value(name = "2025-09")]
    V2025,
    /// For problemtools, Kattis and older DOMjudge
    Legacy,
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
    languages: Words,
    #[serde(alias = "scoring", skip_serializing)]
    grading: Value,
    #[serde(skip_serializing)]
    constants: Option<BTreeMap<String, Words>>,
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
                limits: Some(LimitsSection::new(Some(limits.time), limits.memory_mib)),
                ..common
            },
            Format::Legacy => Self {
                name: assets.titles[0].1.into(),
                keywords: Words::text(&keyword),
                validation: Words::text("custom"),
                limits: Some(LimitsSection::new(None, limits.memory_mib)),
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
                "pass-fail" | "default" | "custom" | "interactive" | "multi-pass" | "scoring"
                | "score" => {}
                other => bail!("{} problems are not supported", printable(other)),
            }
        }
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
        Ok(Some(Protocol { is_interactive, max_passes: self.limits().passes()? }))
    }

    /// Keys that the format does not have, which are most likely misspelt.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        let keys = self.others.keys().filter(|key| !OTHER_KEYS.contains(&key.as_str()));
        keys.chain(self.limits().unknown_keys())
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

    /// Its `limits`.
    pub fn limits(&self) -> &LimitsSection {
        static NONE: LazyLock<LimitsSection> = LazyLock::new(LimitsSection::default);
        self.limits.as_ref().unwrap_or(&NONE)
    }

    /// Whether solutions get a score.
    pub fn is_scoring(&self) -> bool {
        self.is("scoring")
    }

    /// Whether the output validator of a legacy package must give each accepted test its score.
    pub fn has_scoring_validator(&self) -> bool {
        self.is("score")
    }

    /// Whether the lowest score is the best.
    pub fn minimises(&self) -> bool {
        self.grading.get("objective").is_some_and(|objective| objective == "min")
    }

    /// What the groups of tests inherit from here.
    pub fn group_defaults(&self) -> GroupSettings {
        GroupSettings {
            grading: Grading::deserialize(&self.grading).unwrap_or_default(),
            ..GroupSettings::default()
        }
    }

    /// Whether a solution may change its working folder. The legacy format does not forbid it.
    pub fn allows_file_writing(&self) -> bool {
        let is_yes = |word: &String| ["true", "yes", "on"].contains(&&*word.to_lowercase());
        self.format() == Format::Legacy || self.allow_file_writing.to_vec().iter().any(is_yes)
    }

    /// The codes of the languages that solutions may have. Empty for all.
    pub fn languages(&self) -> Vec<String> {
        self.languages.to_vec().into_iter().filter(|code| code != "all").collect()
    }
}
