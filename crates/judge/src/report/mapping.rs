//! From what a command found to the report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use knight_gen::support::terminal::spelled;

use super::class::ClassResults;
use super::excerpt;
use super::message::{message, of_debug_gap, of_slip, of_surprise};
use super::mutants::MutationResults;
use super::schema::{
    AddedTest, CommandName, Expectation, FailureEntry, FindingEntry, GroupEntry, PassedOver,
    Report, SCHEMA, SolutionEntry, TestRun, TimeLimit,
};
use crate::build::language::Language;
use crate::error::{Error, Exit};
use crate::evaluate::{Evaluation, Failure, Finding, GroupScore, Measurement, Surprise};
use crate::task::TestSet;
use crate::verdict::Verdict;

const MAX_FINDING_CHARS: usize = 2000;
const MAX_STDERR_BYTES: usize = 8 << 10;

/// All that a command found.
pub struct Results<'a> {
    pub heading: Heading,
    pub work: Work,
    pub tests: &'a TestSet,
    /// Files among the solutions that were not judged, each with the reason.
    pub passed_over: &'a [(PathBuf, String)],
    /// Each was mapped as soon as it was judged, which cuts its texts to size.
    pub solutions: Vec<SolutionEntry>,
}

pub struct Heading {
    pub problem: String,
    pub is_contained: bool,
    pub notes: Vec<String>,
    pub time_limit: TimeLimit,
}

/// The command, with what only it has.
pub enum Work {
    Test { saved: Saved },
    Verify { unchecked: Vec<String> },
    Stress { seed: u64, saved: Saved },
    Harden { seed: u64, saved: Saved },
    Grade { class: ClassResults },
    Mutate { seed: Option<u64>, saved: Saved, results: MutationResults },
}

/// The tests that a command saved, and what kept it from saving others.
#[derive(Clone, Default)]
pub struct Saved {
    pub tests: Vec<Addition>,
    pub errors: Vec<Error>,
}

impl Saved {
    pub fn join(parts: Vec<Self>) -> Self {
        let (tests, errors): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.tests, part.errors)).unzip();
        Self { tests: tests.concat(), errors: errors.concat() }
    }
}

/// A test that was saved, and the solutions that it catches.
#[derive(Clone)]
pub struct Addition {
    pub input: PathBuf,
    pub catches: Vec<PathBuf>,
}

/// Why a solution was judged.
#[derive(Clone)]
pub enum Role<'a> {
    Tested,
    Verified {
        folder: &'a str,
        surprise: Option<Surprise>,
    },
    /// With the command that repeats its find, if there is one.
    Stressed {
        repeat: Option<String>,
    },
    Hardened,
}

impl From<Results<'_>> for Report {
    fn from(Results { heading, work, tests, passed_over, solutions }: Results) -> Self {
        let unchecked = match &work {
            Work::Verify { unchecked } => unchecked.clone(),
            _ => Vec::new(),
        };
        let (mut mutation, mut class) = (None, None);
        let (command, seed, saved) = match work {
            Work::Grade { class: results } => {
                class = Some(results);
                (CommandName::Grade, None, Saved::default())
            }
            Work::Mutate { seed, saved, results } => {
                mutation = Some(results);
                (CommandName::Mutate, seed, saved)
            }
            Work::Test { saved } => (CommandName::Test, None, saved),
            Work::Verify { .. } => (CommandName::Verify, None, Saved::default()),
            Work::Stress { seed, saved } => (CommandName::Stress, Some(seed), saved),
            Work::Harden { seed, saved } => (CommandName::Harden, Some(seed), saved),
        };
        let added_test = |Addition { input, catches }: &Addition| AddedTest {
            path: spelled(input),
            catches: catches.iter().map(|path| spelled(path)).collect(),
        };
        Self {
            schema: SCHEMA,
            command,
            problem: heading.problem,
            sandbox: heading.is_contained,
            seed,
            unchecked,
            notes: [
                heading.notes,
                heading.time_limit.notes.clone(),
                tests.notes.clone(),
                saved.errors.iter().map(Error::to_string).collect(),
            ]
            .concat(),
            time_limit: tests.faults.is_empty().then_some(heading.time_limit),
            faults: tests.faults.clone(),
            passed_over: passed_over
                .iter()
                .map(|(path, reason)| PassedOver { path: spelled(path), reason: reason.clone() })
                .collect(),
            added_tests: saved.tests.iter().map(added_test).collect(),
            test_names: tests.tests.iter().map(|test| test.name.clone()).collect(),
            solutions,
            mutation,
            class,
            problems: Vec::new(),
            trouble: saved.errors.iter().map(Error::exit).max().unwrap_or(Exit::Done),
        }
    }
}

