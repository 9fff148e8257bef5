//! The `limits` of `problem.yaml`.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Format;
use super::yaml::scalar;
use crate::support::terminal::seconds;

/// What a contest system promises to compilers and validators. The judge has its own figures.
const GUARANTEES: [&str; 5] = [
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
];
const KEYS: [&str; 7] = [
    "output",
    "code",
    "validation_passes",
    "time_multiplier",
    "time_safety_margin",
    "time_multipliers",
    "time_resolution",
];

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

/// How a time limit follows from the times of a package's submissions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The limit is at least this many times the slowest accepted run.
    pub above_accepted: f64,
    /// A submission that is too slow takes at least this many times the limit.
    pub below_too_slow: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// It is an error, and not just a risk, if no limit keeps both margins.
    pub is_binding: bool,
}

/// The section as it is written.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LimitsSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<Value>,
    memory: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl LimitsSection {
    pub(super) fn new(time: Option<Duration>, memory_mib: u64) -> Self {
        let time_limit = time.map(|time| time.as_secs().into());
        Self { time_limit, memory: Some(memory_mib.into()), others: BTreeMap::new() }
    }

    fn other(&self, key: &str) -> Option<&Value> {
        self.others.get(key).filter(|value| !value.is_null())
    }

    pub(super) fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        self.others
            .keys()
            .filter(|key| !KEYS.contains(&key.as_str()) && !GUARANTEES.contains(&key.as_str()))
    }

    /// The keys that it has for compilers and validators.
    pub fn guarantees(&self) -> Vec<&'static str> {
        GUARANTEES.into_iter().filter(|key| self.other(key).is_some()).collect()
    }

    /// The limits on a solution's run.
    pub fn stated(&self) -> Result<StatedLimits> {
        Ok(StatedLimits {
            time: time("time_limit", self.time_limit.as_ref())?,
            memory_mib: whole("memory", self.memory.as_ref(), 1)?,
            output_mib: whole("output", self.other("output"), 1)?.map(|mib| mib.min(1024)),
        })
    }

    /// The most that a solution's files may take.
    pub fn code_kib(&self) -> Result<Option<u64>> {
        whole("code", self.other("code"), 1)
    }

    pub(super) fn passes(&self) -> Result<u64> {
        Ok(whole("validation_passes", self.other("validation_passes"), 2)?.unwrap_or(2))
    }

    /// Packages between the two formats have the keys of either.
    pub fn timing(&self, format: Format) -> Result<Timing> {
        let factor = |key: &str, legacy_key: &str, default: f64| {
            let current = self.other("time_multipliers").and_then(|all| all.get(key));
            let Some(text) = current.or(self.other(legacy_key)).map(scalar) else {
                return Ok(default);
            };
            let factor = text.parse().ok().filter(|factor| (1.0..=1000.0).contains(factor));
            factor.with_context(|| {
                format!("limits has the multiplier {text:?}, not a number from 1 to 1000")
            })
        };
        let (above, below) = if format == Format::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        Ok(Timing {
            above_accepted: factor("ac_to_time_limit", "time_multiplier", above)?,
            below_too_slow: factor("time_limit_to_tle", "time_safety_margin", below)?,
            resolution: time("time_resolution", self.other("time_resolution"))?
                .unwrap_or(Duration::from_secs(1)),
            is_binding: format != Format::Legacy,
        })
    }
}

fn whole(key: &str, value: Option<&Value>, least: u64) -> Result<Option<u64>> {
    const MOST: u64 = 1 << 20;
    let Some(text) = value.map(scalar) else { return Ok(None) };
    let number = text.parse::<u64>().ok().filter(|number| (least..=MOST).contains(number));
    number.map(Some).with_context(|| {
        format!("limits.{key} is {text:?}, not a whole number from {least} to {MOST}")
    })
}

fn time(key: &str, value: Option<&Value>) -> Result<Option<Duration>> {
    value
        .map(|value| parse_time_limit(&scalar(value)))
        .transpose()
        .with_context(|| format!("limits.{key}"))
}

/// Reads seconds as a settings file has them.
pub fn parse_time_limit(text: &str) -> Result<Duration> {
    seconds(text.trim().trim_matches(['\'', '"']))
        .map_err(|expected| anyhow!("found {text:?}, {expected}"))
}
