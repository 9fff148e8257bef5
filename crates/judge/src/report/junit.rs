//! The report as JUnit XML: a suite for each solution.

use std::time::Duration;

use anyhow::Result;
use knight_gen::support::terminal::printable;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::excerpt;
use super::mutants::{MutantEntry, MutantOutcome};
use super::schema::{FindingEntry, GroupEntry, Report, SolutionEntry};
use crate::verdict::Verdict;

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let mut junit = quick_junit::Report::new(printable(&report.problem));
    let errors = report.problems.iter().filter(|problem| problem.error.is_some());
    if !report.faults.is_empty() || errors.clone().next().is_some() {
        let mut suite = TestSuite::new("test data");
        let fault = |fault: &String| {
            TestCase::new(
                printable(fault),
                problem(NonSuccessKind::Failure, "fault", printable(fault)),
            )
        };
        suite.add_test_cases(report.faults.iter().map(fault));
        suite.add_test_cases(errors.map(|entry| {
            TestCase::new(
                printable(&entry.problem),
                problem(NonSuccessKind::Error, "not verified", entry.remark()),
            )
        }));
        junit.add_test_suite(suite);
    }
    for solution in &report.solutions {
        let mut suite = TestSuite::new(solution.name());
        suite.add_property(("sandbox", if report.sandbox { "true" } else { "false" }));
        suite.add_properties(solution.score.map(|score| ("score".to_owned(), score.to_string())));
        let of_group = |group: &GroupEntry| {
            (format!("score of {}", printable(&group.name)), group.score.to_string())
        };
        suite.add_properties(solution.groups.iter().map(of_group));
        suite.add_properties(solution.is_remembered().then_some(("remembered", "true")));
        if let lines @ [_, ..] = &findings(solution)[..] {
            suite.set_system_out(lines.join("\n"));
        }
        let mutants = report.mutation.iter().flat_map(|results| &results.mutants);
        let mutants = mutants.filter(|mutant| mutant.solution == solution.path).map(of_mutant);
        for mut case in cases(solution).into_iter().chain(mutants) {
            case.set_classname(solution.name());
            suite.add_test_case(case);
        }
        junit.add_test_suite(suite);
    }
    Ok(junit.to_string()?.into())
}

fn problem(kind: NonSuccessKind, label: &str, message: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(label).set_message(message);
    status
}

/// A case for each test; or one for the whole, where single tests do not tell success.
fn cases(solution: &SolutionEntry) -> Vec<TestCase> {
    let mut whole = match solution.verdict {
        None if solution.is_skipped() => TestCaseStatus::skipped(),
        None => problem(NonSuccessKind::Error, &solution.label(), solution.gist()),
        Some(_) if solution.is_as_wanted() => TestCaseStatus::success(),
        Some(_) => problem(NonSuccessKind::Failure, &solution.label(), solution.gist()),
    };
    whole.set_message(solution.gist()).set_description(description(solution));
    let first_failure = solution.tests.iter().position(|run| run.verdict != Verdict::AC);
    // A grader may forgive a failure, or find one where no test does.
    if solution.tests.is_empty()
        || solution.expectation.is_some()
        || first_failure.is_none() != solution.is_as_wanted()
    {
        let plain = if solution.tests.is_empty() { "build" } else { "score" };
        let name = solution
            .expectation
            .as_ref()
            .map_or(plain.to_owned(), |expected| printable(&expected.folder));
        return vec![TestCase::new(name, whole)];
    }
    let mut cases = Vec::new();
    for (index, run) in solution.tests.iter().enumerate() {
        let verdict = run.verdict.to_string();
        let status = match run.verdict {
            Verdict::AC => TestCaseStatus::success(),
            _ if first_failure == Some(index) => whole.clone(),
            _ => problem(NonSuccessKind::Failure, &verdict, verdict.clone()),
        };
        let mut case = TestCase::new(printable(&run.name), status);
        case.set_time(Duration::from_secs_f64(run.wall_ms / 1000.0));
        cases.push(case);
    }
    cases
}

fn of_mutant(mutant: &MutantEntry) -> TestCase {
    let status = match &mutant.hole {
        Some(hole) => {
            let mut status = problem(NonSuccessKind::Failure, mutant.label(), mutant.description());
            let lines = [vec![hole.sentence(mutant.verdict)], excerpt::head(&hole.input, 30)];
            status.set_description(lines.concat().join("\n"));
            status
        }
        None if mutant.outcome == MutantOutcome::Caught => TestCaseStatus::success(),
        None => TestCaseStatus::skipped(),
    };
    TestCase::new(format!("{} (column {})", mutant.heading(), mutant.column), status)
}

fn findings(solution: &SolutionEntry) -> Vec<String> {
    let lines = |finding: &FindingEntry| {
        [vec![finding.heading(solution.failure.as_ref())], finding.evidence()].concat()
    };
    solution.findings.iter().flat_map(lines).chain(solution.debug_remark()).collect()
}

fn description(solution: &SolutionEntry) -> String {
    let Some(failure) = &solution.failure else {
        return solution.compile_error.clone().unwrap_or_default();
    };
    let mut lines = failure.sentences();
    lines.extend(findings(solution));
    lines.push(format!("{}:", failure.input_title()));
    lines.extend(excerpt::head(&failure.input, 30));
    lines.extend(failure.diff.iter().map(|line| format!("{:8}  {}", line.side, line.text)));
    if let Some((title, printed)) = &failure.printed {
        lines.extend([title].into_iter().chain(printed).cloned());
    }
    lines.extend_from_slice(&failure.dialogue);
    lines.extend(failure.stderr_end());
    lines.join("\n")
}
