//! The start of every judging command: the task, the tools and the tests.

use std::path::{Path, PathBuf};

use indicatif::{MultiProgress, ProgressBar};
use knight_gen::package::StatedLimits;
use knight_gen::support::files::{is_archive, unpack};
use knight_gen::support::terminal::{progress, shown};

use super::args::{JudgingArgs, ToolsArgs};
use super::discover::{self, Discovered};
use crate::build::cache::Cache;
use crate::build::language::Languages;
use crate::build::{Builder, SourceTree};
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Checker, Evaluation, Evaluator, InputValidators, Reference};
use crate::explain::Explainer;
use crate::report::{Heading, Role, SolutionEntry};
use crate::run::JobPool;
use crate::sandbox::{Sandbox, inherited_limits};
use crate::task::{CheckerSource, Task, TestSet};

const SHOWN_FAULTS: usize = 10;

pub struct Session<'a> {
    judging: &'a JudgingArgs,
    /// The problem, as the user named it.
    name: String,
    pub task: Task,
    builder: Builder,
    bars: MultiProgress,
}

pub fn open_builder(
    tools: &ToolsArgs,
    cache: Cache,
    contained: bool,
    secrets: &[&Path],
    announce: Box<dyn Fn(&str) + Sync>,
) -> Result<Builder> {
    let languages =
        Languages::load(tools.languages.as_deref(), &tools.flags).map_err(Error::bad_call)?;
    let sandbox =
        Sandbox::new(contained, std::env::current_exe()?, &cache.root, cache.temporary()?)?;
    Builder::new(sandbox, cache, languages, secrets, announce)
}

/// `path` itself or, for an archive, a folder with its contents that lasts as long as `cache`.
fn as_folder(path: &Path, cache: &Cache) -> Result<PathBuf> {
    match is_archive(path) {
        true => unpack(path, &cache.temporary()?.keep()).map_err(Error::bad_call),
        false => Ok(path.to_owned()),
    }
}

impl<'a> Session<'a> {
    /// `secrets` are the tests and solutions, which no program may read.
    pub fn open(name: &Path, judging: &'a JudgingArgs, secrets: &[PathBuf]) -> Result<Self> {
        let given = StatedLimits {
            time: judging.time_limit,
            memory_mib: judging.memory_limit,
            output_mib: judging.output_limit,
        };
        let cache = Cache::open()?;
        let task = Task::open(&as_folder(name, &cache)?, given).map_err(Error::bad_call)?;
        let bars = MultiProgress::new();
        let screen = bars.clone();
        let announce = Box::new(move |news: &str| screen.suspend(|| eprintln!("{news}")));
        let secrets: Vec<&Path> = secrets.iter().map(PathBuf::as_path).chain([name]).collect();
        let builder =
            open_builder(&judging.tools, cache, !judging.tools.no_sandbox, &secrets, announce)?;
        Ok(Self { judging, name: name.to_string_lossy().into_owned(), task, builder, bars })
    }

    /// Builds the task's checker and validators.
    pub fn evaluator(&self) -> Result<Evaluator<'_>> {
        let Self { judging, task, builder, .. } = self;
        if judging.exact && !task.has_plain_answers() {
            refuse!("--exact has nothing to compare on an interactive or multi-pass problem");
        }
        let own = Checker::build(builder, &task.checker)?;
        let checker = if judging.exact { Checker::Exact } else { own };
        let validators = InputValidators::build(builder, &task.input_validators)?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let pool = JobPool::new(judging.jobs.unwrap_or_else(cores));
        Ok(Evaluator { builder, task, checker, validators, pool })
    }

    pub fn shrinks(&self) -> bool {
        !self.judging.no_shrink
    }

    /// The task's reference, if shrinking will need it.
    pub fn reference_for_shrinking(&self) -> Result<Option<Reference<'_>>> {
        let is_needed = self.shrinks() && self.task.shrinker.is_some();
        if is_needed { Reference::of(&self.builder, &self.task) } else { Ok(None) }
    }

    pub fn explainer<'b>(
        &'b self,
        evaluator: &'b Evaluator,
        reference: Option<&'b Reference>,
    ) -> Explainer<'b> {
        let reference = reference.filter(|_| self.shrinks());
        Explainer { task: &self.task, validators: &evaluator.validators, reference }
    }

    pub fn progress(&self, total: Option<usize>, unit: &str) -> ProgressBar {
        self.bars.add(progress(total.map(|total| total as u64), unit))
    }

    pub fn solutions(&self, paths: &[PathBuf]) -> Result<Discovered> {
        let mut folders = Vec::new();
        for path in paths {
            folders.push(as_folder(path, &self.builder.cache)?);
        }
        discover::solutions(&folders, &self.builder.languages).map_err(Error::bad_call)
    }

    /// The tests at `path`, or the task's own, with the invalid ones as faults.
    pub fn tests(&self, evaluator: &Evaluator, path: Option<&Path>) -> Result<TestSet> {
        let set = match path {
            Some(path) => self.task.tests(Some(&as_folder(path, &self.builder.cache)?)),
            None => self.task.tests(None),
        };
        let set = set.map_err(Error::bad_call)?;
        self.builder.sandbox.hide(&set.answer_files);
        evaluator.validators.screen(set, &evaluator.pool)
    }

    pub fn entry(&self, source: &SourceTree, evaluation: &Evaluation, role: Role) -> SolutionEntry {
        SolutionEntry::new(&source.path, source.language(&self.builder.languages), evaluation, role)
    }

    pub fn heading(&self, evaluator: &Evaluator) -> Heading {
        let mut notes = self.task.notes.clone();
        if !self.builder.cache.is_kept() {
            notes.push("the cache folder cannot be written, so builds are not kept".to_owned());
        }
        if let limits @ [_, ..] = &inherited_limits()[..] {
            let limits = limits.join(" and ");
            notes.push(format!(
                "the judge's own hard limit on {limits} (see ulimit) binds programs too"
            ));
        }
        if self.judging.exact && !matches!(self.task.checker, CheckerSource::Comparison) {
            notes.push("--exact compares bytes, so the output validator is not used".to_owned());
        }
        for error in &evaluator.validators.skipped {
            notes.push(format!("an input validator is not run: {error}"));
        }
        Heading { problem: self.name.clone(), is_contained: self.builder.sandbox.contained, notes }
    }
}

/// Refuses to judge anyone on faulty tests.
pub fn require_sound(set: &TestSet) -> Result<()> {
    if set.faults.is_empty() {
        return Ok(());
    }
    let mut faults: Vec<String> = set.faults.iter().take(SHOWN_FAULTS).cloned().collect();
    if set.faults.len() > SHOWN_FAULTS {
        faults.push(format!("and {} more", set.faults.len() - SHOWN_FAULTS));
    }
    refuse!("the tests are at fault, so no solution was judged:\n  {}", faults.join("\n  "));
}

pub fn require_any(set: &TestSet, place: &Path) -> Result<()> {
    if set.tests.is_empty() {
        refuse!("found no tests in {}; they are pairs such as 1.in and 1.ans", shown(place));
    }
    Ok(())
}
