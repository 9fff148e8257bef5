//! A set of tests, from files as people save them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use knight_core::Mode;
use knight_gen::Generator;
use knight_gen::support::files::{Links, Pair, find_tests, is_clean};
use knight_gen::support::terminal::{printable, shown};

use super::store::bytes_of;
use super::{Settings, Store, Stored, StoredTest, Task, Test};
use crate::compare::Comparison;

pub(super) const HAS_NO_INPUT: &str = "has no input";
pub(super) const HAS_NO_ROLE: &str = "is neither input nor answer by its name";
const IS_NOT_CLEAN: &str =
    "has CR line ends, a byte-order mark or UTF-16, which the format forbids";
pub(super) const IS_NOT_USED: &str = "is not used: its input has another answer file";

/// How a test's input is made.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// Its number in [`Task::generators`].
    pub generator: usize,
    pub arguments: Vec<String>,
    /// The file that it writes, if it does not print the input.
    pub file: Option<String>,
}

/// A test that a package lists.
pub(super) struct ListedTest {
    pub pair: Pair,
    pub settings: Arc<Settings>,
    /// Only if the input file is absent.
    pub recipe: Option<Recipe>,
    pub is_sample: bool,
}

/// Files that put a validator to the test: an output validator if there is an output.
pub struct ValidatorTest {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub settings: Arc<Settings>,
    pub is_valid: bool,
    /// Its input is also that of a test, and is validated with those.
    pub is_sample: bool,
}

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<StoredTest>,
    /// The names of those that contestants see.
    pub samples: BTreeSet<String>,
    /// What is wrong with the tests that were left out.
    pub faults: Vec<String>,
    pub notes: Vec<String>,
    /// The files that the answers came from.
    pub answer_files: Vec<PathBuf>,
    /// For the tests whose input is still to be made, by their names.
    pub recipes: BTreeMap<String, Recipe>,
    /// The names of those that still need their answer.
    pub unanswered: BTreeSet<String>,
}

/// Where a task's own tests are.
#[derive(Default)]
pub(super) enum OwnTests {
    #[default]
    None,
    DefaultSuite(&'static dyn Generator),
    Folder(PathBuf),
    /// These must be in the strict form.
    Listed(Vec<ListedTest>),
}

impl Task {
    /// The tests at `path`, or else the task's own.
    pub fn tests(&self, path: Option<&Path>, store: &Store) -> Result<TestSet> {
        match (path, &self.own_tests) {
            (Some(path), _) => self.tests_in(path, Links::Anywhere, store),
            (None, OwnTests::Folder(path)) => self.tests_in(path, Links::Inside, store),
            (None, OwnTests::Listed(tests)) => self.read(tests, Mode::Strict, store),
            (None, OwnTests::DefaultSuite(generator)) => {
                let mut set = TestSet::default();
                for case in generator.default_suite() {
                    set.samples.extend(case.is_sample().then(|| case.name.clone()));
                    let input = case.input.into_bytes();
                    let answer = generator.problem().answer(&input)?;
                    if self.has_chosen_reference() {
                        set.unanswered.insert(case.name.clone());
                    }
                    set.tests.push(Test::new(case.name, input, answer, &self.settings).into());
                }
                Ok(set)
            }
            (None, OwnTests::None) => Ok(TestSet::default()),
        }
    }

    fn tests_in(&self, path: &Path, links: Links, store: &Store) -> Result<TestSet> {
        let found = find_tests(path, links)?;
        let listed = |pair| ListedTest {
            pair,
            settings: self.settings.clone(),
            recipe: None,
            is_sample: false,
        };
        let tests: Vec<_> = found.pairs.into_iter().map(listed).collect();
        let set = self.read(&tests, Mode::Forgiving, store)?;
        let unused = [
            (found.orphans, HAS_NO_INPUT),
            (found.unplaced, HAS_NO_ROLE),
            (found.unused, IS_NOT_USED),
        ];
        let notes = unused.iter().filter_map(|(files, what)| remark_on(files, what)).collect();
        Ok(TestSet { notes, ..set })
    }

