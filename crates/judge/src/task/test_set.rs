//! Tests in memory, read from files as people save them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use knight_core::Mode;
use knight_gen::Generator;
use knight_gen::support::files::{
    Links, MAX_TEST_MIB, Pair, cleaned, find_tests, read, read_input,
};
use knight_gen::support::terminal::{printable, shown};

use super::Task;
use crate::compare::Comparison;

const MAX_TOTAL_MIB: usize = 4096;
pub(super) const HAS_NO_INPUT: &str = "has no input";
pub(super) const HAS_NO_ROLE: &str = "is neither input nor answer by its name";
pub(super) const IS_NOT_USED: &str = "is not used: its input has another answer file";

/// What a package can set for a test.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub comparison: Comparison,
    /// For the solution.
    pub arguments: Vec<String>,
    pub output_validator_arguments: Vec<String>,
    /// By the validator's name. The empty name stands for all.
    pub input_validator_arguments: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Default)]
pub struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub settings: Arc<Settings>,
}

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<Test>,
    /// What is wrong with the tests that were left out.
    pub faults: Vec<String>,
    pub notes: Vec<String>,
    /// The files that the answers came from.
    pub answer_files: Vec<PathBuf>,
    /// The files whose bytes differ from their test's input, by the test's name.
    pub cleaned_files: BTreeMap<String, PathBuf>,
}

/// Where a task's own tests are.
#[derive(Default)]
pub(super) enum OwnTests {
    #[default]
    None,
    DefaultSuite(&'static dyn Generator),
    Folder(PathBuf),
    /// Each with its settings. These must be in the strict form.
    Listed(Vec<(Pair, Arc<Settings>)>),
}

impl Task {
    /// The tests at `path`, or else the task's own.
    pub fn tests(&self, path: Option<&Path>) -> Result<TestSet> {
        match (path, &self.own_tests) {
            (Some(path), _) => self.tests_in(path, Links::Anywhere),
            (None, OwnTests::Folder(path)) => self.tests_in(path, Links::Inside),
            (None, OwnTests::Listed(pairs)) => {
                self.read(pairs.iter().map(|(pair, settings)| (pair, settings)), Mode::Strict)
            }
            (None, OwnTests::DefaultSuite(generator)) => {
                let mut set = TestSet::default();
                for case in generator.default_suite() {
                    let (input, settings) = (case.input.into_bytes(), self.settings.clone());
                    let answer = generator.problem().answer(&input)?;
                    set.tests.push(Test { name: case.name, input, answer, settings });
                }
                Ok(set)
            }
            (None, OwnTests::None) => Ok(TestSet::default()),
        }
    }

    fn tests_in(&self, path: &Path, links: Links) -> Result<TestSet> {
        let found = find_tests(path, links)?;
        let set =
            self.read(found.pairs.iter().map(|pair| (pair, &self.settings)), Mode::Forgiving)?;
        let unused = [
            (found.orphans, HAS_NO_INPUT),
            (found.unplaced, HAS_NO_ROLE),
            (found.unused, IS_NOT_USED),
        ];
        let notes = unused.iter().filter_map(|(files, what)| remark_on(files, what)).collect();
        Ok(TestSet { notes, ..set })
    }

    fn read<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Pair, &'a Arc<Settings>)>,
        mode: Mode,
    ) -> Result<TestSet> {
        let (mut set, mut bytes) = (TestSet::default(), 0);
        for (pair, settings) in pairs {
            let saved = read_input(&pair.input)?;
            let input = cleaned(&saved);
            if input != saved {
                set.cleaned_files.insert(pair.name.clone(), pair.input.clone());
            }
            let mut given = None;
            if let Some(path) = &pair.answer {
                given = Some((path.as_path(), cleaned(&read(path, MAX_TEST_MIB)?)));
                set.answer_files.push(path.clone());
            }
            match self.checked(&pair.input, input, given, mode) {
                Ok((input, answer)) => {
                    bytes += input.len() + answer.len();
                    let name =
                        if pair.name == "-" { "stdin".to_owned() } else { pair.name.clone() };
                    set.tests.push(Test { name, input, answer, settings: settings.clone() });
                }
                Err(fault) => set.faults.push(fault.to_string()),
            }
            ensure!(
                bytes <= MAX_TOTAL_MIB << 20,
                "the tests are larger than the limit of {MAX_TOTAL_MIB} MiB in all"
            );
        }
        Ok(set)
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
                None if self.has_plain_answers() => Err(fault(anyhow!("it has no answer file"))),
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
