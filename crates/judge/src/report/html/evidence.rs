//! The part of a page that shows why one program fails.

use anyhow::Result;
use askama::Template;
use knight_gen::support::terminal::printable;

use super::board::{BoardPicture, DRAWN_ROUTES};
use crate::report::excerpt;
use crate::report::schema::{FindingEntry, SolutionEntry};

#[derive(Template)]
#[template(path = "evidence.html")]
pub struct Evidence<'a> {
    solution: &'a SolutionEntry,
    /// The input is none of the tests, and its name would tell nothing.
    is_new: bool,
}

#[derive(Template)]
#[template(path = "secret_lines.html")]
struct SecretLines<'a> {
    /// From runs. Only their places may be shown.
    lines: Vec<&'a FindingEntry>,
    /// From the compiler, which has seen no test.
    warnings: Vec<&'a FindingEntry>,
}

impl<'a> Evidence<'a> {
    pub fn of(solution: &'a SolutionEntry) -> Self {
        Self { solution, is_new: false }
    }

    fn heading(&self, finding: &FindingEntry) -> String {
        finding.heading(self.solution.failure.as_ref())
    }
}

pub fn of_failure(solution: &SolutionEntry, is_new: bool) -> Result<String> {
    Ok(Evidence { solution, is_new }.render()?)
}

/// What a student may learn from `own`, which failed a secret test, beside what `public` shows.
pub fn of_secret_failure(own: &SolutionEntry, public: Option<&SolutionEntry>) -> Result<String> {
    let shown = || public.iter().flat_map(|entry| &entry.findings);
    let is_news =
        |one: &&FindingEntry| shown().all(|it| (&it.file, it.line) != (&one.file, one.line));
    let (lines, warnings) = own.findings.iter().filter(is_news).partition(|it| it.test.is_some());
    Ok(SecretLines { lines, warnings }.render()?)
}
