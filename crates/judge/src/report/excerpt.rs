//! Cuts texts of any size down to what a reader needs.

use knight_gen::terminal::printable;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::compare::{Comparison, only_blanks_differ, tidy};

/// The most that a report keeps of an input or an output.
pub const MAX_BYTES: usize = 256 << 10;
const LINE_WIDTH: usize = 120;
const COMPARED_LINES: usize = 40;
const DIFF_LINES: usize = 7;
const ERROR_LINES: usize = 16;

#[derive(Clone)]
pub struct DiffLine {
    /// `expected`, `actual` or `both`.
    pub side: &'static str,
    /// From 1. Left out where both texts are one line.
    pub number: Option<usize>,
    /// Ready to show.
    pub text: String,
}

pub fn start(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(MAX_BYTES)]).into_owned()
}

/// One line, escaped and shortened.
pub fn line(text: &str) -> String {
    let shown = printable(&text.chars().take(LINE_WIDTH + 1).collect::<String>());
    let cut = shown.char_indices().nth(LINE_WIDTH);
    cut.map_or_else(|| shown.clone(), |(end, _)| format!("{}...", &shown[..end]))
}

/// Up to `most` lines from the start of `text`, ready to show.
pub fn head(text: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> =
        text.lines().take(most).map(|text| line(&text.replace('\t', "    "))).collect();
    let rest = text.lines().count() - lines.len();
    lines
        .extend((rest > 0).then(|| format!("... and {}", knight_core::counted(rest, "more line"))));
    lines
}

/// Up to `most` lines from the end of an error stream, ready to show. Stack traces keep only
/// their first frames, so that the message above them is not pushed out.
pub fn tail(text: &str, most: usize) -> Vec<String> {
    let mut frames = 0;
    let is_telling = |line: &&str| {
        frames = if line.trim_start().starts_with("at ") { frames + 1 } else { 0 };
        frames <= 2 && !line.trim().is_empty() && !line.contains("File \"<start>\"")
    };
    let lines: Vec<&str> = text.lines().filter(is_telling).collect();
    head(&lines[lines.len().saturating_sub(most)..].join("\n"), most)
}

/// A compiler's messages from just before its first error, since warnings may come first.
pub fn first_errors(messages: &str) -> String {
    let first =
        messages.lines().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
    let skipped = if first < ERROR_LINES / 2 { 0 } else { first - 1 };
    head(&messages.trim_end().lines().skip(skipped).collect::<Vec<_>>().join("\n"), ERROR_LINES)
        .join("\n")
}

/// The lines around the first difference.
pub fn diff(answer: &[u8], output: &[u8], comparison: Comparison) -> Vec<DiffLine> {
    let skipped = comparison.first_difference(answer, output).saturating_sub(1);
    let quoted = !output.is_empty() && only_blanks_differ(answer, output);
    let [expected, actual] = [answer, output].map(|text| {
        let text = if comparison == Comparison::Lines { tidy(text) } else { text.to_vec() };
        let lines = text
            .split_inclusive(|&byte| byte == b'\n')
            .skip(skipped)
            .take(COMPARED_LINES)
            .map(start);
        let ends_count = quoted && comparison != Comparison::Lines;
        lines
            .map(|line| if ends_count { line } else { line.trim_end_matches('\n').to_owned() })
            .collect::<Vec<_>>()
    });
    let is_numbered = skipped > 0 || expected.len().max(actual.len()) > 1;

    let steps = capture_diff_slices(Algorithm::Myers, &expected, &actual);
    let mut lines = Vec::new();
    for step in &steps {
        // Both sides of a long replacement must fit.
        for (tag, side) in [
            (ChangeTag::Equal, "both"),
            (ChangeTag::Delete, "expected"),
            (ChangeTag::Insert, "actual"),
        ] {
            let changes =
                step.iter_changes(&expected, &actual).filter(|change| change.tag() == tag);
            lines.extend(
                changes.take(if tag == ChangeTag::Equal { 1 } else { DIFF_LINES / 2 }).map(
                    |change| DiffLine {
                        side,
                        number: change
                            .old_index()
                            .or(change.new_index())
                            .filter(|_| is_numbered)
                            .map(|index| skipped + index + 1),
                        text: if quoted {
                            format!("\"{}\"", line(change.value_ref()))
                        } else {
                            line(change.value_ref())
                        },
                    },
                ),
            );
        }
    }
    lines.truncate(DIFF_LINES);
    if actual.is_empty() {
        lines.push(DiffLine { side: "actual", number: None, text: "(nothing)".to_owned() });
    }
    lines
}
