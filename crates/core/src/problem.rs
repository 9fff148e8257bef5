//! Every problem as bytes in and bytes out, and the list of them.

use std::io::{self, BufRead, Write};

use crate::gather::Spelling;
use crate::moves::Moves;
use crate::scan::Scanner;
use crate::{Diagram, Mode, ParseError};

/// Why a stream could not be answered.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is not valid.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// The input could not be read.
    #[error("cannot read the input: {0}")]
    Read(io::Error),
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Write(#[from] io::Error),
}

/// How [`Problem::solve`] behaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Follow each answer with the reason for it.
    pub explain: bool,
    /// Where the input comes from.
    pub source: InputKind,
}

/// Where an input comes from, which decides how soon it is answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputKind {
    /// It is all there, so answers are written in large blocks.
    #[default]
    File,
    /// Reading may block, so answers are written before each wait.
    Pipe,
    /// Someone is typing, so a complete board is answered without waiting for the end.
    Terminal,
}

/// A problem, seen as text.
pub trait Problem: Sync {
    /// The name that commands know it by.
    fn name(&self) -> &'static str;

    /// Whether an input of this problem can start with `byte`.
    fn starts_with(&self, byte: u8) -> bool;

    /// Parses `input` and prints it again in the form that [`Mode::Strict`] accepts.
    fn canonical(&self, input: &[u8], mode: Mode) -> Result<String, ParseError>;

    /// Answers a stream, forgivingly and in constant memory.
    fn solve(
        &self,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        options: Options,
    ) -> Result<(), Error>;

    /// The proof of the answer to a valid `input`: of line `line`, from 0, if it has several.
    fn diagram(&self, input: &[u8], line: usize) -> Option<Diagram>;

    /// The answer to `input`, read forgivingly.
    fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut output = Vec::new();
        self.solve(&mut &*input, &mut output, Options::default())?;
        Ok(output)
    }
}

/// Every problem.
pub static PROBLEMS: [&dyn Problem; 4] =
    [&Moves, &Spelling::Compact, &Spelling::Spaced, &Spelling::SpacedNegative];

/// The problem called `name`.
pub fn problem(name: &str) -> Option<&'static dyn Problem> {
    PROBLEMS.into_iter().find(|problem| problem.name() == name)
}

/// Answers a stream as the first problem whose input starts the way it does.
pub fn solve_any(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    options: Options,
) -> Result<(), Error> {
    let mut scanner = Scanner::new(&mut *input, Mode::Forgiving);
    scanner.forgive_blank_lines();
    let first = scanner.peek();
    let Some(problem) = first.and_then(|byte| PROBLEMS.iter().find(|p| p.starts_with(byte))) else {
        let error = scanner.unexpected("two squares such as `e2 e4`, or a size such as `3 5`");
        scanner.finish().map_err(Error::Read)?;
        return Err(error.into());
    };
    let (lines, columns) = scanner.passed();
    problem.solve(input, output, options).map_err(|mut error| {
        if let Error::Parse(error) = &mut error {
            error.column += if error.line == 1 { columns } else { 0 };
            error.line += lines;
        }
        error
    })
}
