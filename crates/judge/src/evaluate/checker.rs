//! Decides whether an output answers a test. Each style of checker is a variant here.

use std::fs;
use std::path::Path;

use encoding_rs::Encoding;
use knight_gen::support::files::read_text;
use knight_gen::support::terminal::{printable, shown};
use tempfile::TempDir;

use super::Reason;
use super::validators::{ACCEPTED, REJECTED};
use crate::build::Builder;
use crate::compare::{Comparison, only_blanks_differ};
use crate::error::{Error, Result, fail};
use crate::run::{Folders, Helper};
use crate::task::{CheckerSource, Test};

pub enum Checker<'a> {
    /// The comparison in each test's settings.
    Comparison,
    /// Byte for byte, whatever the task says.
    Exact,
    /// Output validators of the ICPC format, and a folder for the files that they are handed.
    Icpc { validators: Vec<Helper<'a>>, scratch: TempDir },
}

impl<'a> Checker<'a> {
    pub fn build(builder: &'a Builder, source: &CheckerSource) -> Result<Self> {
        Ok(match source {
            CheckerSource::Comparison => Self::Comparison,
            CheckerSource::Icpc(trees) => {
                let mut validators = Vec::new();
                for tree in trees {
                    validators.push(Helper::build(builder, tree, Error::Failed)?);
                }
                Self::Icpc { validators, scratch: builder.cache.temporary()? }
            }
        })
    }

    /// The comparison by which to show a difference.
    pub fn comparison(&self, test: &Test) -> Comparison {
        match self {
            Self::Exact => Comparison::Bytes,
            _ => test.settings.comparison,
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
            Self::Comparison | Self::Exact => {
                Ok(compare(self.comparison(test), &test.answer, output, encoding))
            }
            Self::Icpc { validators, scratch } => {
                for validator in validators {
                    if let Some(said) = validate(validator, scratch.path(), test, output)? {
                        return Ok(Some(Reason::Rejected(said)));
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

/// What an ICPC output validator said, if it rejects `output`.
fn validate(
    validator: &Helper,
    scratch: &Path,
    test: &Test,
    output: &[u8],
) -> Result<Option<String>> {
    let folder = TempDir::new_in(scratch)?;
    let paths = ["test.in", "test.ans", "feedback/"].map(|name| folder.path().join(name));
    let [input, answer, feedback] = &paths;
    fs::write(input, &test.input)?;
    fs::write(answer, &test.answer)?;
    fs::create_dir(feedback)?;

    let mut arguments: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    arguments.extend_from_slice(&test.settings.output_validator_arguments);
    let folders = Folders { readable: folder.path(), writable: feedback };
    let run = validator.run(&arguments, output, Some(folders))?;
    match run.facts.end {
        ACCEPTED => Ok(None),
        REJECTED => {
            let files = ["judgemessage.txt", "teammessage.txt"];
            let message = files.iter().find_map(|name| read_text(&feedback.join(name), 8).ok());
            Ok(Some(message.unwrap_or(run.facts.stderr)))
        }
        _ => fail!(
            "the output validator {} failed on {}: {}; it must end with 42 or 43",
            shown(&validator.path),
            printable(&test.name),
            run.ending()
        ),
    }
}
