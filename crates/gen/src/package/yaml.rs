//! YAML as the package format uses it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::FlowSeq;

use crate::support::files::read_text;
use crate::support::terminal::{printable, shown};

/// The values that stand for `{{name}}` in a package's programs and settings.
#[derive(Clone, Debug, Default)]
pub struct Constants(Vec<(String, String)>);

impl Constants {
    /// A constant is one value, or a map of its spellings in which `value` is the usual one.
    pub(super) fn new<'a>(defined: impl Iterator<Item = (&'a String, &'a Words)>) -> Self {
        let mut all = Vec::new();
        for (name, Words(given)) in defined {
            let only = || [("value".to_owned(), given.clone())].into_iter().collect();
            for (spelling, value) in given.as_object().cloned().unwrap_or_else(only) {
                all.push((format!("{name}.{spelling}"), scalar(&value)));
                if spelling == "value" {
                    all.push((name.clone(), scalar(&value)));
                }
            }
        }
        Self(all)
    }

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
    parse_yaml(&constants.fill(read_text(path, 1)?), path)
}

/// Reads `text`, which comes from the file at `path`.
pub(super) fn parse_yaml<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    let options =
        serde_saphyr::options! { strict_booleans: true, leading_zero_numbers_as_strings: true };
    match serde_saphyr::from_str_with_options::<Option<T>>(text, options) {
        Ok(parsed) => Ok(parsed.unwrap_or_default()),
        Err(error) => {
            let error = error.to_string();
            // The library's advice is for programmers.
            let ends = ["\n", ", set DuplicateKeyPolicy", "; use from_"].map(|end| error.find(end));
            let first_line =
                printable(&error[..ends.into_iter().flatten().min().unwrap_or(error.len())]);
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
#[derive(Clone, Default)]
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

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordsVisitor).map(Self)
    }
}

/// Asks for the items of a sequence as text, so that `1.50` stays as it was written.
struct WordsVisitor;

impl<'de> Visitor<'de> for WordsVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("words")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::<String>::deserialize(SeqAccessDeserializer::new(items)).map(Value::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Value, A::Error> {
        let map = BTreeMap::<String, Words>::deserialize(MapAccessDeserializer::new(entries))?;
        Ok(map.into_iter().map(|(name, words)| (name, words.0)).collect())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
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
