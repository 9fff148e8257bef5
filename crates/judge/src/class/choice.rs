//! Which of a student's files make the program. docs/teacher.md states the rule.

use std::cmp::Reverse;
use std::path::{Component, Path, PathBuf};

use knight_gen::support::files::{cleaned, decoded};

use super::copies::tokens;
use super::includes::{includes, with_exact_includes};
use super::own_files::{OwnFile, OwnFiles};
use crate::build::language::{Language, Languages};
use crate::build::{SourceTree, cache, is_header};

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
const MAIN_STEMS: [&str; 3] = ["main", "solution", "program"];

pub struct ChosenProgram<'a> {
    pub language: &'a Language,
    /// The file that it starts from, as that was handed in.
    pub name: String,
    /// The first that builds counts: with the files that it may need, and then without other sources.
    pub attempts: Vec<SourceTree>,
    /// All the files of the first attempt, by their plain names.
    pub files: Vec<(PathBuf, String)>,
    /// The names of the other programs, and of older versions.
    pub rivals: Vec<String>,
    /// Its student's build tool may use sources that none of the attempts has.
    pub leaves_out_helpers: bool,
    /// The same only for the same files.
    pub digest: String,
}

struct Source<'a> {
    name: &'a Path,
    /// `None` for a header.
    language: Option<&'a Language>,
    bytes: &'a [u8],
    text: String,
    /// Its tokens with a blank around each.
    code: String,
}

/// `None` if no file is in a language of the judge. `problem` is the problem's own name.
pub fn choose<'a>(
    files: &'a OwnFiles,
    problem: &str,
    languages: &'a Languages,
) -> Option<ChosenProgram<'a>> {
    let source = |(name, file): (&'a PathBuf, &'a OwnFile)| {
        let language = languages.of(name).map(|(language, _)| language);
        let text = decoded(&cleaned(&file.bytes)).0;
        let code = format!(" {} ", tokens(language, &text).join(" "));
        Source { name, language, bytes: &file.bytes, text, code }
    };
    let all: Vec<_> = files.sources.iter().map(source).collect();
    let is_used = |one: &Source| all.iter().any(|other| !other.is_side_work() && other.uses(one));
    let rank = |one: &&Source| {
        let stem = one.stem().to_lowercase();
        let is_named = (stem == problem.to_lowercase(), MAIN_STEMS.contains(&&*stem));
        let reads_input = one.can_start() && parts_of(one, &all).iter().any(|it| it.reads_input());
        let is_work = (one.can_start(), reads_input, !one.is_side_work(), !is_used(one));
        (is_work, is_named, Reverse(one.name.iter().count()), one.code.len())
    };
    let first = all.iter().rev().filter(|one| one.language.is_some()).max_by_key(rank)?;
    let language = first.language?;

    let parts = parts_of(first, &all);
    let left_out = || all.iter().filter(|one| parts.iter().all(|part| part.name != one.name));
    let rivals =
        left_out().filter(|one| one.can_start()).map(|one| &files.sources[one.name].given_name);
    let is_helper =
        |one: &Source| one.language.is_some() && !one.can_start() && !one.is_side_work();
    let older = parts.iter().flat_map(|part| &files.sources[part.name].older_versions);
    let name = files.sources[first.name].given_name.clone();

    let alone: Vec<_> =
        parts.iter().copied().filter(|it| it.name == first.name || first.uses(it)).collect();
    let attempts = if alone.len() < parts.len() { vec![&parts, &alone] } else { vec![&parts] };
    let named =
        parts.iter().flat_map(|part| [part.name.as_os_str().as_encoded_bytes(), part.bytes]);
    Some(ChosenProgram {
        language,
        attempts: attempts.into_iter().map(|parts| tree(language, parts)).collect(),
        files: parts.iter().map(|part| (part.name.to_owned(), part.text.clone())).collect(),
        rivals: rivals.chain(older).cloned().collect(),
        leaves_out_helpers: left_out().any(is_helper),
        digest: cache::key(named),
        name,
    })
}

/// The first of `parts` is the one to start from. They keep their places below the folder that holds all.
fn tree(language: &Language, parts: &[&Source]) -> SourceTree {
    let folder = parts[0].name.parent().unwrap_or(Path::new(""));
    let root = folder.ancestors().find(|above| parts.iter().all(|it| it.name.starts_with(above)));
    let root = root.unwrap_or(Path::new(""));
    let names: Vec<_> =
        parts.iter().map(|it| it.name.strip_prefix(root).unwrap_or(it.name)).collect();
    let file = |(part, name): (&&Source, &&Path)| {
        if !part.is_of_c() {
            return (name.to_path_buf(), part.bytes.to_vec());
        }
        let text = with_exact_includes(&cleaned(part.bytes), name, &names);
        if part.key() != "c" || language.key != "cpp" || parts.iter().any(|it| it.uses(part)) {
            return (name.to_path_buf(), text);
        }
        // Only a program's own language is compiled, and C is nearly C++.
        let linkage = if parts.iter().any(|it| it.has("extern \"C\"")) { "C" } else { "C++" };
        let start = format!("extern \"{linkage}\" {{\n#line 1\n");
        (name.with_extension("c.cpp"), [start.as_bytes(), &text, b"\n}\n"].concat())
    };
    SourceTree::of_files(root, language, parts.iter().zip(&names).map(file).collect())
}

