//! Tests in memory, read from files as people save them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use knight_core::Mode;
use knight_gen::Generator;
use knight_gen::files::{MAX_TEST_MIB, Pair, cleaned, read, read_input};
use knight_gen::terminal::{printable, shown};

use crate::compare::Comparison;

const MAX_TOTAL_MIB: usize = 4096;

/// What a package can set for a test.
#[derive(Clone, Debug)]
pub struct Settings {
    pub comparison: Comparison,
    /// For the solution.
    pub arguments: Vec<String>,
    pub output_validator_arguments: Vec<String>,
    /// By the validator's name. The empty name stands for all.
    pub input_validator_arguments: BTreeMap<String, Vec<String>>,
}

impl Settings {
    pub fn comparing(comparison: Comparison) -> Self {
        Self {
            comparison,
            arguments: Vec::new(),
            output_validator_arguments: Vec::new(),
            input_validator_arguments: BTreeMap::new(),
        }
    }
}

#[derive(Clone)]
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
}

impl TestSet {
    pub(super) fn read<'a>(
        pairs: impl Iterator<Item = (&'a Pair, &'a Arc<Settings>)>,
        generator: Option<&dyn Generator>,
        mode: Mode,
    ) -> Result<Self> {
        let (mut set, mut bytes) = (Self::default(), 0);
        for (pair, settings) in pairs {
            let input = cleaned(&read_input(&pair.input)?);
            let answer = pair.answer.as_ref().map(|path| read(path, MAX_TEST_MIB)).transpose()?;
            let answer = answer.as_deref().map(cleaned);
            set.answer_files.extend(pair.answer.clone());
            let texts = match generator {
                Some(generator) => checked(pair, generator, mode, &input, answer),
                None => answer
                    .map(|answer| (input, answer))
                    .ok_or_else(|| fault(&pair.input, "it has no answer file")),
            };
            match texts {
                Ok((input, answer)) => {
                    bytes += input.len() + answer.len();
                    let name =
                        if pair.name == "-" { "stdin".to_owned() } else { pair.name.clone() };
                    set.tests.push(Test { name, input, answer, settings: settings.clone() });
                }
                Err(fault) => set.faults.push(fault),
            }
            ensure!(
                bytes <= MAX_TOTAL_MIB << 20,
                "the tests are larger than the limit of {MAX_TOTAL_MIB} MiB in all"
            );
        }
        Ok(set)
    }
}

fn fault(path: &Path, what: impl std::fmt::Display) -> String {
    format!("{}: {what}", shown(path))
}

/// A built-in problem's input in the form that right programs expect, and the reference's answer.
fn checked(
    pair: &Pair,
    generator: &dyn Generator,
    mode: Mode,
    input: &[u8],
    given: Option<Vec<u8>>,
) -> Result<(Vec<u8>, Vec<u8>), String> {
    let problem = generator.problem();
    let input =
        problem.canonical(input, mode).map_err(|error| fault(&pair.input, error))?.into_bytes();
    if input.is_empty() {
        return Err(fault(&pair.input, "it is empty"));
    }
    let answer = problem.answer(&input).map_err(|error| fault(&pair.input, error))?;
    match (given, &pair.answer) {
        (Some(given), Some(path)) if !Comparison::Lines.accepts(&answer, &given) => {
            let line = Comparison::Lines.first_difference(&answer, &given);
            let [given, right] = [given, answer].map(|text| {
                let text = String::from_utf8_lossy(&text);
                printable(
                    &text
                        .lines()
                        .nth(line)
                        .unwrap_or_default()
                        .chars()
                        .take(60)
                        .collect::<String>(),
                )
            });
            Err(fault(
                path,
                format!("line {} is \"{given}\", but the reference says \"{right}\"", line + 1),
            ))
        }
        _ => Ok((input, answer)),
    }
}
