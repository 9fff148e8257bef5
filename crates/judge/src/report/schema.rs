//! The report. Its serialised form is the JSON format that `docs/reports.md` describes. The
//! formats only read it.

use std::path::Path;

use knight_core::Diagram;
use knight_gen::support::terminal::spelled;
use serde::{Deserialize, Serialize};

use super::class::ClassResults;
use super::excerpt::DiffLine;
use super::mutants::MutationResults;
use crate::error::Exit;
use crate::verdict::Verdict;

pub(super) const SCHEMA: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CommandName {
    Test,
    Stress,
    Grade,
    Harden,
    Mutate,
    Verify,
}

#[derive(Serialize)]
pub struct Report {
    pub(super) schema: u32,
    pub(super) command: CommandName,
    pub(super) problem: String,
    pub(super) sandbox: bool,
    pub(super) seed: Option<u64>,
    pub(super) notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unchecked: Vec<String>,
    pub(super) faults: Vec<String>,
    pub(super) time_limit: Option<TimeLimit>,
    pub(super) passed_over: Vec<PassedOver>,
    pub(super) added_tests: Vec<AddedTest>,
    pub(super) test_names: Vec<String>,
    pub(super) solutions: Vec<SolutionEntry>,
    #[serde(flatten)]
    pub(super) mutation: Option<MutationResults>,
    #[serde(flatten)]
    pub class: Option<ClassResults>,
    /// Where several were verified. The lists above then hold the entries of all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) problems: Vec<ProblemEntry>,
    /// For an error that came after the verdicts, which still stand.
    #[serde(skip)]
    pub(super) trouble: Exit,
}

#[derive(Serialize)]
pub struct ProblemEntry {
    pub(super) problem: String,
    pub(super) ok: bool,
    /// Why it could not be verified.
    pub(super) error: Option<String>,
    pub(super) tests: usize,
    pub(super) time_limit: Option<TimeLimit>,
    #[serde(skip)]
    pub(super) report: Option<Report>,
}

