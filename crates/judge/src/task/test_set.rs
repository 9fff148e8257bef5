//! Tests in memory, read from files as people save them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use knight_core::Mode;
use knight_gen::Generator;
use knight_gen::support::files::{Links, Pair, cleaned, find_tests, is_clean, read_input};
use knight_gen::support::terminal::{printable, shown};

use super::{Settings, Task, Test};
use crate::compare::Comparison;

const MAX_TOTAL_MIB: usize = 4096;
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
}

/// Files that put a validator to the test: an output validator if there is an output.
pub struct ValidatorTest {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub settings: Arc<Settings>,
    pub is_valid: bool,
}

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<Test>,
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

impl TestSet {
    pub fn check_size(bytes: usize) -> Result<()> {
        ensure!(
            bytes <= MAX_TOTAL_MIB << 20,
            "the tests are larger than the limit of {MAX_TOTAL_MIB} MiB in all"
        );
        Ok(())
    }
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
    pub fn tests(&self, path: Option<&Path>) -> Result<TestSet> {
        match (path, &self.own_tests) {
            (Some(path), _) => self.tests_in(path, Links::Anywhere),
            (None, OwnTests::Folder(path)) => self.tests_in(path, Links::Inside),
            (None, OwnTests::Listed(tests)) => self.read(tests, Mode::Strict),
            (None, OwnTests::DefaultSuite(generator)) => {
                let mut set = TestSet::default();
                for case in generator.default_suite() {
                    let input = case.input.into_bytes();
                    let answer = generator.problem().answer(&input)?;
                    if self.has_chosen_reference() {
                        set.unanswered.insert(case.name.clone());
                    }
                    set.tests.push(Test::new(case.name, input, answer, &self.settings));
                }
                Ok(set)
            }
            (None, OwnTests::None) => Ok(TestSet::default()),
        }
    }

    fn tests_in(&self, path: &Path, links: Links) -> Result<TestSet> {
        let found = find_tests(path, links)?;
        let listed = |pair| ListedTest { pair, settings: self.settings.clone(), recipe: None };
        let tests: Vec<_> = found.pairs.into_iter().map(listed).collect();
        let set = self.read(&tests, Mode::Forgiving)?;
        let unused = [
            (found.orphans, HAS_NO_INPUT),
            (found.unplaced, HAS_NO_ROLE),
            (found.unused, IS_NOT_USED),
        ];
        let notes = unused.iter().filter_map(|(files, what)| remark_on(files, what)).collect();
        Ok(TestSet { notes, ..set })
    }

    fn read(&self, listed: &[ListedTest], mode: Mode) -> Result<TestSet> {
        let (mut set, mut bytes, mut unclean) = (TestSet::default(), 0, Vec::new());
        for ListedTest { pair, settings, recipe } in listed {
            let name = if pair.name == "-" { "stdin".to_owned() } else { pair.name.clone() };
            let mut bytes_of = |file: &PathBuf| {
                let bytes = self.bytes_of(file)?;
                unclean.extend((self.keeps_bytes && !is_clean(&bytes)).then(|| file.clone()));
                anyhow::Ok(bytes)
            };
            let input = if recipe.is_some() { Vec::new() } else { bytes_of(&pair.input)? };
            set.recipes.extend(recipe.clone().map(|recipe| (name.clone(), recipe)));
            let mut given = None;
            if let Some(path) = &pair.answer {
                given = Some((path.as_path(), bytes_of(path)?));
                set.answer_files.push(path.clone());
            } else if self.makes_answers(mode) {
                set.unanswered.insert(name.clone());
            }
            match self.checked(&pair.input, input, given, mode) {
                Ok((input, answer)) => {
                    bytes += input.len() + answer.len();
                    set.tests.push(Test::new(name, input, answer, settings));
                }
                Err(fault) => set.faults.push(fault.to_string()),
            }
            TestSet::check_size(bytes)?;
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
        let saved = read_input(file)?;
        Ok(if self.keeps_bytes || is_clean(&saved) { saved } else { cleaned(&saved) })
    }

    /// The input in the form that right programs expect, and its answer. An error is the test's fault.
    fn checked(
        &self,
        path: &Path,
        mut input: Vec<u8>,
        given: Option<(&Path, Vec<u8>)>,
        mode: Mode,
    ) -> Result<(Vec<u8>, Vec<u8>)> {
        let fault = |what: anyhow::Error| anyhow!("{}: {what}", shown(path));
        if let Some(parser) = &self.input_parser {
            input = parser.canonical(&input, mode).map_err(fault)?;
            ensure!(!input.is_empty(), "{}: it is empty", shown(path));
        }
        let Some(solver) = self.solver() else {
            return match given {
                Some((_, answer)) => Ok((input, answer)),
                None if self.needs_answers() && !self.makes_answers(mode) => {
                    Err(fault(anyhow!("it has no answer file; --reference FILE can answer it")))
                }
                None => Ok((input, Vec::new())),
            };
        };
        let answer = solver.answer(&input).map_err(fault)?;
        match given {
            Some((path, given)) if !Comparison::Lines.accepts(&answer, &given) => {
                Err(anyhow!("{}: {}", shown(path), contradiction(&given, &answer)))
            }
            _ => Ok((input, answer)),
        }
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
