//! Local arrays of C and C++ that get no first values. No compiler or sanitizer here reports those.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::findings;
use super::traces::compiled;
use crate::build::OwnSource;
use crate::evaluate::Finding;
use crate::task::Test;

const DECLARATION: &str = r"^[ \t]+(?:.*[;{] *)?(?:(?:unsigned|long|short) +)*(?:int|long|short|unsigned|ll|bool|char|float|double) +([^;()]*\[[^;]*);";
/// An array that stands in a line with one of these gets its values there.
const FILLING_WORDS: [&str; 8] =
    ["memset", "memcpy", "fill", "iota", "scanf", "cin", "gets", "read"];

/// They are only suspects, so this is for a program whose output is known to depend on garbage.
pub fn of(sources: &[OwnSource], test: &Test) -> Vec<Finding> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compiled(DECLARATION));
    let mut found = Vec::new();
    for source in sources {
        for (number, line) in (1..).zip(source.text.lines()) {
            let declared = PATTERN.captures_iter(line).filter_map(|groups| groups.get_group(1));
            let arrays = declared
                .flat_map(|span| line[span].split(','))
                .filter(|it| !it.contains(['=', '{']));
            let mut names = arrays.filter_map(|array| Some(array.split_once('[')?.0.trim()));
            if let Some(name) = names.find(|name| !is_filled(name, &source.text)) {
                let message = format!(
                    "{name} starts with whatever is in memory, and the output changes with that"
                );
                found.extend(findings::at(source, number, message, Some(test)));
            }
        }
    }
    found
}

fn is_filled(name: &str, text: &str) -> bool {
    let has_name = |line: &str| {
        line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| word == name)
    };
    // Only what follows the word is filled: `cin >> x; count[x]++` fills no `count`.
    let mut statements = text.split(';');
    statements.any(|statement| {
        FILLING_WORDS
            .iter()
            .any(|word| statement.split_once(word).is_some_and(|(_, rest)| has_name(rest)))
    })
}
