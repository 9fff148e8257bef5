//! The report for a terminal. Colour only repeats what the words say.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use knight_core::{Diagram, counted};
use knight_gen::support::terminal::printable;

use super::excerpt::{self, DiffLine};
use super::schema::{CommandName, FailureEntry, Report, SolutionEntry};
use crate::verdict::Verdict;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const TITLE: Style = Style::new().bold();
const LIST_LINES: usize = 8;
const INPUT_LINES: usize = 26;
const SCREEN_WIDTH: usize = 80;
/// With more solutions than this, only the table is shown.
const MOST_IN_DETAIL: usize = 3;

fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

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

pub fn render(report: &Report) -> String {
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
    match (report.command, &report.solutions[..]) {
        (_, []) => {}
        (CommandName::Harden, _) => parts.extend(hardening(report)),
        (CommandName::Stress, all) | (CommandName::Test, all @ [_]) => {
            parts.extend(all.iter().map(|solution| detail(report, solution)));
            parts.push(
                report
                    .added_tests
                    .iter()
                    .map(|test| format!("Saved as {}\n", printable(&test.path)))
                    .collect(),
            );
        }
        (CommandName::Test | CommandName::Verify, all) => {
            let failed = all
                .iter()
                .filter(|solution| solution.verdict.is_some() && !solution.is_as_wanted());
            let few = report.command == CommandName::Verify || all.len() <= MOST_IN_DETAIL;
            parts.extend(
                failed
                    .take(if few { MOST_IN_DETAIL } else { 0 })
                    .map(|solution| detail(report, solution)),
            );
            parts.extend([table(report), format!("{}\n", report.tally())]);
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn label(solution: &SolutionEntry) -> String {
    styled(if solution.is_as_wanted() { GOOD } else { BAD }, solution.label())
}

fn detail(report: &Report, solution: &SolutionEntry) -> String {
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
            format!("fails test {}; {} passed", printable(&failure.test), report.score(solution))
        }
    };
    let mut head = format!(
        "{}  {} ({}): {summary}\n",
        label(solution),
        solution.name(),
        solution.language_name()
    );
    head.extend(solution.surprise().map(|surprise| format!("This is {surprise}.\n")));
    head.extend(solution.build_note.as_ref().map(|note| format!("It {}.\n", printable(note))));
    head.extend(
        solution.failure.iter().flat_map(FailureEntry::sentences).map(|sentence| sentence + "\n"),
    );

    let mut parts = vec![head];
    parts.extend(solution.compile_error.as_ref().map(|errors| format!("{errors}\n")));
    parts.extend(solution.failure.iter().flat_map(evidence));
    parts.extend(
        solution.repeat.as_ref().map(|command| format!("Repeat with: {}\n", printable(command))),
    );
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn evidence(failure: &FailureEntry) -> [String; 5] {
    let is_explained = !failure.diff.is_empty();
    let input = excerpt::head(&failure.input, if is_explained { INPUT_LINES } else { LIST_LINES });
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

fn table(report: &Report) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(["solution", "language", "verdict", "passed", "slowest", "memory", "hint"]);
    let shown: Vec<&SolutionEntry> =
        report.solutions.iter().filter(|solution| !solution.is_interrupted()).collect();
    for solution in &shown {
        let (name, gist) = (solution.name(), excerpt::line(&solution.gist()));
        // Marked, and coloured once the table is laid out. Names have this mark escaped.
        let verdict = format!("\u{200b}{}\u{200b}", solution.label());
        table.add_row([
            name,
            solution.language_name(),
            verdict,
            report.score(solution),
            solution.slowest(),
            solution.peak(),
            gist,
        ]);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if (3..6).contains(&index) {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    let mut lines = table.lines();
    let header = styled(TITLE, lines.next().unwrap_or_default().trim_end());
    let rows = lines.zip(shown).map(|(line, solution)| {
        format!(
            "{}\n",
            line.trim_end()
                .replace(&format!("\u{200b}{}\u{200b}", solution.label()), &label(solution))
        )
    });
    format!("{header}\n{}", rows.collect::<String>())
}

fn hardening(report: &Report) -> Vec<String> {
    let group = |title: &str,
                 belongs: &dyn Fn(&SolutionEntry) -> bool,
                 note: &dyn Fn(&SolutionEntry) -> String| {
        let members = report.solutions.iter().filter(|solution| belongs(solution));
        section(title, members.map(|solution| format!("{}  {}", solution.name(), note(solution))))
    };
    let verdict = |solution: &SolutionEntry| {
        format!("{}: {}", solution.label(), excerpt::line(&solution.gist()))
    };
    let is_caught = |solution: &SolutionEntry| {
        report.added_tests.iter().any(|test| test.catches.contains(&solution.path))
    };
    let survived = |solution: &SolutionEntry| solution.passed_given_tests == Some(true);

    let mut parts =
        vec![group("Already rejected", &|s| s.verdict.is_some() && !survived(s), &verdict)];
    for test in &report.added_tests {
        let title = format!("New test {} catches", printable(&test.path));
        parts.push(group(&title, &|solution| test.catches.contains(&solution.path), &verdict));
    }
    parts.extend([
        group(
            "Broken, but no test was added",
            &|s| survived(s) && s.failure.is_some() && !is_caught(s),
            &verdict,
        ),
        group("Could not break", &|s| s.verdict == Some(Verdict::AC), &|s| {
            format!("in {}", counted(s.cases, "case"))
        }),
        group("Not judged", &|solution| solution.verdict.is_none(), &SolutionEntry::gist),
        format!(
            "Added {}; the seed was {}.\n",
            counted(report.added_tests.len(), "test"),
            report.seed.unwrap_or_default()
        ),
    ]);
    parts
}