    fn read(&self, listed: &[ListedTest], mode: Mode, store: &Store) -> Result<TestSet> {
        let (mut set, mut unclean) = (TestSet::default(), Vec::new());
        for ListedTest { pair, settings, recipe, is_sample } in listed {
            let name = if pair.name == "-" { "stdin".to_owned() } else { pair.name.clone() };
            let mut keep = |file: Option<&PathBuf>| {
                let Some(file) = file else { return Ok(Stored::Held(Vec::new())) };
                let stored = store.keep_file(file, self.keeps_bytes)?;
                unclean
                    .extend((self.keeps_bytes && !is_clean(&stored.load()?)).then(|| file.clone()));
                anyhow::Ok(stored)
            };
            let (input, answer) =
                (keep(recipe.is_none().then_some(&pair.input))?, keep(pair.answer.as_ref())?);
            set.recipes.extend(recipe.clone().map(|recipe| (name.clone(), recipe)));
            set.samples.extend(is_sample.then(|| name.clone()));
            set.answer_files.extend(pair.answer.clone());
            let is_unanswered = pair.answer.is_none() && self.makes_answers(mode);
            set.unanswered.extend(is_unanswered.then(|| name.clone()));

            let mut test = StoredTest::new(name, input, answer, settings);
            let mut fault = None;
            if self.input_parser.is_some() || self.solver().is_some() {
                let saved = test.load()?;
                match self.checked(pair, &saved, mode) {
                    Ok([input, answer]) => {
                        if let Some(input) = input.filter(|input| *input != saved.input) {
                            test.set_input(store.keep(input)?);
                        }
                        if let Some(answer) = answer.filter(|answer| *answer != saved.answer) {
                            test.set_answer(store.keep(answer)?);
                        }
                    }
                    Err(error) => fault = Some(error.to_string()),
                }
            }
            let lacks_answer = pair.answer.is_none()
                && !is_unanswered
                && self.solver().is_none()
                && self.needs_answers();
            let lack = || {
                format!(
                    "{}: it has no answer file; --reference FILE can answer it",
                    shown(&pair.input)
                )
            };
            match fault.or(lacks_answer.then(lack)) {
                Some(fault) => set.faults.push(fault),
                None => set.tests.push(test),
            }
        }
        set.notes.extend(remark_on(&unclean, IS_NOT_CLEAN));
        Ok(set)
    }

    /// A package's solution answers only the package's tests.
    fn makes_answers(&self, mode: Mode) -> bool {
        self.answer_maker.is_some() && (mode == Mode::Strict || self.has_chosen_reference())
    }

    /// The bytes of a test's file, as programs get them.
    pub fn bytes_of(&self, file: &Path) -> Result<Vec<u8>> {
        bytes_of(file, self.keeps_bytes)
    }

    /// The input in the form that right programs expect, and its answer, as far as the task's own
    /// parts can tell. An error is the test's fault.
    fn checked(&self, pair: &Pair, saved: &Test, mode: Mode) -> Result<[Option<Vec<u8>>; 2]> {
        let fault = |what: anyhow::Error| anyhow!("{}: {what}", shown(&pair.input));
        let input = self.input_parser.as_ref().map(|parser| parser.canonical(&saved.input, mode));
        let input = input.transpose().map_err(fault)?;
        ensure!(
            input.as_ref().is_none_or(|input| !input.is_empty()),
            fault(anyhow!("it is empty"))
        );
        let answer =
            self.solver().map(|solver| solver.answer(input.as_ref().unwrap_or(&saved.input)));
        let answer = answer.transpose().map_err(fault)?;
        if let (Some(path), Some(answer)) = (&pair.answer, &answer) {
            let agrees = Comparison::Lines.accepts(answer, &saved.answer);
            ensure!(agrees, "{}: {}", shown(path), contradiction(&saved.answer, answer));
        }
        Ok([input, answer])
    }
}

fn contradiction(given: &[u8], right: &[u8]) -> String {
    let number = Comparison::Lines.first_difference(right, given);
    let [given, right] = [given, right].map(|text| {
        let text = String::from_utf8_lossy(text);
        let line = text.lines().nth(number).unwrap_or_default();
        printable(&line.chars().take(60).collect::<String>())
    });
    format!("line {} is \"{given}\", but the reference says \"{right}\"", number + 1)
}

/// Says `what` of the first of `files`, and counts the others.
pub(super) fn remark_on(files: &[PathBuf], what: &str) -> Option<String> {
    let (first, rest) = files.split_first()?;
    let others =
        if rest.is_empty() { String::new() } else { format!(", like {} more", rest.len()) };
    Some(format!("{} {what}{others}", shown(first)))
}
