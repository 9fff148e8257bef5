//! Decides whether an output answers a test. Each style of checker is a variant here.

use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use knight_gen::package::Protocol;
use knight_gen::support::files::{MAX_TEST_MIB, read, read_text};
use knight_gen::support::terminal::{printable, shown};
use tempfile::TempDir;

use super::Reason;
use super::validators::{ACCEPTED, REJECTED};
use crate::build::Builder;
use crate::compare::{Comparison, only_blanks_differ};
use crate::error::{Error, Result, fail};
use crate::run::{Execution, Folders, Helper};
use crate::task::{CheckerSource, Test};

pub enum Checker<'a> {
    /// The comparison in each test's settings.
    Comparison,
    /// Byte for byte, whatever the task says.
    Exact,
    /// Output validators of the ICPC format, and a folder for the files that they are handed.
    Icpc { validators: Vec<Helper<'a>>, scratch: TempDir },
    /// It takes part in the runs, so `passes` does the judging.
    Conversation(Conversation<'a>),
}

/// An output validator of an interactive or multi-pass problem.
pub struct Conversation<'a> {
    pub validator: Helper<'a>,
    pub protocol: Protocol,
    pub scratch: TempDir,
}

impl<'a> Checker<'a> {
    pub fn build(builder: &'a Builder, source: &CheckerSource) -> Result<Self> {
        Ok(match source {
            CheckerSource::Comparison => Self::Comparison,
            CheckerSource::Conversation(tree, protocol) => Self::Conversation(Conversation {
                validator: Helper::build(builder, tree, Error::Failed)?,
                protocol: *protocol,
                scratch: builder.cache.temporary()?,
            }),
            CheckerSource::Icpc(trees) => {
                let mut validators = Vec::new();
                for tree in trees {
                    validators.push(Helper::build(builder, tree, Error::Failed)?);
                }
                Self::Icpc { validators, scratch: builder.cache.temporary()? }
            }
        })
    }

    /// The comparison by which to show a difference, if the answer is an output at all.
    pub fn comparison(&self, test: &Test) -> Option<Comparison> {
        match self {
            Self::Exact => Some(Comparison::Bytes),
            Self::Conversation(_) => None,
            _ => Some(test.settings.comparison),
        }
    }

    /// Why `output` does not answer `test`, if it does not. `encoding` is that of the solution's
    /// source. A checker that crashes is an error.
    pub fn check(
        &self,
        test: &Test,
        output: &[u8],
        encoding: Option<&'static Encoding>,
    ) -> Result<Option<Reason>> {
        match self {
            Self::Comparison | Self::Exact => Ok(compare(
                self.comparison(test).unwrap_or_default(),
                &test.answer,
                output,
                encoding,
            )),
            Self::Conversation(_) => fail!("an output alone cannot be checked on this problem"),
            Self::Icpc { validators, scratch } => {
                for validator in validators {
                    if let Some(reason) =
                        ValidatorFiles::new(scratch.path(), test)?.validate(validator, output)?
                    {
                        return Ok(Some(reason));
                    }
                }
                Ok(None)
            }
        }
    }
}

fn compare(
    comparison: Comparison,
    answer: &[u8],
    output: &[u8],
    encoding: Option<&'static Encoding>,
) -> Option<Reason> {
    if comparison.accepts(answer, output) || comparison.accepts_as_text(answer, output, encoding) {
        None
    } else if output.is_empty() {
        Some(Reason::NoOutput)
    } else if only_blanks_differ(answer, output) {
        Some(Reason::OnlyBlanksDiffer)
    } else {
        Some(Reason::WrongAnswer)
    }
}

/// The files that an ICPC output validator is handed for one test. They last through all its passes.
pub(super) struct ValidatorFiles<'a> {
    test: &'a Test,
    folder: TempDir,
    input: PathBuf,
    feedback: PathBuf,
    pub arguments: Vec<String>,
}

impl<'a> ValidatorFiles<'a> {
    pub fn new(scratch: &Path, test: &'a Test) -> Result<Self> {
        let folder = TempDir::new_in(scratch)?;
        let paths = ["test.in", "test.ans", "feedback/"].map(|name| folder.path().join(name));
        let mut arguments: Vec<String> =
            paths.iter().map(|path| path.display().to_string()).collect();
        arguments.extend_from_slice(&test.settings.output_validator_arguments);
        let [input, answer, feedback] = paths;
        fs::write(&input, &test.input)?;
        fs::write(answer, &test.answer)?;
        fs::create_dir(&feedback)?;
        Ok(Self { test, folder, input, feedback, arguments })
    }

    pub fn folders(&self) -> Folders<'_> {
        Folders { readable: self.folder.path(), writable: &self.feedback }
    }

    pub fn validate(&self, validator: &Helper, output: &[u8]) -> Result<Option<Reason>> {
        self.verdict(validator, &validator.run(&self.arguments, output, Some(self.folders()))?)
    }

    /// What the way in which `validator` ended says of the solution.
    pub fn verdict(&self, validator: &Helper, run: &Execution) -> Result<Option<Reason>> {
        match run.facts.end {
            ACCEPTED => Ok(None),
            REJECTED => {
                let files = ["judgemessage.txt", "teammessage.txt"];
                let message =
                    files.iter().find_map(|name| read_text(&self.feedback.join(name), 8).ok());
                Ok(Some(Reason::Rejected(message.unwrap_or_else(|| run.facts.stderr.clone()))))
            }
            _ => fail!(
                "the output validator {} failed on {}: {}; it must end with 42 or 43",
                shown(&validator.path),
                printable(&self.test.name),
                run.ending()
            ),
        }
    }

    /// The input of another pass, if the validator asks for one. It becomes the validator's too.
    pub fn take_next_input(&self) -> Result<Option<Vec<u8>>> {
        let next = self.feedback.join("nextpass.in");
        if !next.exists() {
            return Ok(None);
        }
        fs::rename(next, &self.input)?;
        Ok(Some(read(&self.input, MAX_TEST_MIB)?))
    }
}