impl SolutionEntry {
    pub fn new(
        path: &Path,
        language: Option<&Language>,
        evaluation: &Evaluation,
        role: Role,
    ) -> Self {
        let known = Self {
            path: spelled(path),
            language: language.map(|language| language.name.clone()),
            verdict: evaluation.verdict(),
            ..Self::of_role(role, evaluation)
        };
        match evaluation {
            Evaluation::NotJudged(error) => Self {
                reason: Some(error.to_string()),
                trouble: Some(error.exit()),
                lacks_tool: matches!(error, Error::MissingTool(_)),
                ..known
            },
            Evaluation::CompileError(errors) => Self {
                compile_error: Some(excerpt::first_errors(errors)),
                first_error: excerpt::head(errors.gist(), 1).into_iter().next(),
                ..known
            },
            Evaluation::Judged(judged) => Self {
                language: Some(judged.language.clone()),
                score: judged.score.as_ref().map(|score| rounded(score.total.score)),
                best_score: judged.score.as_ref().and_then(|score| score.best),
                groups: judged
                    .score
                    .iter()
                    .flat_map(|score| &score.groups)
                    .map(GroupEntry::from)
                    .collect(),
                cases: judged.cases,
                passed: judged.passed(),
                time_limit_ms: Some(judged.limits.time.as_millis() as u64),
                memory_limit_mib: Some(judged.limits.memory_mib),
                build_note: judged.build_note.clone(),
                tests: judged.runs.iter().map(TestRun::from).collect(),
                failure: judged.failure.as_deref().map(FailureEntry::from),
                findings: judged.all_findings().into_iter().map(FindingEntry::from).collect(),
                debug_note: judged.debug_gap.as_ref().map(of_debug_gap),
                ..known
            },
        }
    }

    fn of_role(role: Role, evaluation: &Evaluation) -> Self {
        let blank = Self::default();
        match role {
            Role::Tested => blank,
            Role::Stressed { repeat } => Self { repeat, ..blank },
            Role::Hardened => {
                let passed_given_tests =
                    evaluation.judged().map(|judged| !judged.is_on_given_tests);
                Self { passed_given_tests, ..blank }
            }
            Role::Verified { folder, surprise } => {
                let met = evaluation.verdict().map(|_| surprise.is_none());
                let surprise =
                    surprise.filter(|_| met.is_some()).map(|it| of_surprise(&it, folder));
                Self {
                    expectation: Some(Expectation { folder: folder.to_owned(), met, surprise }),
                    ..blank
                }
            }
        }
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Without the noise that adding up shares leaves.
pub(super) fn rounded(score: f64) -> f64 {
    format!("{score:.6}").parse::<f64>().map_or(score, |score| score + 0.0)
}

impl From<&GroupScore> for GroupEntry {
    fn from(GroupScore { name, grade }: &GroupScore) -> Self {
        Self {
            name: name.clone(),
            verdict: grade.map(|it| it.verdict),
            score: grade.map_or(0.0, |it| rounded(it.score)),
        }
    }
}

impl From<&Measurement> for TestRun {
    fn from(run: &Measurement) -> Self {
        let [cpu_ms, wall_ms] = [run.cpu, run.wall].map(milliseconds);
        Self {
            name: run.test.clone(),
            verdict: run.verdict,
            cpu_ms,
            wall_ms,
            memory_kib: run.memory_kib,
            remembered: run.is_remembered,
        }
    }
}

impl From<&Finding> for FindingEntry {
    fn from(finding: &Finding) -> Self {
        Self {
            file: spelled(&finding.path),
            line: finding.line,
            source: finding.source.chars().take(MAX_FINDING_CHARS).collect(),
            message: finding.message.chars().take(MAX_FINDING_CHARS).collect(),
            test: finding.test.clone(),
            input: finding.input.as_deref().map(excerpt::start),
        }
    }
}

impl From<&Failure> for FailureEntry {
    fn from(failure: &Failure) -> Self {
        let Failure { found, shown, output, comparison, hint, .. } = failure;
        let hint = hint.clone().or(failure.slip.as_ref().map(of_slip));
        let is_late =
            failure.reason.verdict() == Verdict::TLE && !output.is_empty() && comparison.is_some();
        let stderr = failure.stderr.as_bytes();
        let shows_output = matches!(failure.reason.verdict(), Verdict::WA | Verdict::RE);
        let comparison = comparison.filter(|it| shows_output && !it.accepts(&shown.answer, output));
        Self {
            test: found.as_ref().unwrap_or(shown).name.clone(),
            message: message(
                &failure.reason,
                &failure.clues,
                if failure.dialogue.is_empty() { "checker" } else { "interactor" },
            ),
            input: excerpt::start(&shown.input),
            expected: excerpt::start(&shown.answer),
            actual: excerpt::start(output),
            truncated: [&shown.input, &shown.answer, output]
                .iter()
                .any(|text| text.len() > excerpt::MAX_BYTES),
            stderr: excerpt::start(&stderr[stderr.len().saturating_sub(MAX_STDERR_BYTES)..]),
            shrunk: found.as_ref().is_some_and(|found| found.input != shown.input),
            unsteady: failure.is_unsteady,
            hint: hint.as_ref().map(|hint| hint.sentence.clone()),
            mistake: hint.as_ref().map(|hint| hint.name.clone()),
            dialogue: excerpt::dialogue(&failure.dialogue),
            printed: is_late.then(|| excerpt::printed(&shown.answer, output)),
            diff: comparison.map_or(Vec::new(), |it| excerpt::diff(&shown.answer, output, it)),
            diagram: failure.diagram.clone(),
        }
    }
}
