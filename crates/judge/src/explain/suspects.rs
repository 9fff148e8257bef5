//! Why the debug build of C or C++ may print something else than the usual one, when no check fails.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::findings;
use super::traces::compiled;
use crate::build::OwnSource;
use crate::evaluate::Finding;
use crate::task::Test;

const LOCAL_ARRAYS: &str = r"^[ \t]+(?:.*[;{] *)?(?:(?:unsigned|long|short) +)*(?:int|long|short|unsigned|ll|bool|char|float|double) +([^;()]*\[[^;]*);";
/// An array that follows one of these in a statement gets its values there.
const FILLING_WORDS: [&str; 8] =
    ["memset", "memcpy", "fill", "iota", "scanf", "cin", "gets", "read"];
/// A program with one of these may print something else on any run.
const CHANCE_WORDS: [&str; 5] = ["rand", "mt19937", "time(", "clock", "chrono"];

pub fn of(sources: &[OwnSource], test: &Test) -> Vec<Finding> {
    let found = |source| match mixed_streams(source, test) {
        Some(finding) => vec![finding],
        None => unset_arrays(source, test),
    };
    let is_steady =
        sources.iter().all(|source| !CHANCE_WORDS.iter().any(|word| source.text.contains(word)));
    if is_steady { sources.iter().flat_map(found).collect() } else { Vec::new() }
}

/// The debug build keeps the streams of C and C++ in step, whatever the program says.
fn mixed_streams(source: &OwnSource, test: &Test) -> Option<Finding> {
    let code =
        || (1..).zip(source.text.lines().map(|line| line.split("//").next().unwrap_or_default()));
    let (line, _) = code().find(|(_, line)| line.contains("sync_with_stdio"))?;
    let uses = |name: &&&str| code().any(|(_, line)| line.contains(**name));
    let sides = [("cin", &["scanf", "getchar"][..]), ("cout", &["printf", "puts", "putchar"])];
    sides.iter().find_map(|(stream, functions)| {
        let function = functions.iter().find(uses).filter(|_| uses(&stream))?;
        let message =
            format!("after this, {stream} and {function} no longer keep in step: use only one");
        findings::at(source, line, message, Some(test))
    })
}

/// The debug build fills them with a pattern. No compiler or sanitizer here reports their use.
fn unset_arrays(source: &OwnSource, test: &Test) -> Vec<Finding> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compiled(LOCAL_ARRAYS));
    let mut found = Vec::new();
    for (number, line) in (1..).zip(source.text.lines()) {
        let declared = PATTERN.captures_iter(line).filter_map(|groups| groups.get_group(1));
        let arrays =
            declared.flat_map(|span| line[span].split(',')).filter(|it| !it.contains(['=', '{']));
        for name in arrays.filter_map(|array| Some(array.split_once('[')?.0.trim())) {
            if let Some(doubt) = doubt_about(name, &source.text) {
                let message = format!("{name} is never cleared, and may be read before it is set");
                found.extend(
                    findings::at(source, number, message, Some(test)).map(|it| (doubt, it)),
                );
            }
        }
    }
    let most = found.iter().map(|(doubt, _)| *doubt).max();
    found
        .into_iter()
        .filter(|(doubt, _)| Some(*doubt) == most)
        .map(|(_, finding)| finding)
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    /// Some of its elements are assigned, perhaps not all.
    Assigned,
    /// It is counted up in place, or only read.
    NeverAssigned,
}

/// `None` if the array is filled, or not used.
fn doubt_about(name: &str, text: &str) -> Option<Doubt> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let count =
        |text: &str| text.split(|letter| !is_in_word(letter)).filter(|word| *word == name).count();
    let fills = |statement: &str| {
        FILLING_WORDS
            .iter()
            .any(|word| statement.split_once(word).is_some_and(|(_, rest)| count(rest) > 0))
    };
    if !name.chars().all(is_in_word) || count(text) < 2 || text.split(';').any(fills) {
        return None;
    }
    let element = format!(r"(?:^|[^A-Za-z0-9_]){name}(?:\[(?:[^\[\]]|\[[^\]]*\])*\])+ *");
    let has = |operator: &str| compiled(&format!("{element}{operator}")).is_match(text);
    Some(if has("=[^=]") && !has(r"(?:\+\+|--|[-+|^]=)") {
        Doubt::Assigned
    } else {
        Doubt::NeverAssigned
    })
}
