//! Languages as rows of data: the built-in ones, with the user's changes on top.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::shown;
use serde::Deserialize;
use toml::{Table, Value};

use super::debug::DebugForm;
use super::draws::DrawHooks;
use super::staged::Staged;
use super::warm::WarmForm;
use crate::typed_toml;

pub const EXECUTABLE: &str = "executable";
pub const SCRIPTS: &str = "scripts";
/// The keys that a user's own `flags` or `build` drop: exact flags are exact.
const ADDED_TO_FLAGS: [&str; 4] = ["optional_flags", "extension_flags", "speed", "fallbacks"];
/// Settings from 0.1.0 may define these whole, and then they get none of the built-in keys.
const NOT_IN_FIRST_RELEASE: [&str; 3] = ["csharp", "kotlin", "pypy"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name of its table, such as `cpp`.
    #[serde(skip)]
    pub key: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// What problem packages call it, beside its key.
    pub codes: Vec<String>,
    /// The key of the language that contests run with this one. It supplies the keys left out here.
    pub contest_form_of: Option<String>,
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
    pub extension_flags: BTreeMap<String, Vec<String>>,
    pub warning_flags: Vec<String>,
    pub debug: Option<DebugForm>,
    pub draws: Option<DrawHooks>,
    pub warm: Option<WarmForm>,
    pub speed: Option<ExtraFlags>,
    pub includes: Option<Includes>,
    pub search_path: Option<String>,
    pub declares_encoding: bool,
    pub fallbacks: Vec<Fallback>,
    pub header: Option<Header>,
    pub run: Vec<String>,
    pub forks: bool,
    pub slow: bool,
    pub runtime_mib: u32,
    pub out_of_memory: Vec<String>,
    pub network_error: Option<String>,
    pub trivial: Option<String>,
    /// From the command line.
    #[serde(skip)]
    pub added_flags: Vec<String>,
}

impl Language {
    /// Whether a package means this language by `code`.
    pub fn is_called(&self, code: &str) -> bool {
        self.contest_form_of.is_none()
            && (self.key == code || self.codes.iter().any(|own| own == code))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fallback {
    pub flags: Vec<String>,
    pub without: Vec<String>,
    pub note: String,
    /// If all that are marked so repeat the first error, the others are not tried.
    pub telling: bool,
    /// It is tried only if the errors hold this text, and then whatever the telling ones say.
    pub when: Option<String>,
}

/// Flags that a build can do without, and when they are known to do no harm.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExtraFlags {
    pub flags: Vec<String>,
    /// A source that builds only where the flags are safe.
    pub probe: Option<String>,
    /// Words that keep a source from getting them.
    pub unless: Vec<String>,
}

impl ExtraFlags {
    pub(super) fn suit(&self, staged: &Staged) -> bool {
        !staged.has_any(&self.unless)
    }
}

/// How users name headers.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Includes {
    /// The options whose value is a folder or a header. The first serves for the variables.
    pub options: Vec<String>,
    pub variables: Vec<String>,
    /// The option that stands in for the source's own folder.
    pub beside: String,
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
        for (key, row) in &rows {
            let (key, mut whole) =
                (key.clone(), usual_form(&rows, row).cloned().unwrap_or_default());
            whole.extend(row.clone());
            let mut language: Language = whole.try_into()?;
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
            ensure!(languages.contains_key(key), "--flags: {key:?} is none of {keys}");
            for language in languages.values_mut() {
                if language.key == *key || language.contest_form_of.as_ref() == Some(key) {
                    language.added_flags.extend(flags.iter().cloned());
                }
            }
        }
        Ok(Self(languages))
    }

    /// What contests run `language` with, if that is something else.
    pub fn contest_form_of(&self, language: &Language) -> Option<&Language> {
        self.0.values().find(|form| form.contest_form_of.as_ref() == Some(&language.key))
    }

    /// The language of `path`, and the extension as that language spells it.
    pub fn of(&self, path: &Path) -> Option<(&Language, &str)> {
        let extension = path.extension()?.to_str()?;
        [extension, &extension.to_lowercase()].into_iter().find_map(|extension| {
            self.0.values().filter(|language| language.contest_form_of.is_none()).find_map(
                |language| {
                    Some((
                        language,
                        language.extensions.iter().find(|known| *known == extension)?.as_str(),
                    ))
                },
            )
        })
    }
}

/// The row that `row` is the contest form of.
fn usual_form<'a>(rows: &'a BTreeMap<String, Table>, row: &Table) -> Option<&'a Table> {
    rows.get(row.get("contest_form_of")?.as_str()?)
}

fn apply(rows: &mut BTreeMap<String, Table>, settings: &str) -> Result<()> {
    // Read as languages first, for errors that point into the user's file.
    let typed: BTreeMap<String, Language> = typed_toml::parse(settings)?;
    for (key, mut changes) in toml::from_str::<BTreeMap<String, Table>>(settings)? {
        migrate(&mut changes);
        let is_taken =
            |known: &Value| typed[&key].extensions.iter().any(|new| known.as_str() == Some(new));
        for extensions in
            rows.values_mut().filter_map(|row| row.get_mut("extensions")?.as_array_mut())
        {
            extensions.retain(|known| !is_taken(known));
        }
        // Whoever says how a language is run means it, for a package's submissions too.
        if ["tool", "build", "run"].iter().any(|part| changes.contains_key(*part)) {
            rows.retain(|_, row| row.get("contest_form_of").and_then(Value::as_str) != Some(&key));
        }
        if NOT_IN_FIRST_RELEASE.contains(&key.as_str())
            && ["extensions", "run"].iter().all(|part| changes.contains_key(*part))
        {
            rows.remove(&key);
        }
        let row = rows.entry(key).or_default();
        if changes.contains_key("flags") || changes.contains_key("build") {
            row.retain(|key, _| !ADDED_TO_FLAGS.contains(&key));
        }
        // In settings from 0.1.0 this is how static linking is turned off.
        if changes.contains_key("optional_flags") {
            row.remove("speed");
        }
        if changes.contains_key("build") {
            row.remove("header");
            row.remove("warning_flags");
        }
        if changes.contains_key("build") || changes.contains_key("run") {
            row.remove("debug");
            row.remove("warm");
            row.remove("draws");
        }
        row.extend(changes);
    }
    Ok(())
}

/// Settings from 0.1.0 may repeat its commands for Python, which ran a compiled `program.pyc`.
fn migrate(row: &mut Table) {
    let is_custom = |build: &Value| !build.to_string().contains("{python_build}");
    if row.get("build").is_some_and(is_custom) {
        return;
    }
    if let Some(Value::Array(build)) = row.get_mut("build") {
        build.retain(|word| word.as_str() != Some("{python_start}"));
    }
    if let Some(Value::Array(run)) = row.get_mut("run")
        && run.iter().any(|word| word.as_str() == Some("{dir}/program.pyc"))
    {
        for word in run {
            match word.as_str() {
                Some("{dir}/program.pyc") => *word = "{dir}/{main}".into(),
                Some("-S") => *word = "{run_flags}".into(),
                _ => {}
            }
        }
    }
}
