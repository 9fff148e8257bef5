//! The parts that a built-in problem supplies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use knight_core::{Diagram, Mode};
use knight_gen::{FirstFailing, GENERATORS, Generator, Hint, Observed};

use super::parts::{CaseMaker, Hinter, Illustrator, InputParser, Solver, Steps};
use super::{OwnTests, ReferenceSource, Task};
use crate::build::SourceTree;

struct BuiltIn(&'static dyn Generator);

/// As a list to show.
pub fn names() -> String {
    GENERATORS.map(|generator| generator.problem().name()).join(", ")
}

/// `path` such that it cannot be taken for the name of a built-in problem.
pub fn spelled_as_folder(path: &Path) -> PathBuf {
    let is_a_name = path.to_str().and_then(knight_gen::generator).is_some();
    if is_a_name { Path::new(".").join(path) } else { path.to_owned() }
}

pub fn named(name: &str) -> Option<Task> {
    knight_gen::generator(name).map(task)
}

pub fn task(generator: &'static dyn Generator) -> Task {
    let parts = Arc::new(BuiltIn(generator));
    let files = generator.assets().into_iter().flat_map(|assets| assets.files);
    let accepted = files.filter_map(|(path, text)| {
        Some(SourceTree::text(path.strip_prefix("submissions/accepted/")?, &text))
    });
    Task {
        right_solutions: accepted.collect(),
        limits: generator.limits().into(),
        own_tests: OwnTests::DefaultSuite(generator),
        input_parser: Some(parts.clone()),
        reference: Some(ReferenceSource::InProcess(parts.clone())),
        case_maker: Some(parts.clone()),
        own_steps: Some(parts.clone()),
        hinter: Some(parts.clone()),
        illustrator: Some(parts),
        ..Task::default()
    }
}

impl InputParser for BuiltIn {
    fn canonical(&self, input: &[u8], mode: Mode) -> Result<Vec<u8>> {
        Ok(self.0.problem().canonical(input, mode)?.into())
    }
}

impl Solver for BuiltIn {
    fn answer(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.problem().answer(input)?)
    }
}

impl CaseMaker for BuiltIn {
    fn case(&self, seed: u64, index: u64) -> (String, Vec<u8>) {
        let case = self.0.stress_case(seed, index);
        (case.name, case.input.into())
    }
}

impl Steps for BuiltIn {
    fn shrink(&self, input: &[u8], first_failing: FirstFailing) {
        self.0.shrink(input, first_failing);
    }
}

impl Hinter for BuiltIn {
    fn hint(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint> {
        self.0.diagnose(input, run)
    }
}

impl Illustrator for BuiltIn {
    fn diagram(&self, input: &[u8], line: usize) -> Option<Diagram> {
        self.0.problem().diagram(input, line)
    }
}
