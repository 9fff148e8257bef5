//! The report as one self-contained page. The template escapes every text.

mod board;
mod class;
pub(super) mod evidence;

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use class::ClassSection;
pub use class::feedback;
use evidence::Evidence;
use knight_gen::support::terminal::printable;

use super::excerpt;
use super::mutants::{MutantEntry, MutantOutcome, MutationResults};
use super::schema::{CommandName, ProblemEntry, Report, SolutionEntry, TestRun};
use crate::verdict::Verdict;

/// More columns than this would tell a reader nothing, and make the page huge.
const GRID_TESTS: usize = 200;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    sections: Vec<Section<'a>>,
    mutation: Option<MutationSection<'a>>,
    class: Option<ClassSection<'a>>,
}

/// Takes the place of the sections.
#[derive(Template)]
#[template(path = "mutation.html")]
struct MutationSection<'a> {
    report: &'a Report,
    results: &'a MutationResults,
}

impl MutationSection<'_> {
    /// Those on a line that the tests do not catch, the holes first.
    fn open_mutants(&self, file: &str, line: usize) -> Vec<&MutantEntry> {
        let own = self.results.mutants.iter().filter(|it| it.line == line && it.file == file);
        let mut open: Vec<_> = own.filter(|it| it.outcome != MutantOutcome::Caught).collect();
        open.sort_by_key(|mutant| mutant.hole.is_none());
        open
    }
}

/// The part of the page for one problem.
#[derive(Template)]
#[template(path = "problem.html")]
struct Section<'a> {
    report: &'a Report,
    /// What its anchors start with.
    id: String,
    /// Each hint with the numbers of the solutions that share it, the most common first.
    mistakes: Vec<(&'a str, Vec<usize>)>,
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let id =
        |number| if report.problems.is_empty() { "s".to_owned() } else { format!("p{number}s") };
    let sections = (0..).zip(report.parts()).map(|(number, part)| Section::new(part, id(number)));
    let mutation = report.mutation.as_ref().map(|results| MutationSection { report, results });
    let class = report.class.as_ref().map(|class| ClassSection { report, class });
    let sections =
        if mutation.is_some() || class.is_some() { Vec::new() } else { sections.collect() };
    Ok(Page { report, sections, mutation, class }.render()?.into())
}

impl<'a> Section<'a> {
    fn new(report: &'a Report, id: String) -> Self {
        let mut mistakes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (number, solution) in report.solutions.iter().enumerate() {
            if let Some(hint) =
                solution.failure.as_ref().and_then(|failure| failure.hint.as_deref())
            {
                mistakes.entry(hint).or_default().push(number);
            }
        }
        let mut mistakes: Vec<_> = mistakes.into_iter().collect();
        mistakes.sort_by_key(|(_, solutions)| std::cmp::Reverse(solutions.len()));
        Self { report, id, mistakes }
    }

    fn columns(&self) -> &[String] {
        columns(self.report)
    }

    /// The run of `solution` on each column's test, up to the last that it has.
    fn row<'b>(&self, solution: &'b SolutionEntry) -> Vec<Option<&'b TestRun>> {
        let mut runs = solution.tests.iter().peekable();
        let cells = self
            .columns()
            .iter()
            .map_while(|name| runs.peek().is_some().then(|| runs.next_if(|run| run.name == *name)));
        cells.collect()
    }

    /// Those of the groups, which are the same for every solution that was judged.
    fn group_names(&self) -> Vec<String> {
        let groups = self
            .report
            .solutions
            .iter()
            .map(|solution| &solution.groups)
            .find(|groups| !groups.is_empty());
        groups.into_iter().flatten().map(|group| printable(&group.name)).collect()
    }
}

/// The tests that a grid shows.
fn columns(report: &Report) -> &[String] {
    &report.test_names[..report.test_names.len().min(GRID_TESTS)]
}

fn has_details(solution: &SolutionEntry) -> bool {
    solution.failure.is_some()
        || solution.compile_error.is_some()
        || !solution.findings.is_empty()
        || solution.debug_note.is_some()
}

/// The style of a verdict's badge.
fn tone(solution: &SolutionEntry) -> &'static str {
    match solution.verdict {
        None => "none",
        Some(_) if solution.is_as_wanted() => "good",
        Some(_) => "bad",
    }
}

fn initial(verdict: &Verdict) -> String {
    verdict.to_string()[..1].to_owned()
}
