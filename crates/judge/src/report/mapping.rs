//! From what a command found to the report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use knight_gen::support::terminal::spelled;

use super::excerpt;
use super::message::{message, of_surprise};
use super::schema::{
    AddedTest, CommandName, Expectation, FailureEntry, GroupEntry, PassedOver, Report, SCHEMA,
    SolutionEntry, TestRun, TimeLimit,
};
use crate::build::language::Language;
use crate::error::{Error, Exit};
use crate::evaluate::{Evaluation, Failure, GroupScore, Measurement, Surprise};
use crate::task::TestSet;
use crate::verdict::Verdict;

/// All that a command found.
pub struct Results {
    pub heading: Heading,
    pub work: Work,
    pub tests: TestSet,
    /// Files among the solutions that were not judged, each with the reason.
    pub passed_over: Vec<(PathBuf, String)>,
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
    Test,
    Verify { unchecked: Vec<String> },
    Stress { seed: u64, saved: Saved },
    Harden { seed: u64, saved: Saved },
}

/// The tests that a command saved, and what kept it from saving others.
#[derive(Default)]
pub struct Saved {
    pub tests: Vec<Addition>,
    pub errors: Vec<Error>,
}

/// A test that was saved, and the solutions that it catches.
pub struct Addition {
    pub input: PathBuf,
    pub catches: Vec<PathBuf>,
}

/// Why a solution was judged.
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

impl From<Results> for Report {
    fn from(Results { heading, work, tests, passed_over, solutions }: Results) -> Self {
        let unchecked = match &work {
            Work::Verify { unchecked } => unchecked.clone(),
            _ => Vec::new(),
        };
        let (command, seed, saved) = match work {
            Work::Test => (CommandName::Test, None, Saved::default()),
            Work::Verify { .. } => (CommandName::Verify, None, Saved::default()),
            Work::Stress { seed, saved } => (CommandName::Stress, Some(seed), saved),
            Work::Harden { seed, saved } => (CommandName::Harden, Some(seed), saved),
        };
        let added_test = |Addition { input, catches }: &Addition| AddedTest {
            path: spelled(input),
            catches: catches.iter().map(|path| spelled(path)).collect(),
        };
        let passed_over = passed_over.into_iter();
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
                tests.notes,
                saved.errors.iter().map(Error::to_string).collect(),
            ]
            .concat(),
            time_limit: tests.faults.is_empty().then_some(heading.time_limit),
            faults: tests.faults,
            passed_over: passed_over
                .map(|(path, reason)| PassedOver { path: spelled(&path), reason })
                .collect(),
            added_tests: saved.tests.iter().map(added_test).collect(),
            test_names: tests.tests.into_iter().map(|test| test.name).collect(),
            solutions,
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
            Evaluation::CompileError(errors) => {
                let first = errors.first().map_or(errors.messages.as_str(), |(_, line)| line);
                Self {
                    compile_error: Some(excerpt::first_errors(errors)),
                    first_error: excerpt::head(first, 1).into_iter().next(),
                    ..known
                }
            }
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

impl From<&Failure> for FailureEntry {
    fn from(failure: &Failure) -> Self {
        let Failure { found, shown, output, comparison, hint, .. } = failure;
        let shows_output = matches!(failure.reason.verdict(), Verdict::WA | Verdict::RE);
        let comparison = comparison.filter(|it| shows_output && !it.accepts(&shown.answer, output));
        Self {
            test: found.name.clone(),
            message: message(&failure.reason, &failure.clues),
            input: excerpt::start(&shown.input),
            expected: excerpt::start(&shown.answer),
            actual: excerpt::start(output),
            truncated: [&shown.input, &shown.answer, output]
                .iter()
                .any(|text| text.len() > excerpt::MAX_BYTES),
            stderr: failure.stderr.clone(),
            shrunk: shown.input != found.input,
            unsteady: failure.is_unsteady,
            hint: hint.as_ref().map(|hint| hint.sentence.clone()),
            mistake: hint.as_ref().map(|hint| hint.name.clone()),
            dialogue: excerpt::dialogue(&failure.dialogue),
            diff: comparison.map_or(Vec::new(), |it| excerpt::diff(&shown.answer, output, it)),
            diagram: failure.diagram.clone(),
        }
    }
}
