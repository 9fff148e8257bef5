//! A problem as separate parts, each of which is there or not by itself. A built-in problem, a plain
//! folder or a package supplies them; nothing outside this module asks which it was.

mod built_in;
mod choices;
mod contest;
mod expectation;
mod icpc;
mod limits;
mod links;
mod other_layouts;
mod parts;
mod polygon;
mod scoring;
mod settings_file;
mod store;
mod test;
mod test_set;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
pub use built_in::{names as built_in_names, spelled_as_folder};
pub use choices::{Choices, is_file_name};
pub use contest::{is_problem, problems_in};
pub use expectation::{Bound, Overall, Rule, Submission, VerdictClass};
use knight_gen::package::{Protocol, StatedLimits};
use knight_gen::support::terminal::shown;
pub use limits::{Limits, MAX_MEMORY_MIB, MAX_OUTPUT_MIB, TaskLimits};
pub use links::check_inside;
pub use parts::{CaseMaker, Hinter, Illustrator, InputParser, Solver, Steps};
pub use scoring::{
    DefaultGrader, Grader, Group, Member, ScoreMode, Scoring, VerdictMode, Worth, is_same_score,
    is_within,
};
pub use settings_file::{SettingsFile, tolerance, words};
pub use store::{Store, Stored};
pub use test::{Draw, Settings, StoredTest, Test};
use test_set::OwnTests;
pub use test_set::{Recipe, TestSet, ValidatorTest};

use crate::build::SourceTree;

#[derive(Default)]
pub struct Task {
    /// As the user knows it.
    pub name: String,
    pub limits: TaskLimits,
    own_tests: OwnTests,
    /// Its format prescribes the bytes of its tests.
    has_strict_files: bool,
    /// Its tests are read as they are saved, and not cleaned.
    keeps_bytes: bool,
    /// For its own tests.
    pub scoring: Option<Scoring>,
    /// What the [`Recipe`]s of its tests call.
    pub generators: Vec<SourceTree>,
    /// The solution that answers those of its tests that have no answer.
    pub answer_maker: Option<SourceTree>,
    /// For tests that bring none of their own.
    pub settings: Arc<Settings>,
    pub checker: CheckerSource,
    /// Unless the user chooses one in its place, the problem is refused.
    missing_checker: Option<MissingChecker>,
    pub input_validators: Vec<SourceTree>,
    pub input_validator_style: Style,
    pub validator_tests: Vec<ValidatorTest>,
    pub input_parser: Option<Arc<dyn InputParser>>,
    pub reference: Option<ReferenceSource>,
    pub case_maker: Option<Arc<dyn CaseMaker>>,
    /// A program that takes the place of the case maker.
    pub case_generator: Option<SourceTree>,
    pub generator_arguments: Vec<String>,
    /// The real paths of the programs that the user chose for it.
    pub chosen_programs: Vec<PathBuf>,
    pub own_steps: Option<Arc<dyn Steps>>,
    pub hinter: Option<Arc<dyn Hinter>>,
    pub illustrator: Option<Arc<dyn Illustrator>>,
    pub submissions: Vec<Submission>,
    /// Those that come with it.
    pub right_solutions: Vec<SourceTree>,
    /// Files that are added to every solution; see [`SourceTree::included`].
    included: Arc<BTreeMap<String, SourceTree>>,
    code_limit_kib: Option<u64>,
    /// It comes from a contest that runs Python on PyPy.
    pub is_timed_for_pypy: bool,
    /// What the user should know, such as a part that is missing.
    pub notes: Vec<String>,
    /// What only the problem's setter should know.
    pub setter_notes: Vec<String>,
    /// The parts of it that `verify` cannot check.
    pub unchecked: Vec<String>,
}

/// How a problem's own programs are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Icpc,
    Testlib,
}

/// What decides whether an output is right. `evaluate::Checker` is the built form.
#[derive(Default)]
pub enum CheckerSource {
    /// The comparison in each test's settings.
    #[default]
    Comparison,
    /// Output validators of the ICPC format, all of which must accept.
    Icpc(Vec<SourceTree>),
    /// One such validator that talks with the solution, or has it run again.
    Conversation(SourceTree, Protocol),
    Testlib(SourceTree),
    /// The interactor talks with the solution, and the checker reads what the interactor wrote down.
    TestlibInteractor {
        interactor: SourceTree,
        checker: Option<SourceTree>,
    },
}

struct MissingChecker {
    why: String,
    /// Only an interactor can take its place.
    talks: bool,
}

/// What answers a new input.
pub enum ReferenceSource {
    InProcess(Arc<dyn Solver>),
    /// Right solutions, of which any may serve.
    Programs(Vec<SourceTree>),
    /// The user's. It also answers any test that has no answer.
    Chosen(SourceTree),
}

