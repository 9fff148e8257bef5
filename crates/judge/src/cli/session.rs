//! The start of every judging command: the task, the tools and the tests.

use std::path::{Path, PathBuf};

use indicatif::{MultiProgress, ProgressBar};
use knight_gen::support::files::{is_archive, unpack};
use knight_gen::support::terminal::{progress, shown, spelled};

use super::args::{JudgingArgs, ToolsArgs};
use super::discover::{self, Discovered};
use crate::build::cache::{self, Cache};
use crate::build::language::{Language, Languages};
use crate::build::{Builder, SourceTree};
use crate::error::{Error, Result, refuse};
use crate::evaluate::{Evaluation, Evaluator, Generator, infer_time_limit};
use crate::explain::Explainer;
use crate::report::{Heading, Role, SolutionEntry, TimeLimit};
use crate::run::JobPool;
use crate::sandbox::{Sandbox, inherited_limits};
use crate::shrink::{Answers, Shrinker};
use crate::task::{Choices, Task, TestSet};

const SHOWN_FAULTS: usize = 10;

pub struct Session<'a> {
    judging: &'a JudgingArgs,
    pub builder: Builder,
    pub pool: JobPool,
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

impl<'a> Session<'a> {
    /// `secrets` are the problems, tests and solutions, which no program may read.
    pub fn open(judging: &'a JudgingArgs, secrets: &[&[PathBuf]]) -> Result<Self> {
        let bars = MultiProgress::new();
        let screen = bars.clone();
        let announce = Box::new(move |news: &str| screen.suspend(|| eprintln!("{news}")));
        let secrets: Vec<&Path> = secrets.iter().copied().flatten().map(PathBuf::as_path).collect();
        let builder = open_builder(
            &judging.tools,
            Cache::open()?,
            !judging.tools.no_sandbox,
            &secrets,
            announce,
        )?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self { judging, builder, pool: JobPool::new(judging.jobs.unwrap_or_else(cores)), bars })
    }

    /// The same for a command on one `problem`, which is a secret too, and that problem's task.
    pub fn on_problem(
        problem: &Path,
        choices: &Choices,
        judging: &'a JudgingArgs,
        secrets: &[&[PathBuf]],
    ) -> Result<(Self, Task)> {
        let own = [&[problem.to_owned()], choices.reference.as_slice()];
        let session = Self::open(judging, &[&own, secrets].concat())?;
        let task = session.task(problem, choices)?;
        Ok((session, task))
    }

    /// `path` itself or, for an archive, a folder with its contents that lasts as long as this.
    pub fn as_folder(&self, path: &Path) -> Result<PathBuf> {
        match is_archive(path) {
            true => unpack(path, &self.builder.cache.temporary()?.keep()).map_err(Error::bad_call),
            false => Ok(path.to_owned()),
        }
    }

    pub fn task(&self, name: &Path, given: &Choices) -> Result<Task> {
        let mut task = Task::open(&self.as_folder(name)?, given).map_err(Error::bad_call)?;
        task.name = spelled(name);
        Ok(task)
    }

    /// Builds the task's checker and validators.
    pub fn evaluator<'b>(&'b self, task: &'b Task) -> Result<Evaluator<'b>> {
        Evaluator::new(&self.builder, task, &self.pool)
    }

    /// Infers the time limit if the task's format says so. `own` are its tests, if they are at hand.
    pub fn settle_time_limit(
        &self,
        evaluator: &mut Evaluator,
        own: Option<&TestSet>,
    ) -> Result<()> {
        let Some(timing) = evaluator.limits.timing_to_infer() else { return Ok(()) };
        let own = match own {
            Some(own) => own,
            None => &evaluator.saved_tests()?,
        };
        let bar = self.progress(None, "runs for the time limit");
        if let Some(time) = infer_time_limit(evaluator, &own.tests, timing, &|| bar.inc(1))? {
            evaluator.limits = evaluator.limits.inferred(time);
        }
        Ok(())
    }

    pub fn shrinks(&self) -> bool {
        !self.judging.no_shrink
    }

    pub fn explainer<'b>(
        &'b self,
        evaluator: &'b Evaluator,
        answers: &'b dyn Answers,
        generator: Option<&'b Generator>,
    ) -> Explainer<'b> {
        let shrinker = self.shrinks().then(|| Shrinker::new(evaluator, answers, generator));
        Explainer { task: evaluator.task, shrinker }
    }

    pub fn progress(&self, total: Option<usize>, unit: &str) -> ProgressBar {
        self.bars.add(progress(total.map(|total| total as u64), unit))
    }

    pub fn solutions(&self, task: &Task, paths: &[PathBuf]) -> Result<Discovered> {
        let mut folders = Vec::new();
        for path in paths {
            folders.push(self.as_folder(path)?);
        }
        discover::solutions(&folders, task, &self.builder.languages).map_err(Error::bad_call)
    }

    /// The tests at `path`, or the task's own, with the invalid ones as faults.
    pub fn tests(&self, evaluator: &Evaluator, path: Option<&Path>) -> Result<TestSet> {
        let set = match path {
            Some(path) => evaluator.task.tests(Some(&self.as_folder(path)?), &evaluator.store),
            None => evaluator.task.tests(None, &evaluator.store),
        };
        let set = set.map_err(Error::bad_call)?;
        self.builder.sandbox.hide(&set.answer_files);
        evaluator.complete(set)
    }

    /// [`Self::tests`], refused if there are none or one is faulty, with the time limit settled.
    pub fn tests_to_judge(
        &self,
        evaluator: &mut Evaluator,
        problem: &Path,
        path: Option<&Path>,
    ) -> Result<TestSet> {
        let tests = self.tests(evaluator, path)?;
        require_sound(&tests)?;
        require_any(&tests, path.unwrap_or(problem))?;
        self.settle_time_limit(evaluator, path.is_none().then_some(&tests))?;
        Ok(tests)
    }

    pub fn language(&self, source: &SourceTree) -> Option<&Language> {
        source.language(&self.builder.languages)
    }

    pub fn entry(&self, source: &SourceTree, evaluation: &Evaluation, role: Role) -> SolutionEntry {
        SolutionEntry::new(&source.path, self.language(source), evaluation, role)
    }

    pub fn is_contained(&self) -> bool {
        self.builder.sandbox.contained
    }

    pub fn heading(&self, evaluator: &Evaluator) -> Heading {
        let task = evaluator.task;
        let mut notes = [task.notes.clone(), evaluator.limits.notes()].concat();
        if !self.builder.cache.is_kept() {
            notes.push(cache::NOT_KEPT.to_owned());
        }
        if let limits @ [_, ..] = &inherited_limits()[..] {
            let limits = limits.join(" and ");
            notes.push(format!(
                "the judge's own hard limit on {limits} (see ulimit) binds programs too"
            ));
        }
        for error in &evaluator.validators.skipped {
            notes.push(format!("an input validator is not run: {error}"));
        }
        let time_limit = TimeLimit::of(evaluator.limits);
        Heading { problem: task.name.clone(), is_contained: self.is_contained(), notes, time_limit }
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
