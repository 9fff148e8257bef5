//! Cuts texts of any size down to what a reader needs.

use knight_core::counted;
use knight_gen::support::terminal::printable;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::build::CompileErrors;
use crate::compare::{Comparison, only_blanks_differ, tidy};
use crate::run::Line;

/// The most that a report keeps of an input or an output.
pub const MAX_BYTES: usize = 256 << 10;
const LINE_WIDTH: usize = 120;
const COMPARED_LINES: usize = 40;
const DIFF_LINES: usize = 7;
const DIALOGUE_LINES: usize = 12;
const PRINTED_LINES: usize = 5;
const ERROR_LINES: usize = 16;
const SIDES: [(ChangeTag, &str); 3] =
    [(ChangeTag::Equal, "both"), (ChangeTag::Delete, "expected"), (ChangeTag::Insert, "actual")];

#[derive(Clone)]
pub struct DiffLine {
    /// `expected`, `actual` or `both`; empty for the mark at the end.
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
    let or_more = if text.len() >= MAX_BYTES { "at least " } else { "" };
    lines.extend((rest > 0).then(|| format!("... and {or_more}{}", counted(rest, "more line"))));
    lines
}

/// Up to `most` lines from the end of an error stream, ready to show. Stack traces keep only
/// their first frames, so that the message above them is not pushed out.
pub fn tail(text: &str, most: usize) -> Vec<String> {
    let (mut lines, mut frames) = (Vec::new(), 0);
    for line in text.lines() {
        frames = if line.trim_start().starts_with("at ") { frames + 1 } else { 0 };
        if frames <= 2 && !line.trim().is_empty() {
            lines.push(line);
        }
    }
    let skipped = lines.len().saturating_sub(most);
    let mark = (skipped > 0).then(|| "...".to_owned());
    mark.into_iter().chain(head(&lines[skipped..].join("\n"), most)).collect()
}

/// A title and the last lines of what a program printed before its time ran out.
pub fn printed(answer: &[u8], output: &[u8]) -> (String, Vec<String>) {
    let [answer, output] = [answer, output].map(String::from_utf8_lossy);
    let (count, wanted) = (output.lines().count(), answer.lines().count());
    let numbered = (1..).zip(output.lines()).skip(count.saturating_sub(PRINTED_LINES));
    let lines = numbered.map(|(number, text)| format!("{number:>3}| {}", line(text))).collect();
    (format!("Printed by then: {}, where the answer has {wanted}", counted(count, "line")), lines)
}

/// The last lines, marked as in a package's `.interaction` files and ready to show.
pub fn dialogue(lines: &[Line]) -> Vec<String> {
    let skipped = lines.len().saturating_sub(DIALOGUE_LINES);
    let shown = lines[skipped..].iter().map(|Line { is_partners, text }| {
        let mark = if *is_partners { '<' } else { '>' };
        line(&format!("{mark} {}", start(text).trim_end_matches(['\r', '\n'])))
    });
    (skipped > 0).then(|| "...".to_owned()).into_iter().chain(shown).collect()
}

/// A compiler's messages from just before its first error, since warnings may come first.
pub fn first_errors(errors: &CompileErrors) -> String {
    let first = errors.first().map_or(0, |(number, _)| number);
    let skipped = if first < ERROR_LINES / 2 { 0 } else { first - 1 };
    let lines: Vec<_> = errors.messages.trim_end().lines().skip(skipped).collect();
    head(&lines.join("\n"), ERROR_LINES).join("\n")
}

fn left_out(side: &'static str, what: &str) -> DiffLine {
    DiffLine { side, number: None, text: format!("... and {what}") }
}

/// The lines around the first difference, with a mark wherever later ones are left out.
pub fn diff(answer: &[u8], output: &[u8], comparison: Comparison) -> Vec<DiffLine> {
    let skipped = comparison.first_difference(answer, output).saturating_sub(1);
    let quoted = !output.is_empty() && only_blanks_differ(answer, output);
    let [(expected, more_expected), (actual, more_actual)] = [answer, output].map(|text| {
        let text = if comparison.ignores_line_ends() { tidy(text) } else { text.to_vec() };
        let mut lines = text.split_inclusive(|&byte| byte == b'\n').skip(skipped).map(start);
        let ends_count = quoted && !comparison.ignores_line_ends();
        let compared: Vec<_> = (lines.by_ref().take(COMPARED_LINES))
            .map(|line| if ends_count { line } else { line.trim_end_matches('\n').to_owned() })
            .collect();
        (compared, lines.next().is_some())
    });
    let is_numbered = skipped > 0 || expected.len().max(actual.len()) > 1;

    let mut lines = Vec::new();
    let mut is_cut = more_expected || more_actual;
    for step in capture_diff_slices(Algorithm::Myers, &expected, &actual) {
        if lines.len() >= DIFF_LINES {
            is_cut = true;
            break;
        }
        for (tag, side) in SIDES {
            let changes =
                step.iter_changes(&expected, &actual).filter(|change| change.tag() == tag);
            let changes: Vec<_> = changes.collect();
            // Both sides of a long replacement must fit.
            let room = if tag == ChangeTag::Equal { 1 } else { DIFF_LINES / 2 };
            let shown = if changes.len() <= room + 1 { changes.len() } else { room };
            for change in &changes[..shown] {
                let index = change.old_index().or(change.new_index()).filter(|_| is_numbered);
                let text = line(change.value_ref());
                let text = if quoted { format!("\"{text}\"") } else { text };
                lines.push(DiffLine { side, number: index.map(|index| skipped + index + 1), text });
            }
            if shown < changes.len() {
                lines.push(left_out(side, &counted(changes.len() - shown, "more line")));
            }
        }
    }
    if is_cut {
        lines.push(left_out("", "more"));
    }
    if actual.is_empty() {
        lines.push(DiffLine { side: "actual", number: None, text: "(nothing)".to_owned() });
    }
    lines
}
