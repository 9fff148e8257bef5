//! One solution in detail.

use knight_core::{Diagram, counted};
use knight_gen::support::terminal::printable;

use super::table::styled;
use super::{BAD, GOOD, LIST_LINES, joined, lone, section, tone};
use crate::report::excerpt::{self, DiffLine};
use crate::report::schema::{CommandName, FailureEntry, Report, SolutionEntry};
use crate::verdict::Verdict;

const INPUT_LINES: usize = 26;
const SCREEN_WIDTH: usize = 80;

pub fn causes_of(solution: &SolutionEntry) -> String {
    let printed = solution.failure.as_ref().and_then(|failure| failure.printed.clone());
    joined(vec![
        printed.map(|(title, lines)| section(&title, lines)).unwrap_or_default(),
        findings(solution),
    ])
}

pub fn findings(solution: &SolutionEntry) -> String {
    let failure = solution.failure.as_ref();
    let found = solution.findings.iter().map(|it| section(&it.heading(failure), it.evidence()));
    found.chain(solution.debug_remark().map(|note| note + "\n")).collect()
}

/// How a program that ran with no problem ended, unless it ended well.
pub fn ending(solution: &SolutionEntry) -> String {
    let name = format!("{}  {} ({})", label(solution), solution.name(), solution.language_name());
    match (&solution.failure, &solution.compile_error, &solution.reason) {
        (Some(failure), ..) => format!("\n{name}: {}\n", printable(&failure.message)),
        (_, Some(errors), _) => format!("{name}: does not build\n\n{errors}\n"),
        (.., Some(reason)) if !solution.is_interrupted() => {
            format!("judge: {}\n", printable(reason))
        }
        _ => String::new(),
    }
}

fn label(solution: &SolutionEntry) -> String {
    styled(tone(solution.is_as_wanted()), solution.label())
}

pub fn detail(report: &Report, solution: &SolutionEntry) -> String {
    let is_search = report.command == CommandName::Stress;
    let summary = match (&solution.failure, solution.verdict) {
        (_, None) => printable(solution.reason.as_deref().unwrap_or_default()),
        (_, Some(Verdict::CE)) => "does not build".to_owned(),
        (None, _) if is_search => {
            let seed = report.seed.unwrap_or_default();
            format!("no failure in {} with seed {seed}", counted(solution.cases, "case"))
        }
        (None, _) => format!(
            "passed {}; slowest {}, peak {}",
            counted(solution.cases, "test"),
            solution.slowest(),
            solution.peak()
        ),
        (Some(failure), _) if is_search => format!("fails case {}", printable(&failure.test)),
        (Some(failure), _) => {
            format!("fails test {}; {} passed", printable(&failure.test), report.passed(solution))
        }
    };
    let score = solution.score.map_or(String::new(), |_| format!("; score {}", solution.points()));
    let mut head = format!(
        "{}  {} ({}): {summary}{score}\n",
        label(solution),
        solution.name(),
        solution.language_name()
    );
    head.extend(solution.surprise().map(|surprise| format!("This is {surprise}.\n")));
    head.extend(solution.build_note.as_ref().map(|note| format!("It {}.\n", printable(note))));
    head.extend(
        solution.failure.iter().flat_map(FailureEntry::sentences).map(|sentence| sentence + "\n"),
    );

    let mut parts = vec![head, groups(solution)];
    parts.extend(solution.compile_error.as_ref().map(|errors| format!("{errors}\n")));
    parts.extend(solution.failure.iter().flat_map(evidence));
    if lone(report).is_none() {
        parts.push(causes_of(solution));
    }
    parts.extend(
        solution.repeat.as_ref().map(|command| format!("Repeat with: {}\n", printable(command))),
    );
    joined(parts)
}

fn groups(solution: &SolutionEntry) -> String {
    let names: Vec<_> = solution.groups.iter().map(|group| printable(&group.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let lines = names.iter().zip(&solution.groups);
    section(
        "Groups",
        lines.map(|(name, group)| format!("{name:width$}  {:7}  {}", group.label(), group.score)),
    )
}

fn evidence(failure: &FailureEntry) -> [String; 5] {
    let is_explained = !failure.diff.is_empty();
    let shown = if failure.input.is_empty() && failure.shrunk { "(empty)" } else { &failure.input };
    let input = excerpt::head(shown, if is_explained { INPUT_LINES } else { LIST_LINES });
    let proof = failure.diagram.as_ref().filter(|_| is_explained);
    [
        section(failure.input_title(), beside(input, proof.map_or(Vec::new(), Diagram::grid))),
        section("Output", failure.diff.iter().map(diff_line)),
        proof.map_or(String::new(), |diagram| {
            section(&diagram.headline, excerpt::head(&diagram.legend.join("\n"), LIST_LINES / 2))
        }),
        section(failure.dialogue_title(), failure.dialogue.iter().cloned()),
        section("Standard error", failure.stderr_end()),
    ]
}

/// The input with the drawn board to its right, if that fits.
fn beside(input: Vec<String>, grid: Vec<String>) -> Vec<String> {
    let width = |lines: &[String]| lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let left = width(&input) + 6;
    if left + width(&grid) > SCREEN_WIDTH {
        return input;
    }
    let row = |index: usize| {
        let [input, grid] =
            [&input, &grid].map(|lines| lines.get(index).map_or("", String::as_str));
        let marked = grid.replace('[', &format!("{GOOD}[")).replace('<', &format!("{BAD}<"));
        format!(
            "{input:left$}{}",
            marked.replace(']', &format!("]{GOOD:#}")).replace('>', &format!(">{BAD:#}"))
        )
    };
    (0..input.len().max(grid.len())).map(row).collect()
}

fn diff_line(line: &DiffLine) -> String {
    let side = styled(if line.side == "actual" { BAD } else { GOOD }, format!("{:8}", line.side));
    format!(
        "{side}  {}{}",
        line.number.map_or(String::new(), |number| format!("{number:>3}| ")),
        line.text
    )
}
