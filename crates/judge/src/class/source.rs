//! What one file of a hand-in is, and which other files it needs.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Component, Path};

use knight_gen::support::files::{cleaned, decoded};

use super::copies::tokens;
use super::includes::includes;
use crate::build::language::{Language, Languages};
use crate::build::{included, is_header};

/// A word of a file's name or folder that shows it to be made for something else.
const SIDE_WORDS: [&str; 19] = [
    "test",
    "tests",
    "gen",
    "generator",
    "brute",
    "checker",
    "stress",
    "old",
    "backup",
    "draft",
    "scratch",
    "template",
    "example",
    "examples",
    "build",
    "out",
    "setup",
    "grader",
    "autograder",
];
/// In lower-case code with blanks between its tokens.
const INPUT_WORDS: [&str; 9] =
    [" input", "stdin", "scan", " cin ", "getchar", "gets (", " read", "system . in", "open ("];

pub struct Source<'a> {
    pub name: &'a Path,
    /// `None` for a header.
    pub language: Option<&'a Language>,
    pub bytes: &'a [u8],
    pub text: String,
    /// Its tokens with a blank around each.
    pub code: String,
    pub can_start: bool,
    pub reads_input: bool,
    pub is_side_work: bool,
    /// The modules and classes that it names or, in C and C++, its lines that include a file.
    mentions: HashSet<String>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a Path, bytes: &'a [u8], languages: &'a Languages) -> Self {
        let language = languages.of(name).map(|(language, _)| language);
        let (key, text) = (language.map_or("", |it| &it.key), decoded(&cleaned(bytes)).0);
        let tokens = tokens(language, &text);
        let code = format!(" {} ", tokens.join(" "));
        let lower = code.to_lowercase();
        let can_start = match key {
            "" => false,
            "c" | "cpp" | "java" | "kotlin" | "rust" | "go" => code.contains(" main ( "),
            "csharp" => code.contains(" Main ( ") || !code.contains(" class "),
            "pascal" => !lower.starts_with(" unit "),
            _ => !tokens.is_empty(),
        };
        let mentions = mentions(key, &text, &code, &tokens).into_iter().map(String::from).collect();
        let reads_input = INPUT_WORDS.iter().any(|word| lower.contains(word));
        let is_side_work = name.components().any(is_side_word);
        Self { name, language, bytes, text, code, can_start, reads_input, is_side_work, mentions }
    }

    pub fn stem(&self) -> &str {
        self.name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// Of its language.
    pub fn key(&self) -> &str {
        self.language.map_or("", |language| &language.key)
    }

    pub fn is_of_c(&self) -> bool {
        matches!(self.key(), "c" | "cpp") || is_header(self.name)
    }

    /// It stands for its folder.
    fn is_package_file(&self) -> bool {
        matches!(self.stem(), "__init__" | "mod")
    }

    /// Whether it names `other` as something to include, import or call.
    pub fn uses(&self, other: &Self) -> bool {
        let package = || other.name.parent()?.file_name()?.to_str();
        let name = if other.is_package_file() { package() } else { Some(other.stem()) };
        match self.is_of_c() {
            _ if self.name == other.name => false,
            true => self.mentions.iter().any(|line| includes(line, other.name)),
            false => self.key() == other.key() && name.is_some_and(|it| self.mentions.contains(it)),
        }
    }

    /// Whether `other` builds with it. Of like-named files among `all`, that is only the nearest.
    pub fn needs(&self, other: &Self, all: &[Self]) -> bool {
        let is_linked = match (self.key(), other.key()) {
            ("cpp", "c") => true,
            ("go", "go") => self.name.parent() == other.name.parent(),
            (own, its) => own == its && ["c", "cpp", "java", "kotlin", "csharp"].contains(&own),
        };
        let is_linked = is_linked && !other.can_start && (!other.is_side_work || self.is_side_work);
        let nearness = |one: &Self| {
            let shared = self.name.iter().zip(one.name).take_while(|(a, b)| a == b).count();
            (shared, Reverse(one.name.iter().count()))
        };
        let mut twins = all.iter().filter(|one| one.name.file_name() == other.name.file_name());
        (is_linked || self.uses(other))
            && (other.is_package_file() || twins.all(|twin| nearness(twin) <= nearness(other)))
    }
}

fn is_side_word(part: Component) -> bool {
    let part = part.as_os_str().to_string_lossy();
    let mut words = part.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| word.ends_with("Test") || SIDE_WORDS.contains(&&*word.to_lowercase()))
}

fn mentions<'a>(key: &str, text: &'a str, code: &'a str, tokens: &[&'a str]) -> HashSet<&'a str> {
    let in_lines_with = |text: &'a str, words: &[&str]| {
        let lines = text.lines().filter(|line| words.iter().any(|word| line.contains(word)));
        let is_break = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        lines.flat_map(|line| line.split(is_break)).collect()
    };
    let after = |keyword: &str| -> HashSet<_> {
        tokens.windows(2).filter(|pair| pair[0] == keyword).map(|pair| pair[1]).collect()
    };
    match key {
        "" | "c" | "cpp" => text.lines().filter(|line| included(line).is_some()).collect(),
        // There a line goes on within brackets.
        "python" => in_lines_with(code, &[" import "]),
        "javascript" => in_lines_with(text, &["import ", "require(", "from "]),
        "pascal" => in_lines_with(text, &["uses ", "Uses ", "USES "]),
        "rust" => after("mod"),
        "go" => HashSet::new(),
        _ => {
            let own = after("class");
            tokens
                .iter()
                .copied()
                .filter(|token| *token != "main" && !own.contains(token))
                .collect()
        }
    }
}
