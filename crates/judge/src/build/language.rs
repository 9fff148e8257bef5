//! Languages as rows of data: the built-in ones, with the user's changes on top.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use knight_gen::files::read_text;
use knight_gen::terminal::shown;
use serde::Deserialize;
use toml::{Table, Value};

pub const EXECUTABLE: &str = "executable";
pub const SCRIPTS: &str = "scripts";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name of its table, such as `cpp`.
    #[serde(skip)]
    pub key: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub tool: Option<String>,
    pub install: Option<String>,
    pub locate: Vec<String>,
    pub located: Option<String>,
    pub version: Vec<String>,
    pub reads: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub source: Option<String>,
    pub build: Vec<String>,
    pub flags: Vec<String>,
    pub optional_flags: Vec<String>,
    pub fallbacks: Vec<Fallback>,
    pub header: Option<Header>,
    pub run: Vec<String>,
    pub forks: bool,
    pub slow: bool,
    pub runtime_mib: u32,
    pub out_of_memory: Vec<String>,
    pub trivial: Option<String>,
    /// From the command line. They come last, so that they win.
    #[serde(skip)]
    pub added_flags: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fallback {
    pub flags: Vec<String>,
    pub without: Vec<String>,
    pub note: String,
}

/// A header that is worth precompiling.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    pub name: String,
    pub build: Vec<String>,
}

pub struct Languages(pub BTreeMap<String, Language>);

/// The user's own file. Settings never come from the working folder, where a solution could plant them.
pub fn default_settings() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("knight-judge/languages.toml"))
}

impl Languages {
    pub fn load(settings: Option<&Path>, added_flags: &[(String, Vec<String>)]) -> Result<Self> {
        let mut rows: BTreeMap<String, Table> = toml::from_str(include_str!("languages.toml"))?;
        let own = default_settings().filter(|path| path.exists());
        if let Some(path) = settings.or(own.as_deref()) {
            apply(&mut rows, &read_text(path, 1)?).with_context(|| shown(path))?;
        }
        let mut languages = BTreeMap::new();
        for (key, row) in rows {
            let mut language: Language = row.try_into()?;
            ensure!(!language.run.is_empty(), "the language {key:?} needs a `run` command");
            if language.name.is_empty() {
                language.name = key.clone();
            }
            languages.insert(key.clone(), Language { key, ..language });
        }
        for (key, flags) in added_flags {
            let keys = languages
                .values()
                .filter(|l: &&Language| !l.extensions.is_empty())
                .map(|l| l.key.clone())
                .collect::<Vec<_>>()
                .join(", ");
            let language = languages
                .get_mut(key)
                .with_context(|| format!("--flags: {key:?} is none of {keys}"))?;
            language.added_flags.extend(flags.iter().cloned());
        }
        Ok(Self(languages))
    }

    /// The language of `path`, and the extension as that language spells it.
    pub fn of(&self, path: &Path) -> Option<(&Language, &str)> {
        let extension = path.extension()?.to_str()?;
        [extension, &extension.to_lowercase()].into_iter().find_map(|extension| {
            self.0.values().find_map(|language| {
                Some((
                    language,
                    language.extensions.iter().find(|known| *known == extension)?.as_str(),
                ))
            })
        })
    }
}

fn apply(rows: &mut BTreeMap<String, Table>, settings: &str) -> Result<()> {
    // Read as languages first, for errors that point into the user's file.
    let typed: BTreeMap<String, Language> = toml::from_str(settings)?;
    for (key, changes) in toml::from_str::<BTreeMap<String, Table>>(settings)? {
        let is_taken =
            |known: &Value| typed[&key].extensions.iter().any(|new| known.as_str() == Some(new));
        for extensions in
            rows.values_mut().filter_map(|row| row.get_mut("extensions")?.as_array_mut())
        {
            extensions.retain(|known| !is_taken(known));
        }
        let row = rows.entry(key).or_default();
        if changes.contains_key("flags") || changes.contains_key("build") {
            row.retain(|key, _| !["fallbacks", "optional_flags"].contains(&key));
        }
        if changes.contains_key("build") {
            row.remove("header");
        }
        row.extend(changes);
    }
    Ok(())
}
