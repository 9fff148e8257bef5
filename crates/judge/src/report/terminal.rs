//! The report for a terminal. Colour only repeats what the words say.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};
use knight_core::{Diagram, counted};
use knight_gen::support::terminal::{printable, shown};

use super::class::{ClassResults, MovedMark, StudentEntry};
use super::excerpt::{self, DiffLine};
use super::mutants::MutationResults;
use super::schema::{CommandName, FailureEntry, ProblemEntry, Report, SolutionEntry, TimeLimit};
use super::table::{TITLE, styled, table};
use crate::verdict::Verdict;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const LIST_LINES: usize = 8;
const INPUT_LINES: usize = 26;
const SCREEN_WIDTH: usize = 80;
const SHOWN_HOLES: usize = 10;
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

fn causes_of(solution: &SolutionEntry) -> String {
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

fn joined(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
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
        (CommandName::Grade, _) => parts.extend(report.class.iter().flat_map(class)),
        (_, []) => {}
        (CommandName::Harden, _) => parts.extend(hardening(report)),
        (CommandName::Mutate, all) => {
            let wrong = all.iter().filter(|solution| !solution.is_as_wanted());
            parts.extend(
                wrong.map(|it| detail(report, it) + "It cannot be mutated unless it passes.\n"),
            );
            parts.extend(report.mutation.iter().flat_map(|results| mutation(report, results)));
        }
        (CommandName::Stress, all) | (CommandName::Test, all @ [_]) => {
            parts.extend(all.iter().map(|solution| detail(report, solution)));
            parts.push(saved);
        }
        (CommandName::Test | CommandName::Verify, all) => {
            let failed = all.iter().filter(|solution| {
                solution.verdict.is_some()
                    && !(solution.is_as_wanted() && causes_of(solution).is_empty())
            });
            let few = report.command == CommandName::Verify || all.len() <= MOST_IN_DETAIL;
            parts.extend(
                failed
                    .take(if few { MOST_IN_DETAIL } else { 0 })
                    .map(|solution| detail(report, solution)),
            );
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

fn label(solution: &SolutionEntry) -> String {
    styled(tone(solution.is_as_wanted()), solution.label())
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

fn groups(solution: &SolutionEntry) -> String {
    let names: Vec<_> = solution.groups.iter().map(|group| printable(&group.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let lines = names.iter().zip(&solution.groups);
    section(
        "Groups",
        lines.map(|(name, group)| format!("{name:width$}  {:7}  {}", group.label(), group.score)),
    )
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

fn mutation(report: &Report, results: &MutationResults) -> Vec<String> {
    if results.searches.is_empty() {
        return Vec::new();
    }
    // Holes on one line, or with one input, mostly show the same gap.
    let (mut lines, mut inputs) = (HashSet::new(), HashSet::new());
    let mut holes: Vec<_> = results.holes().collect();
    holes.sort_by_cached_key(|(mutant, hole)| {
        (!inputs.insert(&hole.input), !lines.insert((&mutant.file, mutant.line)))
    });
    let others = holes.split_off(holes.len().min(SHOWN_HOLES)).len();
    holes.sort_by_key(|(mutant, _)| (&mutant.file, mutant.line));
    let mut parts: Vec<_> = holes
        .iter()
        .map(|(mutant, hole)| {
            let input = excerpt::head(&hole.input, LIST_LINES).into_iter();
            let code = format!("{:>3}| {}", mutant.line, mutant.changed_line);
            let evidence = [code, hole.sentence(mutant.verdict)].into_iter();
            section(&mutant.heading(), evidence.chain(input.map(|line| format!("  {line}"))))
        })
        .collect();
    if others > 0 {
        parts.push(format!(
            "... and {}; --html and --json list all\n",
            counted(others, "more hole")
        ));
    }
    let rows = results.rows().into_iter().map(|(cells, is_good)| (cells, tone(is_good)));
    parts.push(table(&MutationResults::COLUMNS, MutationResults::HOLES, rows.collect()));
    parts.extend(report.redundancy().map(|sentence| {
        format!("{sentence}: {}\n", excerpt::line(&results.redundant_tests.join(", ")))
    }));
    parts.extend(report.additions().map(|sentence| sentence + "\n"));
    let seed = report.seed.map_or(String::new(), |seed| format!("; the seed was {seed}"));
    parts.push(format!("{}{seed}\n", results.tally()));
    parts
}

fn class(class: &ClassResults) -> [String; 4] {
    let row = |it: &StudentEntry| {
        let cells = [
            it.name(),
            printable(&it.id),
            it.label(),
            class.points(it),
            excerpt::line(&it.summary()),
        ];
        (cells.to_vec(), tone(it.verdict == Some(Verdict::AC)))
    };
    let header = ["student", "id", "verdict", "mark", "remarks"];
    [
        table(&header, 2, class.students.iter().map(row).collect()),
        section("Marks that moved", class.moved_marks.iter().map(MovedMark::in_words)),
        section("Files", class.files.iter().map(|(path, what)| format!("{}: {what}", shown(path)))),
        format!("{}\n", class.tally()),
    ]
}
