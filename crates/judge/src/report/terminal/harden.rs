//! What `harden` did about each solution.

use knight_core::counted;
use knight_gen::support::terminal::printable;

use super::section;
use crate::report::excerpt;
use crate::report::schema::{Report, SolutionEntry};
use crate::verdict::Verdict;

pub fn parts(report: &Report) -> Vec<String> {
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
