//! What became of one student's program, and what they and their teacher see of that.

use std::collections::HashMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::class::{Marked, SMALLEST_TESTS};
use crate::evaluate::Evaluation;
use crate::report::html::evidence;
use crate::report::mapping::rounded;
use crate::report::schema::{GroupEntry, SolutionEntry};
use crate::task::TestSet;
use crate::verdict::Verdict;

/// In the form in which it is kept for the next run.
#[derive(Serialize, Deserialize)]
pub struct Graded {
    pub(super) verdict: Option<Verdict>,
    pub(super) score: f64,
    pub(super) verdicts: Vec<Option<Verdict>>,
    pub(super) groups: Vec<GroupEntry>,
    pub(super) remarks: Vec<String>,
    /// That is why it does not build.
    pub defines_twice: bool,
    pub explanation: Explanation,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Explanation {
    /// See `Marked::cause`.
    pub cause: String,
    /// The one that the student sees, unless it is a sample's.
    pub new_input: Option<String>,
    pub(super) gist: String,
    /// Its name, and the hint.
    pub(in crate::report) mistake: Option<(String, String)>,
    /// In HTML, and free of all that comes from a secret test but line numbers.
    pub(in crate::report) for_student: String,
    /// In HTML, what the teacher sees beside that.
    pub(in crate::report) for_teacher: String,
}

impl Explanation {
    /// `own` is on the tests, and `public` on a sample or a new input.
    pub fn new(
        cause: String,
        own: &SolutionEntry,
        public: Option<&SolutionEntry>,
        tests: &TestSet,
    ) -> Result<Self> {
        let is_sample = |entry: &SolutionEntry| {
            entry.failure.as_ref().is_some_and(|it| tests.samples.contains(&it.test))
        };
        let mut for_student = match public {
            Some(public) => evidence::of_failure(public, !is_sample(public))?,
            None if own.compile_error.is_some() => evidence::of_failure(own, false)?,
            None => String::new(),
        };
        let mut for_teacher = String::new();
        if own.failure.is_some() && !is_sample(own) {
            for_student += &evidence::of_secret_failure(own, public)?;
            for_teacher = evidence::of_failure(own, false)?;
        }
        let failures =
            || public.into_iter().chain([own]).filter_map(|entry| entry.failure.as_ref());
        let shown = public.and_then(|entry| entry.failure.as_ref());
        let has_news = |entry: &&SolutionEntry| {
            !entry.findings.is_empty() || entry.failure.iter().any(|it| it.hint.is_some())
        };
        Ok(Self {
            cause,
            new_input: shown
                .filter(|it| it.shrunk || !tests.samples.contains(&it.test))
                .map(|it| it.input.clone()),
            gist: public.filter(has_news).unwrap_or(own).gist(),
            mistake: failures()
                .find_map(|failure| failure.mistake.clone().zip(failure.hint.clone())),
            for_student,
            for_teacher,
        })
    }
}

impl Graded {
    pub fn new(
        own: SolutionEntry,
        marked: &Marked,
        score: f64,
        tests: &TestSet,
        explanation: Explanation,
    ) -> Self {
        let by_name: HashMap<_, _> = own.tests.iter().map(|run| (&run.name, run.verdict)).collect();
        let cut = format!(
            "it timed out on each of the {SMALLEST_TESTS} smallest tests, so the others were not run"
        );
        Self {
            verdict: own.verdict,
            score: rounded(score),
            verdicts: tests.tests.iter().map(|test| by_name.get(&test.name).copied()).collect(),
            defines_twice: matches!(&marked.evaluation, Evaluation::CompileError(it) if it.defines_twice()),
            remarks: marked.was_cut_short.then_some(cut).into_iter().collect(),
            groups: own.groups,
            explanation,
        }
    }
}
