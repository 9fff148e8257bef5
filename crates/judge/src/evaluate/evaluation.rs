//! What became of one solution.

use std::collections::HashSet;
use std::path::PathBuf;

use knight_core::Diagram;
use knight_gen::Hint;

use super::{Measurement, Reason, Score};
use crate::build::CompileErrors;
use crate::compare::Comparison;
use crate::error::Error;
use crate::run::Line;
use crate::sandbox::Refusal;
use crate::task::{Limits, Test};
use crate::verdict::Verdict;

const MAX_FINDINGS: usize = 5;

pub enum Evaluation {
    /// Through no fault of its own.
    NotJudged(Error),
    CompileError(CompileErrors),
    Judged(Box<Judged>),
}

pub struct Judged {
    pub limits: Limits,
    /// The name of what it ran as, such as PyPy.
    pub language: String,
    /// The fallback that it needed to build.
    pub build_note: Option<String>,
    /// Otherwise the cases were made for a search.
    pub is_on_given_tests: bool,
    pub cases: usize,
    pub runs: Vec<Measurement>,
    pub failure: Option<Box<Failure>>,
    pub score: Option<Score>,
    /// From the compiler and from debug runs.
    pub findings: Vec<Finding>,
    pub debug_gap: Option<DebugGap>,
}

/// A place in a solution's source at which something goes wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub path: PathBuf,
    /// From 1.
    pub line: usize,
    /// The text of that line.
    pub source: String,
    pub message: String,
    /// The test on which a run showed it.
    pub test: Option<String>,
    /// That test's input, if nothing else shows it.
    pub input: Option<Vec<u8>>,
}

/// Why debug runs may have missed something.
#[derive(Clone, Debug, PartialEq)]
pub enum DebugGap {
    /// They could not be made, for this reason.
    NoRuns(Error),
    /// This many tests were too large for them.
    Unfinished(usize),
    /// A sanitizer stopped one, and its trace has no line of the source.
    NoLine,
    /// One got this verdict on this test, and named no line.
    Differs(Verdict, String),
}

/// A way in which an output is wrong although the values in it are right.
#[derive(Clone, Debug, PartialEq)]
pub enum OutputSlip {
    /// Such as this.
    ExtraText(String),
    Case {
        answer: String,
        output: String,
    },
    /// With the power of ten that would do as a tolerance, unless the problem has one.
    LateDigits {
        answer: String,
        output: String,
        tolerance: Option<i32>,
    },
    Order,
}

/// The first failure, explained.
pub struct Failure {
    /// The test as it came, if a smaller one is shown.
    pub found: Option<Test>,
    /// The smallest one that fails in the same way. The fields below are about this one.
    pub shown: Test,
    pub reason: Reason,
    pub run: Measurement,
    pub output: Vec<u8>,
    pub stderr: String,
    /// `None` where the answer is not an output.
    pub comparison: Option<Comparison>,
    pub dialogue: Vec<Line>,
    pub clues: Vec<Clue>,
    /// A fresh run on the same input did something else.
    pub is_unsteady: bool,
    pub hint: Option<Hint>,
    pub slip: Option<OutputSlip>,
    /// What that run itself showed.
    pub findings: Vec<Finding>,
    pub diagram: Option<Diagram>,
}

/// Something that was noticed about a failure, and may be its cause.
#[derive(Clone, Debug, PartialEq)]
pub enum Clue {
    /// It looked for this file, and left standard input unread.
    ReadsFile(String),
    /// It wrote this file, and printed nothing.
    WritesFile(String),
    /// It crashed after printing the right answer.
    OutputWasRight,
    Refused(Refusal),
    /// It tried to write this file, and the problem allows none.
    MayNotWrite(String),
    /// It left no output, and the problem has these files in place of the standard streams.
    NamedFiles {
        input: Option<String>,
        output: Option<String>,
    },
    /// It is too slow, and contests would run it on this.
    NotInContestForm(String),
    /// This folder was left out of that environment variable.
    Withheld {
        folder: PathBuf,
        variable: String,
    },
}

impl Evaluation {
    pub fn judged(&self) -> Option<&Judged> {
        match self {
            Self::Judged(judged) => Some(judged),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.judged()?.failure.as_deref()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::NotJudged(_) => None,
            Self::CompileError(_) => Some(Verdict::CE),
            Self::Judged(judged) => Some(judged.verdict()),
        }
    }
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        let of_failure = self.failure.as_ref().map(|failure| failure.reason.verdict());
        of_failure.or(self.score.as_ref().map(|score| score.verdict)).unwrap_or(Verdict::AC)
    }

    /// The likeliest cause first, and one for each line.
    pub fn all_findings(&self) -> Vec<&Finding> {
        let mut lines = HashSet::new();
        let all = self.failure.iter().flat_map(|failure| &failure.findings).chain(&self.findings);
        all.filter(|finding| lines.insert((&finding.path, finding.line)))
            .take(MAX_FINDINGS)
            .collect()
    }

    pub fn passed(&self) -> usize {
        let failed = self.runs.iter().filter(|run| run.verdict != Verdict::AC).count();
        self.cases - failed.max(self.failure.is_some().into())
    }
}
