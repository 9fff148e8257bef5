//! The rules of slips.toml in the words of one language.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use toml::{Table, Value};
use tree_sitter::{Language, Parser, Query, Tree};

use crate::build;

type MakeGrammar = fn() -> Language;
const GRAMMARS: [(&str, MakeGrammar); 4] = [
    ("c", || tree_sitter_c::LANGUAGE.into()),
    ("cpp", || tree_sitter_cpp::LANGUAGE.into()),
    ("java", || tree_sitter_java::LANGUAGE.into()),
    ("python", || tree_sitter_python::LANGUAGE.into()),
];

pub struct Dialect {
    grammar: Language,
    pub(super) row: Row,
    /// The places, then the rules' patterns. One query is much quicker to make than many.
    pub(super) query: Query,
    /// Each with the byte of the query at which it starts.
    pub(super) rules: Vec<(usize, Rule)>,
}

/// languages.toml describes each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Row {
    words: BTreeMap<String, String>,
    places: String,
    pub switches: BTreeMap<String, Switch>,
    pub prelude: String,
    pub ending: String,
    pub entry_class: Option<String>,
    pub loader: Option<String>,
    pub original_beside: Option<String>,
    has_undefined_behaviour: bool,
    most_built_alone: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Switch {
    pub mutant: String,
    pub all: String,
}

/// slips.toml describes each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    pub slip: String,
    find: String,
    pub to: Vec<String>,
    pub swap: BTreeMap<String, Vec<String>>,
    pub claims: bool,
    pub names: bool,
}

impl Dialect {
    /// If `language` can be mutated.
    pub fn of(language: &build::language::Language) -> Option<&'static Self> {
        Self::named(language.contest_form_of.as_ref().unwrap_or(&language.key))
    }

    pub(super) fn named(key: &str) -> Option<&'static Self> {
        static ALL: [OnceLock<Dialect>; GRAMMARS.len()] = [const { OnceLock::new() }; _];
        let number = GRAMMARS.iter().position(|(own, _)| *own == key)?;
        Some(ALL[number].get_or_init(|| Self::new(key, GRAMMARS[number].1())))
    }

    fn new(key: &str, grammar: Language) -> Self {
        const BUILT_IN: &str = "a test reads the built-in rules of each language";
        let rows: Table = toml::from_str(include_str!("languages.toml")).expect(BUILT_IN);
        let row: Row = whole_row(&rows, key).try_into().expect(BUILT_IN);
        let all: BTreeMap<String, Vec<Rule>> =
            toml::from_str(include_str!("slips.toml")).expect(BUILT_IN);
        let (mut patterns, mut rules) = (row.spelled(&row.places).expect(BUILT_IN), Vec::new());
        for rule in all.into_values().flatten() {
            let to = rule.to.iter().map(|text| row.spelled(text)).collect();
            if let Some((find, to)) = row.spelled(&rule.find).zip(to) {
                rules.push((patterns.len(), Rule { to, ..rule }));
                patterns += &format!("{find}\n");
            }
        }
        Self { query: Query::new(&grammar, &patterns).expect(BUILT_IN), grammar, row, rules }
    }

    pub(super) fn parse(&self, source: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar).ok()?;
        parser.parse(source, None)
    }

    /// Whether a mutant may do one thing among others, and another when it is built alone.
    pub fn has_undefined_behaviour(&self) -> bool {
        self.row.has_undefined_behaviour
    }

    /// For a language whose builds are slow.
    pub(super) fn most_built_alone(&self) -> usize {
        self.row.most_built_alone.unwrap_or(usize::MAX)
    }
}

impl Row {
    /// `text` with its `$words` filled in, if the language has them all.
    pub fn spelled(&self, text: &str) -> Option<String> {
        let mut parts = text.split('$');
        let mut whole = parts.next()?.to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|it: char| it.is_ascii_lowercase() || it == '_');
            whole += &match &part[..part.len() - rest.len()] {
                "" => "$".to_owned(),
                word => self.spelled(self.words.get(word)?)?,
            };
            whole += rest;
        }
        Some(whole)
    }
}

fn whole_row(rows: &Table, key: &str) -> Table {
    let mut own = rows[key].as_table().cloned().unwrap_or_default();
    let Some(Value::String(like)) = own.remove("like") else { return own };
    let mut whole = whole_row(rows, &like);
    for (name, value) in own {
        match (whole.get_mut(&name), value) {
            (Some(Value::Table(known)), Value::Table(more)) => known.extend(more),
            (_, value) => drop(whole.insert(name, value)),
        }
    }
    whole
}
