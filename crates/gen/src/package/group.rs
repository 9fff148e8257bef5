//! The settings of a group of tests, or of one test.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::yaml::{Words, scalar};

/// Keys of the format, or of BAPCtools, that play no part in judging.
const UNUSED_KEYS: [&str; 8] = [
    "answer_validator_args",
    "description",
    "full_feedback",
    "hint",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validation_score",
    "static_validator_args",
];

/// `testdata.yaml`, `test_group.yaml`, or one test's own file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupSettings {
    /// The solution's arguments.
    #[serde(skip_serializing)]
    pub args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    pub(super) output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags", skip_serializing)]
    pub(super) input_validator_args: Option<Words>,
    /// How the legacy format scores the group.
    #[serde(flatten, skip_serializing)]
    pub grading: Grading,
    /// How 2025-09 does. This is not inherited.
    #[serde(flatten, skip_serializing)]
    pub(super) aggregation: Aggregation,
    /// Where the drafts of 2025-09 had that.
    #[serde(skip_serializing)]
    pub(super) scoring: Option<Aggregation>,
    #[serde(flatten, skip_serializing)]
    pub(super) others: BTreeMap<String, IgnoredAny>,
}

/// The keys that steer a legacy grader. Old packages have some of them in `problem.yaml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Grading {
    /// `break` or `continue`.
    pub on_reject: Option<Words>,
    /// `default` or `custom`.
    pub grading: Option<Words>,
    /// The grader's arguments.
    pub grader_flags: Option<Words>,
    /// The score of an accepted test.
    pub accept_score: Option<Words>,
    /// The score of any other.
    pub reject_score: Option<Words>,
    /// The least and the most that the group can score.
    pub range: Option<Words>,
}

/// The keys that score a group in 2025-09.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Aggregation {
    /// A number, or `unbounded`.
    #[serde(alias = "score")]
    pub max_score: Option<Words>,
    /// `pass-fail`, `sum` or `min`.
    #[serde(alias = "aggregation")]
    pub score_aggregation: Option<Words>,
    /// The groups that a solution must pass first.
    pub require_pass: Option<Words>,
}

impl Grading {
    /// Whether it has any of the keys.
    pub fn is_used(&self) -> bool {
        let Self { on_reject, grading, grader_flags, accept_score, reject_score, range } = self;
        [on_reject, grading, grader_flags, accept_score, reject_score, range]
            .iter()
            .any(|key| key.is_some())
    }

    fn inheriting(self, parent: Self) -> Self {
        Self {
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range.or(parent.range),
        }
    }
}

impl GroupSettings {
    /// With what it leaves out taken from `parent`.
    pub fn inheriting(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            args: self.args.or(parent.args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
            grading: self.grading.inheriting(parent.grading),
            ..self
        }
    }

    /// Its own keys that the format does not have.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        self.others.keys().filter(|key| !UNUSED_KEYS.contains(&key.as_str()))
    }

    /// Its own keys for scoring in 2025-09.
    pub fn aggregation(&self) -> &Aggregation {
        self.scoring.as_ref().unwrap_or(&self.aggregation)
    }

    /// By the validator's name. The empty name stands for all.
    pub fn input_validator_arguments(&self) -> BTreeMap<String, Vec<String>> {
        by_name(self.input_validator_args.as_ref())
    }

    /// The one output validator to use, if it names one, and the arguments.
    pub fn output_validator(&self) -> (Option<String>, Vec<String>) {
        let (name, arguments) =
            by_name(self.output_validator_args.as_ref()).pop_first().unwrap_or_default();
        (Some(name).filter(|name| !name.is_empty()), arguments)
    }
}

fn by_name(arguments: Option<&Words>) -> BTreeMap<String, Vec<String>> {
    let words = |value: &Value| Words(value.clone()).to_vec();
    match arguments.map(|words| &words.0) {
        Some(Value::Object(map)) if map.contains_key("flags") || map.contains_key("name") => [(
            map.get("name").map(scalar).unwrap_or_default(),
            map.get("flags").map(words).unwrap_or_default(),
        )]
        .into(),
        Some(Value::Object(map)) => {
            map.iter().map(|(name, arguments)| (name.clone(), words(arguments))).collect()
        }
        all => all.iter().map(|arguments| (String::new(), words(arguments))).collect(),
    }
}
