//! A problem, built in or from a folder. Every command sees this one shape.

pub mod expectation;
mod metadata;
mod package;
mod test_set;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use expectation::Submission;
use knight_core::Mode;
use knight_gen::files::{Links, find_tests};
use knight_gen::terminal::shown;
use knight_gen::{GENERATORS, Generator};
pub use test_set::{Settings, Test, TestSet};

use crate::build::Source;
use crate::build::language::Language;
use crate::compare::Comparison;
use crate::verdict::Limits;

/// The limits of a problem that states none.
const DEFAULT_LIMITS: Limits = Limits {
    time: Duration::from_secs(2),
    memory_mib: 1024,
    output_mib: 16,
    output_is_stated: false,
};

pub struct Problem {
    pub name: String,
    /// Knows the inputs' structure: the reference, families, shrinking and hints.
    pub generator: Option<&'static dyn Generator>,
    limits: Limits,
    /// How many times as long a slow language may take.
    slow_factor: u32,
    /// For tests that bring none of their own.
    pub settings: Arc<Settings>,
    /// If there are any, they judge outputs in place of a comparison.
    pub output_validators: Vec<Source>,
    pub input_validators: Vec<Source>,
    pub submissions: Vec<Submission>,
    /// What the user should know, such as a part that is missing.
    pub notes: Vec<String>,
    own_tests: OwnTests,
}

enum OwnTests {
    DefaultSuite,
    Plain(PathBuf),
    Package(Vec<(knight_gen::files::Pair, Arc<Settings>)>),
}

/// Limits from the command line, which apply as given to every language.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub output_mib: Option<u64>,
}

impl Problem {
    /// The built-in problem called `name`, or the one in that folder.
    pub fn open(name: &Path, overrides: Overrides) -> Result<Self> {
        let builtin = name.to_str().and_then(knight_gen::generator);
        let mut problem = Self::plain(name, builtin);
        let mut stated = Overrides::default();
        if builtin.is_none() {
            if !name.is_dir() {
                let names = GENERATORS.map(|generator| generator.problem().name()).join(", ");
                bail!("{} is neither a folder nor one of {names}", shown(name));
            }
            if package::is_package(name) {
                stated = package::read(name, &mut problem)?;
            } else {
                problem.own_tests = OwnTests::Plain(name.to_owned());
            }
        }
        problem.settle_limits(stated, overrides);
        Ok(problem)
    }

    fn plain(name: &Path, generator: Option<&'static dyn Generator>) -> Self {
        Self {
            name: name.to_string_lossy().into_owned(),
            generator,
            limits: DEFAULT_LIMITS,
            slow_factor: 1,
            settings: Arc::new(Settings::comparing(Comparison::Lines)),
            output_validators: Vec::new(),
            input_validators: Vec::new(),
            submissions: Vec::new(),
            notes: Vec::new(),
            own_tests: OwnTests::DefaultSuite,
        }
    }

    fn settle_limits(&mut self, stated: Overrides, flags: Overrides) {
        let builtin = self.generator.map(|generator| generator.limits());
        let time = flags.time.or(stated.time).or(builtin.map(|limits| limits.time));
        let memory =
            flags.memory_mib.or(stated.memory_mib).or(builtin.map(|limits| limits.memory_mib));
        self.limits = Limits {
            time: time.unwrap_or(DEFAULT_LIMITS.time),
            memory_mib: memory.unwrap_or(DEFAULT_LIMITS.memory_mib),
            output_mib: flags.output_mib.or(stated.output_mib).unwrap_or(DEFAULT_LIMITS.output_mib),
            output_is_stated: flags.output_mib.or(stated.output_mib).is_some(),
        };
        self.slow_factor =
            builtin.filter(|_| flags.time.is_none()).map_or(1, |limits| limits.slow_factor);
        if time.is_none() {
            self.notes.push(format!(
                "the problem gives no time limit: using {} s",
                self.limits.time.as_secs()
            ));
        }
        if memory.is_none() {
            self.notes.push(format!(
                "the problem gives no memory limit: using {} MiB",
                self.limits.memory_mib
            ));
        }
    }

    pub fn limits(&self, language: &Language) -> Limits {
        Limits {
            time: self.limits.time * if language.slow { self.slow_factor } else { 1 },
            ..self.limits
        }
    }

    pub fn is_package(&self) -> bool {
        matches!(self.own_tests, OwnTests::Package(_))
    }

    /// A test on `input`, answered by the built-in reference.
    pub fn test_on(&self, generator: &dyn Generator, name: String, input: Vec<u8>) -> Result<Test> {
        Ok(Test {
            name,
            answer: generator.problem().answer(&input)?,
            input,
            settings: self.settings.clone(),
        })
    }

    /// The tests at `path`, or else the problem's own.
    pub fn tests(&self, path: Option<&Path>) -> Result<TestSet> {
        let (path, links) = match (path, &self.own_tests, self.generator) {
            (Some(path), ..) => (path, Links::Anywhere),
            (None, OwnTests::Plain(path), _) => (path.as_path(), Links::Inside),
            (None, OwnTests::Package(pairs), _) => {
                let pairs = pairs.iter().map(|(pair, settings)| (pair, settings));
                return TestSet::read(pairs, self.generator, Mode::Strict);
            }
            (None, OwnTests::DefaultSuite, None) => return Ok(TestSet::default()),
            (None, OwnTests::DefaultSuite, Some(generator)) => {
                let suite = generator.default_suite().into_iter();
                let tests = suite.map(|test| self.test_on(generator, test.name, test.input.into()));
                return Ok(TestSet { tests: tests.collect::<Result<_>>()?, ..TestSet::default() });
            }
        };
        let found = find_tests(path, links)?;
        let pairs = found.pairs.iter().map(|pair| (pair, &self.settings));
        let mut set = TestSet::read(pairs, self.generator, Mode::Forgiving)?;
        let unused = [
            (&found.orphans, "has no input"),
            (&found.unplaced, "is neither input nor answer by its name"),
            (&found.unused, "is not used: its input has another answer file"),
        ];
        set.notes.extend(unused.iter().filter_map(|(files, what)| remark_on(files, what)));
        Ok(set)
    }
}

/// Says `what` of the first of `files`, and counts the others.
fn remark_on(files: &[PathBuf], what: &str) -> Option<String> {
    let (first, rest) = files.split_first()?;
    let others =
        if rest.is_empty() { String::new() } else { format!(", like {} more", rest.len()) };
    Some(format!("{} {what}{others}", shown(first)))
}