#[derive(Clone, Default, Serialize)]
pub struct TimeLimit {
    pub(super) ms: u64,
    pub(super) inferred: bool,
    pub(super) slowest_accepted: Option<TimedRun>,
    pub(super) fastest_too_slow: Option<TimedRun>,
    /// What a setter should know about its margins.
    #[serde(skip)]
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct TimedRun {
    pub(super) path: String,
    pub(super) test: String,
    pub(super) cpu_ms: f64,
    pub(super) stopped: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GroupEntry {
    pub(super) name: String,
    pub(super) verdict: Option<Verdict>,
    pub(super) score: f64,
}

#[derive(Serialize)]
pub struct PassedOver {
    pub(super) path: String,
    pub(super) reason: String,
}

#[derive(Serialize)]
pub struct AddedTest {
    pub(super) path: String,
    pub(super) catches: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct SolutionEntry {
    pub(super) path: String,
    pub(super) language: Option<String>,
    pub(super) verdict: Option<Verdict>,
    pub(super) reason: Option<String>,
    pub(super) cases: usize,
    pub(super) passed: usize,
    pub(super) score: Option<f64>,
    pub(super) best_score: Option<f64>,
    pub(super) groups: Vec<GroupEntry>,
    pub(super) time_limit_ms: Option<u64>,
    pub(super) memory_limit_mib: Option<u64>,
    pub(super) build_note: Option<String>,
    pub(super) compile_error: Option<String>,
    pub(super) expectation: Option<Expectation>,
    pub(super) passed_given_tests: Option<bool>,
    pub(super) repeat: Option<String>,
    pub(super) tests: Vec<TestRun>,
    pub(super) failure: Option<FailureEntry>,
    pub(super) findings: Vec<FindingEntry>,
    pub(super) debug_note: Option<String>,
    /// The line of `compile_error` that says most.
    #[serde(skip)]
    pub(super) first_error: Option<String>,
    /// What having no verdict means for the exit code.
    #[serde(skip)]
    pub(super) trouble: Option<Exit>,
    #[serde(skip)]
    pub(super) lacks_tool: bool,
}

#[derive(Clone, Serialize)]
pub struct FindingEntry {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) source: String,
    pub(super) message: String,
    pub(super) test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) input: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Expectation {
    pub(super) folder: String,
    pub(super) met: Option<bool>,
    pub(super) surprise: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct TestRun {
    pub(super) name: String,
    pub(super) verdict: Verdict,
    pub(super) cpu_ms: f64,
    pub(super) wall_ms: f64,
    pub(super) memory_kib: u64,
    pub(super) remembered: bool,
}

#[derive(Clone, Serialize)]
pub struct FailureEntry {
    pub(super) test: String,
    pub(super) message: String,
    pub(super) input: String,
    pub(super) expected: String,
    pub(super) actual: String,
    pub(super) truncated: bool,
    pub(super) stderr: String,
    pub(super) shrunk: bool,
    pub(super) unsteady: bool,
    pub(super) hint: Option<String>,
    pub(super) mistake: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) dialogue: Vec<String>,
    /// For a time-out, the end of the output under its title.
    #[serde(skip)]
    pub(super) printed: Option<(String, Vec<String>)>,
    #[serde(skip)]
    pub(super) diff: Vec<DiffLine>,
    #[serde(skip)]
    pub(super) diagram: Option<Diagram>,
}

impl Report {
    /// The report of each problem: this one, unless it joins several.
    pub(super) fn parts(&self) -> Vec<&Self> {
        match self.problems.is_empty() {
            true => vec![self],
            false => self.problems.iter().filter_map(|problem| problem.report.as_ref()).collect(),
        }
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// For a file of a class that its teacher has `edited`, and whose `newer` form lies elsewhere.
    pub fn note_kept_file(&mut self, edited: &Path, newer: &Path) {
        let [old, new] = [edited, newer].map(spelled);
        let zip = if edited.ends_with("feedback.html") { ", also in the zip" } else { "" };
        self.notes.push(format!(
            "{old} is not as the judge wrote it, so it is kept{zip}; the new one is {new}"
        ));
        for (path, _) in self
            .class
            .iter_mut()
            .flat_map(|class| &mut class.files)
            .filter(|(path, _)| path == edited)
        {
            *path = newer.to_owned();
        }
    }

    pub(super) fn has_scores(&self) -> bool {
        self.solutions.iter().any(|solution| solution.score.is_some())
    }

    pub fn exit(&self) -> Exit {
        let of_solution = |solution: &SolutionEntry| match solution.exit() {
            Exit::Rejected if self.command == CommandName::Harden => Exit::Done,
            // There, 1 means a hole.
            Exit::Rejected if self.command == CommandName::Mutate => Exit::BadCall,
            exit => exit,
        };
        let has_holes = self.mutation.as_ref().is_some_and(|it| it.holes().next().is_some());
        let of_tests =
            if self.faults.is_empty() && !has_holes { Exit::Done } else { Exit::Rejected };
        let of_students = self.class.iter().flat_map(|it| &it.students).filter_map(|it| it.trouble);
        self.solutions
            .iter()
            .map(of_solution)
            .chain(of_students)
            .fold(of_tests.max(self.trouble), Exit::max)
    }
}

impl SolutionEntry {
    pub fn exit(&self) -> Exit {
        match self.trouble {
            Some(_) if self.is_skipped() => Exit::Done,
            Some(trouble) => trouble,
            None if self.is_as_wanted() => Exit::Done,
            None => Exit::Rejected,
        }
    }

    pub fn has_failure(&self) -> bool {
        self.failure.is_some()
    }

    pub fn is_interrupted(&self) -> bool {
        self.trouble == Some(Exit::Interrupted)
    }

    /// Whether it is a package's submission that has no compiler here.
    pub fn is_skipped(&self) -> bool {
        self.lacks_tool && self.expectation.is_some()
    }

    /// Whether it is accepted or, in a package, has the verdict that is expected of it.
    pub fn is_as_wanted(&self) -> bool {
        self.expectation
            .as_ref()
            .map_or(self.verdict == Some(Verdict::AC), |expected| expected.met == Some(true))
    }

    pub fn is_remembered(&self) -> bool {
        self.tests.iter().any(|run| run.remembered)
    }

    pub fn slowest_ms(&self) -> Option<f64> {
        self.tests.iter().map(|run| run.cpu_ms).reduce(f64::max)
    }

    pub fn peak_kib(&self) -> Option<u64> {
        self.tests.iter().map(|run| run.memory_kib).max()
    }
}