impl Task {
    /// The built-in problem called `name`, or the one in that folder. `given` goes before the folder's
    /// settings file, and that before all else.
    pub fn open(name: &Path, given: &Choices) -> Result<Self> {
        let (mut task, file) = match name.to_str().and_then(built_in::named) {
            Some(task) => (task, None),
            None => (Self::in_folder(name)?, SettingsFile::read(name)?),
        };
        let file_name = || shown(&name.join(SettingsFile::NAME));
        if let Some(file) = &file {
            file.choices(name).and_then(|choices| task.apply(&choices)).with_context(file_name)?;
        }
        task.apply(given)?;
        if let Some(MissingChecker { why, .. }) = task.missing_checker {
            bail!(why);
        }
        ensure!(
            !(task.has_plain_answers() && file.is_some_and(|file| file.interactive == Some(true))),
            "{} is interactive: give --interactor FILE, or name one in {}. `judge run` lets you \
             play its part by hand",
            shown(name),
            file_name()
        );
        Ok(task)
    }

    /// No problem at all: only limits to run a program under.
    pub fn with_limits(given: StatedLimits) -> Self {
        Self { limits: TaskLimits::without_a_problem().overridden_by(given), ..Self::default() }
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        if polygon::is_package(folder) && !folder.join("problem.yaml").exists() {
            polygon::read(folder)
        } else if icpc::is_package(folder) {
            icpc::read(folder)
        } else if folder.is_dir() {
            other_layouts::check_plain(folder)?;
            Ok(Self { own_tests: OwnTests::Folder(folder.to_owned()), ..Self::default() })
        } else {
            bail!("{} is neither a folder nor one of {}", shown(folder), built_in::names())
        }
    }

    pub fn is_plain_folder(&self) -> bool {
        matches!(self.own_tests, OwnTests::Folder(_))
    }

    /// Whether an answer is the output of a right solution, or at least stands for one.
    pub fn has_plain_answers(&self) -> bool {
        !matches!(
            self.checker,
            CheckerSource::Conversation(..) | CheckerSource::TestlibInteractor { .. }
        )
    }

    /// Whether anything reads a test's answer that no test can do without.
    fn needs_answers(&self) -> bool {
        self.has_plain_answers()
            || matches!(self.checker, CheckerSource::TestlibInteractor { checker: Some(_), .. })
    }

    /// From now on its tests have the bytes that a contest system would give to programs.
    pub fn keep_saved_bytes(&mut self) {
        self.keeps_bytes = self.has_strict_files;
    }

    /// The solution that each of `files` stands for: the submission that it is part of, or else
    /// itself, with what the problem adds to it.
    pub fn solutions(&self, files: &[PathBuf]) -> Vec<SourceTree> {
        // Only the folder is resolved, since a submission may be a link to another one.
        let place = |path: &Path| {
            Some(absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
        };
        let sources = self.submissions.iter().map(|submission| &submission.source);
        let placed: Vec<_> =
            sources.filter_map(|source| Some((place(&source.path)?, source))).collect();
        let solution = |file: &PathBuf| {
            let own = place(file).unwrap_or_default();
            match placed.iter().find(|(whole, _)| own.starts_with(whole)) {
                Some((_, submission)) => (*submission).clone(),
                None => self.completed(SourceTree::file(file)),
            }
        };
        files.iter().map(solution).collect()
    }

    /// `solution` with what the problem adds to it.
    pub fn completed(&self, mut solution: SourceTree) -> SourceTree {
        solution.included = self.included.clone();
        solution.code_limit_kib = self.code_limit_kib;
        solution
    }

    pub fn has_chosen_reference(&self) -> bool {
        matches!(self.reference, Some(ReferenceSource::Chosen(_)))
    }

    /// The reference, if it can answer without a build.
    pub fn solver(&self) -> Option<&dyn Solver> {
        match &self.reference {
            Some(ReferenceSource::InProcess(solver)) => Some(&**solver),
            _ => None,
        }
    }
}

/// In words, where a new test must go instead, if `folder` is a package or its `data`.
pub fn place_for_new_tests(folder: &Path) -> Option<String> {
    if polygon::is_package(folder) {
        return Some("name another folder, and add them in Polygon".to_owned());
    }
    let data = if folder.ends_with("data") { folder.to_owned() } else { folder.join("data") };
    let has_groups = ["secret", "sample"].iter().any(|group| data.join(group).is_dir());
    has_groups.then(|| format!("name {}, or a group there", shown(&data.join("secret"))))
}

#[cfg(test)]
mod tests;