/// `first`, and all that builds with it.
fn parts_of<'a, 'b>(first: &'b Source<'a>, all: &'b [Source<'a>]) -> Vec<&'b Source<'a>> {
    let (mut parts, mut done) = (vec![first], 0);
    while let Some(&part) = parts.get(done) {
        let is_new = |one: &&Source| parts.iter().all(|known| known.name != one.name);
        let more: Vec<_> = all.iter().filter(is_new).filter(|one| part.needs(one, all)).collect();
        parts.extend(more);
        done += 1;
    }
    parts
}

impl Source<'_> {
    fn stem(&self) -> &str {
        self.name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    fn key(&self) -> &str {
        self.language.map_or("", |language| &language.key)
    }

    fn has(&self, tokens: &str) -> bool {
        self.code.contains(&format!(" {tokens} "))
    }

    fn can_start(&self) -> bool {
        match self.key() {
            "" => false,
            "c" | "cpp" | "java" | "kotlin" | "rust" | "go" => self.has("main ("),
            "csharp" => self.has("Main (") || !self.has("class"),
            "pascal" => !self.code.to_lowercase().starts_with(" unit "),
            _ => !self.code.trim().is_empty(),
        }
    }

    fn is_side_work(&self) -> bool {
        let is_side = |part: Component| {
            let part = part.as_os_str().to_string_lossy();
            let mut words = part.split(|letter: char| !letter.is_ascii_alphabetic());
            words.any(|word| word.ends_with("Test") || SIDE_WORDS.contains(&&*word.to_lowercase()))
        };
        self.name.components().any(is_side)
    }

    fn is_of_c(&self) -> bool {
        matches!(self.key(), "c" | "cpp") || is_header(self.name)
    }

    /// Whether its text names `other` as something to include, import or call.
    fn uses(&self, other: &Source) -> bool {
        let package = other.name.parent().and_then(Path::file_name).and_then(|name| name.to_str());
        let Some(name) = (if other.is_package_file() { package } else { Some(other.stem()) })
        else {
            return false;
        };
        let in_lines_with = |text: &str, words: &[&str]| {
            let lines = text.lines().filter(|line| words.iter().any(|word| line.contains(word)));
            let is_break = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
            lines.flat_map(|line| line.split(is_break)).any(|word| word == name)
        };
        self.name != other.name
            && match self.key() {
                _ if self.is_of_c() => self.text.lines().any(|line| includes(line, other.name)),
                key if key != other.key() => false,
                // There a line goes on within brackets.
                "python" => in_lines_with(&self.code, &[" import "]),
                "javascript" => in_lines_with(&self.text, &["import ", "require(", "from "]),
                "rust" => self.has(&format!("mod {name}")),
                "pascal" => in_lines_with(&self.text, &["uses ", "Uses ", "USES "]),
                "go" => false,
                _ => self.has(name) && !self.has(&format!("class {name}")) && name != "main",
            }
    }

    /// It stands for its folder.
    fn is_package_file(&self) -> bool {
        matches!(self.stem(), "__init__" | "mod")
    }

    fn reads_input(&self) -> bool {
        let code = self.code.to_lowercase();
        INPUT_WORDS.iter().any(|word| code.contains(word))
    }

    /// Whether `other` builds with it. Of like-named files, that is only the nearest.
    fn needs(&self, other: &Source, all: &[Source]) -> bool {
        let is_linked = match (self.key(), other.key()) {
            ("cpp", "c") => true,
            ("go", "go") => self.name.parent() == other.name.parent(),
            (own, its) => own == its && ["c", "cpp", "java", "kotlin", "csharp"].contains(&own),
        };
        let is_linked =
            is_linked && !other.can_start() && (!other.is_side_work() || self.is_side_work());
        let nearness = |one: &Source| {
            let shared = self.name.iter().zip(one.name).take_while(|(a, b)| a == b).count();
            (shared, Reverse(one.name.iter().count()))
        };
        let mut twins = all.iter().filter(|one| one.name.file_name() == other.name.file_name());
        (is_linked || self.uses(other))
            && (other.is_package_file() || twins.all(|twin| nearness(twin) <= nearness(other)))
    }
}

#[cfg(test)]
mod tests;
