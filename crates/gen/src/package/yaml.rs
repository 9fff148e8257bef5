//! YAML as the package format uses it.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::FlowSeq;

use crate::support::files::read_text;
use crate::support::terminal::{printable, shown};

/// The values that stand for `{{name}}` in a package's programs and settings.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub(super) Vec<(String, String)>);

impl Constants {
    /// `text` with each constant in its place.
    pub fn fill(&self, text: String) -> String {
        self.0
            .iter()
            .fold(text, |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }
}

/// Reads a YAML file. A missing or empty one gives the defaults.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path, constants: &Constants) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    match serde_saphyr::from_str::<Option<T>>(&constants.fill(read_text(path, 1)?)) {
        Ok(parsed) => Ok(parsed.unwrap_or_default()),
        Err(error) => {
            let first_line = printable(error.to_string().lines().next().unwrap_or_default());
            Err(anyhow!("{}: {first_line}", shown(path)))
        }
    }
}

pub(super) fn to_yaml(settings: &impl Serialize) -> Result<String> {
    Ok(serde_saphyr::to_string(settings)?)
}

pub(super) fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list, which the legacy format writes as one string and 2025-09 as a sequence.
#[derive(Clone, Default, Deserialize)]
pub struct Words(pub(super) Value);

impl Words {
    pub(super) fn list(words: &[&str]) -> Self {
        Self(words.into())
    }

    pub(super) fn text(text: &str) -> Self {
        Self(text.into())
    }

    pub(super) fn is_absent(&self) -> bool {
        self.0.is_null()
    }

    /// The words, however they were written.
    pub fn to_vec(&self) -> Vec<String> {
        match &self.0 {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).split_whitespace().map(str::to_owned).collect(),
        }
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Array(items) => FlowSeq(items).serialize(serializer),
            other => other.serialize(serializer),
        }
    }
}
