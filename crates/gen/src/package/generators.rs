//! BAPCtools' `generators.yaml`, which names the tests and the group settings that a package should have.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::group::GroupSettings;
use super::yaml::{Constants, parse_yaml, read_yaml, scalar};

/// What the file describes. The names of tests are without their numbers.
#[derive(Default)]
pub struct GeneratedData {
    tests: BTreeMap<String, usize>,
    settings: BTreeMap<String, GroupSettings>,
}

/// Any YAML. Unlike in JSON, a key may be a number or null.
#[derive(Deserialize)]
#[serde(untagged)]
enum Node {
    List(Vec<Node>),
    Map(BTreeMap<Key, Node>),
    Scalar(Value),
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(untagged)]
enum Key {
    Text(String),
    Number(Option<i64>),
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        let name = |key| match key {
            Key::Text(text) => text,
            Key::Number(number) => number.map_or(String::new(), |number| number.to_string()),
        };
        match node {
            Node::List(items) => items.into_iter().map(Self::from).collect(),
            Node::Map(entries) => {
                entries.into_iter().map(|(key, node)| (name(key), Self::from(node))).collect()
            }
            Node::Scalar(value) => value,
        }
    }
}

/// Entries of a list get a number before their name, and repeated ones a number after it.
fn unnumbered(name: &str) -> String {
    let parts =
        name.split('/').map(|part| part.trim_matches(|it: char| it.is_ascii_digit() || it == '-'));
    parts.collect::<Vec<_>>().join("/")
}

impl GeneratedData {
    /// Where a package has the file.
    pub const FILE: &str = "generators/generators.yaml";

    /// Reads the file at `path`.
    pub fn read(path: &Path, constants: &Constants) -> Result<Self> {
        let mut data = Self::default();
        if let Some(root) = read_yaml::<Option<Node>>(path, constants)? {
            data.add(&root.into(), "", path)?;
        }
        Ok(data)
    }

    fn add(&mut self, entry: &Value, name: &str, path: &Path) -> Result<()> {
        let makes_input = ["in", "copy", "generate"].iter().any(|key| entry.get(key).is_some());
        if entry.is_string() || makes_input {
            let count = entry["count"].as_u64().map_or(1, |count| count.min(1 << 20) as usize);
            *self.tests.entry(unnumbered(name)).or_default() += count;
        }
        if let Some(settings) = entry.get("test_group.yaml").or(entry.get("testdata.yaml")) {
            self.settings.insert(name.to_owned(), parse_yaml(&scalar(settings), path)?);
        }
        let lists =
            entry["data"].as_array().map_or(std::slice::from_ref(&entry["data"]), Vec::as_slice);
        for (key, inner) in lists.iter().filter_map(Value::as_object).flatten() {
            self.add(
                inner,
                &if name.is_empty() { key.clone() } else { format!("{name}/{key}") },
                path,
            )?;
        }
        Ok(())
    }

    /// Those of the folder `name` under `data`.
    pub fn settings_of(&self, name: &str) -> Option<&GroupSettings> {
        let is_same = |(own, given): (&str, &str)| {
            let (number, rest) = own.split_once('-').unwrap_or((own, ""));
            own == given || rest == given && number.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_numbered_form = |given: &str| {
            name.split('/').count() == given.split('/').count()
                && name.split('/').zip(given.split('/')).all(is_same)
        };
        let numbered =
            || self.settings.iter().find(|(given, _)| is_numbered_form(given)).map(|(_, it)| it);
        self.settings.get(name).or_else(numbered)
    }

    /// How many of its samples and secret tests are not among `present`.
    pub fn count_absent(&self, present: &[&str]) -> usize {
        let mut absent = self.tests.clone();
        absent.retain(|name, _| name.starts_with("sample/") || name.starts_with("secret/"));
        for test in present {
            absent.entry(unnumbered(test)).and_modify(|count| *count = count.saturating_sub(1));
        }
        absent.values().sum()
    }
}
