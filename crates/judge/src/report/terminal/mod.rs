//! The report for a terminal. Colour only repeats what the words say.

mod grade;
mod harden;
mod mutate;
mod solution;
mod table;

use anstyle::{AnsiColor, Style};
use knight_gen::support::terminal::printable;
use solution::{causes_of, detail};
pub use solution::{ending, findings};
use table::{TITLE, styled, table};

use super::excerpt;
use super::schema::{CommandName, ProblemEntry, Report, SolutionEntry, TimeLimit};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const LIST_LINES: usize = 8;
/// With more solutions than this, only the table is shown.
const MOST_IN_DETAIL: usize = 3;

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String =
        lines.into_iter().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect();
    if body.is_empty() { body } else { format!("{}\n{body}", styled(TITLE, title)) }
}

fn listed(lines: impl Iterator<Item = String>) -> Vec<String> {
    excerpt::head(
        &lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n"),
        3 * LIST_LINES,
    )
}

fn tone(is_good: bool) -> Style {
    if is_good { GOOD } else { BAD }
}

/// All of it: [`verdicts`], then [`causes`].
pub fn render(report: &Report) -> String {
    verdicts(report) + &causes(report)
}

/// What takes a further build to find out about a lone solution. It comes last, so that the rest
/// can be shown before.
pub fn causes(report: &Report) -> String {
    let text = lone(report).map(causes_of).unwrap_or_default();
    if text.is_empty() { text } else { format!("\n{text}") }
}

fn lone(report: &Report) -> Option<&SolutionEntry> {
    match (report.command, &report.solutions[..]) {
        (CommandName::Test | CommandName::Stress, [only]) => Some(only),
        _ => None,
    }
}

fn joined(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub fn verdicts(report: &Report) -> String {
    if !report.problems.is_empty() {
        return problems(report);
    }
    let mut parts = vec![
        report.remarks().iter().map(|remark| format!("note: {remark}\n")).collect(),
        section(
            "Passed over",
            listed(report.passed_over.iter().map(|file| format!("{}: {}", file.path, file.reason))),
        ),
        section(
            "The tests are at fault, so no solution was judged",
            report.faults.iter().map(|fault| printable(fault)),
        ),
    ];
    let saved = report
        .added_tests
        .iter()
        .map(|test| format!("Saved as {}\n", printable(&test.path)))
        .collect();
    match (report.command, &report.solutions[..]) {
        (CommandName::Grade, _) => parts.extend(report.class.iter().flat_map(grade::parts)),
        (_, []) => {}
        (CommandName::Harden, _) => parts.extend(harden::parts(report)),
        (CommandName::Mutate, all) => {
            let wrong = all.iter().filter(|solution| !solution.is_as_wanted());
            parts.extend(
                wrong.map(|it| detail(report, it) + "It cannot be mutated unless it passes.\n"),
            );
            parts.extend(report.mutation.iter().flat_map(|results| mutate::parts(report, results)));
        }
        (CommandName::Stress, all) | (CommandName::Test, all @ [_]) => {
            parts.extend(all.iter().map(|solution| detail(report, solution)));
            parts.push(saved);
        }
        (CommandName::Test | CommandName::Verify, all) => {
            // What a package expects is no news, and its row has the cause.
            let has_news = |solution: &&SolutionEntry| match report.command {
                _ if solution.verdict.is_none() => false,
                CommandName::Verify => !solution.is_as_wanted(),
                _ if all.len() > MOST_IN_DETAIL => false,
                _ => !solution.is_as_wanted() || !causes_of(solution).is_empty(),
            };
            let shown = all.iter().filter(has_news).take(MOST_IN_DETAIL);
            parts.extend(shown.map(|solution| detail(report, solution)));
            parts.extend([
                solutions_table(report),
                saved,
                time_limit(report),
                format!("{}\n", report.tally()),
            ]);
        }
    }
    joined(parts)
}

fn solutions_table(report: &Report) -> String {
    let mut header = vec!["solution", "language", "verdict", "passed", "slowest", "memory", "hint"];
    header.splice(3..3, report.has_scores().then_some("score"));
    let row = |solution: &SolutionEntry| {
        let mut cells = vec![
            solution.short_name(),
            solution.language_name(),
            solution.label(),
            report.passed(solution),
            solution.slowest(),
            solution.peak(),
            excerpt::line(&solution.gist()),
        ];
        cells.splice(3..3, report.has_scores().then(|| solution.points()));
        (cells, tone(solution.is_as_wanted()))
    };
    let shown = report.solutions.iter().filter(|solution| !solution.is_interrupted());
    table(&header, 2, shown.map(row).collect())
}

fn time_limit(report: &Report) -> String {
    let lines = report
        .time_limit
        .iter()
        .flat_map(TimeLimit::lines)
        .filter(|_| report.command == CommandName::Verify);
    lines.map(|(title, text)| format!("{title:16}  {text}\n")).collect()
}

fn problems(report: &Report) -> String {
    let mut parts = Vec::new();
    for problem in &report.problems {
        parts.push(format!("{}\n", styled(TITLE, format!("== {}", printable(&problem.problem)))));
        parts.extend(problem.report.as_ref().map(render));
        parts.extend(
            problem
                .error
                .as_ref()
                .map(|error| error.lines().map(|line| printable(line) + "\n").collect()),
        );
    }
    let rows = report.problems.iter().map(|problem| (problem.cells().into(), tone(problem.ok)));
    parts.push(table(&ProblemEntry::COLUMNS, 1, rows.collect()));
    parts.push(format!("{}\n", report.tally_of_problems()));
    parts.join("\n")
}
