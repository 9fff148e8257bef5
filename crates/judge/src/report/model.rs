//! The report. Its serialised form is the JSON format that `docs/reports.md` describes.

use knight_core::Diagram;
use serde::Serialize;

use super::excerpt::DiffLine;
use crate::exit::Exit;
use crate::sandbox::Facts;
use crate::verdict::Verdict;

const SCHEMA: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Test,
    Stress,
    Harden,
    Verify,
}

#[derive(Serialize)]
pub struct Report {
    schema: u32,
    pub command: Command,
    pub problem: String,
    pub sandbox: bool,
    pub seed: Option<u64>,
    pub notes: Vec<String>,
    pub faults: Vec<String>,
    pub passed_over: Vec<PassedOver>,
    pub added_tests: Vec<AddedTest>,
    pub test_names: Vec<String>,
    pub solutions: Vec<Solution>,
    #[serde(skip)]
    trouble: Exit,
}

#[derive(Serialize)]
pub struct PassedOver {
    pub path: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct AddedTest {
    pub path: String,
    pub catches: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct Solution {
    pub path: String,
    pub language: Option<String>,
    pub verdict: Option<Verdict>,
    pub reason: Option<String>,
    pub cases: usize,
    pub passed: usize,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mib: Option<u64>,
    pub build_note: Option<String>,
    pub compile_error: Option<String>,
    pub expectation: Option<Expectation>,
    pub passed_given_tests: Option<bool>,
    pub repeat: Option<String>,
    pub tests: Vec<TestRun>,
    pub failure: Option<Failure>,
    /// What having no verdict means for the exit code.
    #[serde(skip)]
    pub trouble: Option<Exit>,
    #[serde(skip)]
    pub lacks_tool: bool,
}

#[derive(Clone, Serialize)]
pub struct Expectation {
    pub folder: String,
    pub met: Option<bool>,
}

#[derive(Clone, Serialize)]
pub struct TestRun {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

#[derive(Clone, Serialize)]
pub struct Failure {
    pub test: String,
    pub message: String,
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub truncated: bool,
    pub stderr: String,
    pub shrunk: bool,
    pub unsteady: bool,
    pub hint: Option<String>,
    pub mistake: Option<String>,
    #[serde(skip)]
    pub diff: Vec<DiffLine>,
    #[serde(skip)]
    pub diagram: Option<Diagram>,
}

impl TestRun {
    pub fn new(name: &str, verdict: Verdict, facts: &Facts) -> Self {
        let [cpu_ms, wall_ms] =
            [facts.cpu, facts.wall].map(|time| time.as_micros() as f64 / 1000.0);
        Self { name: name.to_owned(), verdict, cpu_ms, wall_ms, memory_kib: facts.memory_kib }
    }
}

impl Report {
    pub fn new(command: Command, problem: &str, sandbox: bool) -> Self {
        Self {
            schema: SCHEMA,
            command,
            problem: problem.to_owned(),
            sandbox,
            seed: None,
            notes: Vec::new(),
            faults: Vec::new(),
            passed_over: Vec::new(),
            added_tests: Vec::new(),
            test_names: Vec::new(),
            solutions: Vec::new(),
            trouble: Exit::Done,
        }
    }

    /// Records an error that came after the verdicts, which still stand.
    pub fn fail(&mut self, error: &anyhow::Error) {
        self.notes.push(format!("{error:#}"));
        self.trouble = Exit::of(error);
    }

    pub fn is_interrupted(&self) -> bool {
        self.solutions.iter().any(Solution::is_interrupted)
    }

    pub fn exit(&self) -> Exit {
        let of_solution = |solution: &Solution| match solution.trouble {
            Some(_) if solution.is_skipped() => Exit::Done,
            Some(trouble) => trouble,
            None if solution.is_as_wanted() || self.command == Command::Harden => Exit::Done,
            None => Exit::Rejected,
        };
        let of_tests = if self.faults.is_empty() { Exit::Done } else { Exit::Rejected };
        self.solutions.iter().map(of_solution).fold(of_tests.max(self.trouble), Exit::max)
    }
}

impl Solution {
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

    pub fn slowest_ms(&self) -> Option<f64> {
        self.tests.iter().map(|run| run.cpu_ms).reduce(f64::max)
    }

    pub fn peak_kib(&self) -> Option<u64> {
        self.tests.iter().map(|run| run.memory_kib).max()
    }
}
