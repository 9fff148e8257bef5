//! The little that the judge reads out of source text.

use std::ops::Range;

/// `source` from its first character that is neither blank nor in a C comment.
fn past_comments(source: &str) -> &str {
    let mut rest = source.trim_start();
    while let Some((_, close)) =
        [("//", "\n"), ("/*", "*/")].iter().find(|(open, _)| rest.starts_with(open))
    {
        rest = rest[2..].split_once(close).map_or("", |(_, after)| after.trim_start());
    }
    rest
}

/// The headers in angle brackets that `source` includes before anything else but comments.
pub fn leading_includes(source: &str) -> Vec<&str> {
    includes_and_rests(source).map(|(name, _)| name).collect()
}

/// The byte after the last of the [`leading_includes`].
pub fn end_of_leading_includes(source: &str) -> usize {
    includes_and_rests(source).last().map_or(0, |(_, rest)| source.len() - rest.len())
}

fn includes_and_rests(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = source;
    let next = move || {
        let next = past_comments(rest);
        // A comment that ends in a backslash takes the next line with it.
        let span = included(next).filter(|_| !rest[..rest.len() - next.len()].contains('\\'))?;
        let name = next[span.clone()].strip_prefix('<')?.strip_suffix('>')?;
        rest = &next[span.end..];
        (!name.contains(char::is_whitespace)).then_some((name, rest))
    };
    std::iter::from_fn(next)
}

/// Where `line` names a file to include, with the quotes or angle brackets around that.
pub fn included(line: &str) -> Option<Range<usize>> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let length = rest.strip_prefix(['"', '<'])?.find(['"', '>'])? + 2;
    Some(line.len() - rest.len()..line.len() - rest.len() + length)
}

/// The files that `source` includes by a name in quotes.
pub fn quoted_includes(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| line[included(line)?].strip_prefix('"')?.strip_suffix('"'))
}

/// Whether a Java or Kotlin source may keep objects with no hash code of their own in a hash table.
/// Their order there repeats from one new JVM to the next, but not within one.
pub fn hashes_by_identity(source: &str) -> bool {
    let is_by_identity = |rest: &str| {
        let rest = rest.trim_start();
        let (key, after) = rest.split_at(
            rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(0),
        );
        let declares = |kind: &str| {
            [" ", "{", "(", "<", "\n"]
                .iter()
                .any(|end| source.contains(&format!("{kind} {key}{end}")))
        };
        let lacks_own =
            declares("class") && !declares("data class") && !source.contains("hashCode");
        !key.is_empty()
            && (after.starts_with('[') || declares("enum") || declares("enum class") || lacks_own)
    };
    let keys =
        ["Set<", "Map<", "SetOf<", "MapOf<"].iter().flat_map(|table| source.match_indices(table));
    let mut keys = keys.filter(|(at, _)| {
        !["Tree", "Linked", "LinkedHash", "Enum"]
            .iter()
            .any(|ordered| source[..*at].ends_with(ordered))
    });
    source.to_lowercase().contains("hash")
        && keys.any(|(at, table)| is_by_identity(&source[at + table.len()..]))
}

/// Whether a C or C++ source has a function `main`.
pub fn has_main(source: &str) -> bool {
    source.match_indices("main").any(|(at, word)| {
        !source[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_')
            && past_comments(&source[at + word.len()..]).starts_with('(')
    })
}

/// Whether `source` names an encoding other than UTF-8 in the way that Python reads.
pub fn declares_other_encoding(source: &str) -> bool {
    let comments = source.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
    let mut names =
        comments.filter_map(|line| line.split_once("coding")?.1.strip_prefix([':', '=']));
    names.any(|name| !name.trim_start().to_lowercase().starts_with("utf"))
}

/// The first quoted name in `source` that looks like an input file's.
pub fn named_input(source: &str) -> Option<String> {
    let is_input = |text: &&str| {
        let extension = text.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        text.len() < 100
            && !text.contains('\n')
            && matches!(extension.as_deref(), Some("in" | "inp" | "txt" | "dat"))
    };
    source.split(['"', '\'']).skip(1).find(is_input).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_a_whole_word_before_a_bracket() {
        assert!(has_main("signed main // entry\n() {}"));
        assert!(!has_main("int remain(int n); // for the main loop"));
    }

    #[test]
    fn only_keys_without_a_hash_code_are_hashed_by_identity() {
        for (key, declared, is_by_identity) in [
            ("Node", "class Node {}", true),
            ("Way", "enum Way{A}", true),
            ("int[]", "", true),
            ("Integer", "class Node {}", false),
            ("Node", "record Node(int a) {}", false),
            ("Node", "class Node { int hashCode() {} }", false),
        ] {
            assert_eq!(
                hashes_by_identity(&format!("{declared} Set<{key}> all = new HashSet<>();")),
                is_by_identity,
                "{declared}"
            );
        }
    }

    #[test]
    fn only_comments_may_come_before_a_precompiled_header() {
        assert_eq!(
            leading_includes("/* a\nb */ // c\n# include <h> // d\n#include<i>\nint x;"),
            ["h", "i"]
        );
        assert_eq!(leading_includes("#include <g>\n#define NDEBUG\n#include <h>\n"), ["g"]);
        assert!(leading_includes("// #include <h>\n").is_empty());
        assert!(leading_includes("// a \\\n#include <h>\n").is_empty());
    }
}
