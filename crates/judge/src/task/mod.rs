//! A problem as separate parts, each of which is there or not by itself. A built-in problem, a plain
//! folder or a package supplies them; nothing outside this module asks which it was.

mod built_in;
mod expectation;
mod icpc;
mod limits;
mod other_layouts;
mod parts;
mod test_set;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
pub use built_in::{names as built_in_names, spelled_as_folder};
pub use expectation::Submission;
use knight_gen::package::{Protocol, StatedLimits};
use knight_gen::support::terminal::shown;
pub use limits::{Limits, TaskLimits};
pub use parts::{CaseMaker, Hinter, Illustrator, InputParser, Shrinker, Solver};
use test_set::OwnTests;
pub use test_set::{Settings, Test, TestSet};

use crate::build::SourceTree;

#[derive(Default)]
pub struct Task {
    pub limits: TaskLimits,
    own_tests: OwnTests,
    /// For tests that bring none of their own.
    pub settings: Arc<Settings>,
    pub checker: CheckerSource,
    pub input_validators: Vec<SourceTree>,
    pub input_parser: Option<Arc<dyn InputParser>>,
    pub reference: Option<ReferenceSource>,
    pub case_maker: Option<Arc<dyn CaseMaker>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub hinter: Option<Arc<dyn Hinter>>,
    pub illustrator: Option<Arc<dyn Illustrator>>,
    pub submissions: Vec<Submission>,
    /// What the user should know, such as a part that is missing.
    pub notes: Vec<String>,
    /// The parts of it that `verify` cannot check.
    pub unchecked: Vec<String>,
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
}

/// What answers a new input.
pub enum ReferenceSource {
    InProcess(Arc<dyn Solver>),
    /// Right solutions, of which any may serve.
    Programs(Vec<SourceTree>),
}

impl Task {
    /// The built-in problem called `name`, or the one in that folder. The limits in `given` apply as
    /// they are, to every language.
    pub fn open(name: &Path, given: StatedLimits) -> Result<Self> {
        let mut task = match name.to_str().and_then(built_in::named) {
            Some(task) => task,
            None if icpc::is_package(name) => icpc::read(name)?,
            None if name.is_dir() => {
                other_layouts::check_plain(name)?;
                Self { own_tests: OwnTests::Folder(name.to_owned()), ..Self::default() }
            }
            None => bail!("{} is neither a folder nor one of {}", shown(name), built_in::names()),
        };
        task.limits = task.limits.overridden_by(given);
        task.notes.extend(task.limits.notes());
        Ok(task)
    }

    /// Whether an answer is the output of a right solution, or at least stands for one.
    pub fn has_plain_answers(&self) -> bool {
        !matches!(self.checker, CheckerSource::Conversation(..))
    }

    /// The reference, if it can answer without a build.
    pub fn solver(&self) -> Option<&dyn Solver> {
        match &self.reference {
            Some(ReferenceSource::InProcess(solver)) => Some(&**solver),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests;
