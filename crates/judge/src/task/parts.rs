//! The parts of a task that work inside the judge, with no program to build.

use knight_core::{Diagram, Mode};
use knight_gen::{FirstFailing, Hint, Observed};

/// Knows the inputs' form. An error says what is wrong with one.
pub trait InputParser: Send + Sync {
    /// `input` as right programs expect it.
    fn canonical(&self, input: &[u8], mode: Mode) -> anyhow::Result<Vec<u8>>;
}

pub trait Solver: Send + Sync {
    fn answer(&self, input: &[u8]) -> anyhow::Result<Vec<u8>>;
}

pub trait CaseMaker: Send + Sync {
    /// The name and input of case `index` of an endless run.
    fn case(&self, seed: u64, index: u64) -> (String, Vec<u8>);
}

pub trait Steps: Send + Sync {
    /// Offers ever smaller inputs, going on from each that fails.
    fn shrink(&self, input: &[u8], first_failing: FirstFailing);
}

pub trait Hinter: Send + Sync {
    /// The mistake, if any, that predicts what `run` does with `input` and with further probes.
    fn hint(&self, input: &[u8], run: &mut dyn FnMut(&[u8]) -> Observed) -> Option<Hint>;
}

pub trait Illustrator: Send + Sync {
    /// The proof of the answer to `input`: of its line `line`, from 0, if it has several.
    fn diagram(&self, input: &[u8], line: usize) -> Option<Diagram>;
}
