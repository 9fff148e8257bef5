//! One report for several problems.

use super::schema::{CommandName, ProblemEntry, Report, SCHEMA};
use crate::error::{Exit, Result};

impl Report {
    /// Joins the report of each named problem, or the error that kept it from having one.
    pub fn of_problems(
        name: String,
        is_contained: bool,
        reports: Vec<(String, Result<Self>)>,
    ) -> Self {
        let mut all = Self {
            schema: SCHEMA,
            command: CommandName::Verify,
            problem: name,
            sandbox: is_contained,
            seed: None,
            notes: Vec::new(),
            unchecked: Vec::new(),
            faults: Vec::new(),
            time_limit: None,
            passed_over: Vec::new(),
            added_tests: Vec::new(),
            test_names: Vec::new(),
            solutions: Vec::new(),
            mutation: None,
            class: None,
            problems: Vec::new(),
            trouble: Exit::Done,
        };
        for (problem, report) in reports {
            let exit = report.as_ref().map_or_else(|error| error.exit(), Self::exit);
            all.trouble = all.trouble.max(exit);
            let (error, report) = (report.as_ref().err().map(ToString::to_string), report.ok());
            if let Some(report) = &report {
                let named = |text: &String| format!("{problem}: {text}");
                all.notes.extend(report.notes.iter().map(named));
                all.unchecked.extend(report.unchecked.iter().map(named));
                all.faults.extend(report.faults.iter().map(named));
                all.solutions.extend(report.solutions.iter().cloned());
            }
            all.problems.push(ProblemEntry {
                ok: exit == Exit::Done,
                tests: report.as_ref().map_or(0, |report| report.test_names.len()),
                time_limit: report.as_ref().and_then(|report| report.time_limit.clone()),
                problem,
                error,
                report,
            });
        }
        all
    }
}
