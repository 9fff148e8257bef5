//! Calls a checker or an interactor in the style of the ICPC format or of testlib, and reads its answer.

use std::fs;
use std::path::PathBuf;

use knight_gen::support::files::{MAX_TEST_MIB, read, read_text};
use knight_gen::support::terminal::{printable, shown};

use super::checker_folders::{CheckerFolder, CheckerFolders, overwrite};
use super::{Check, Points, Reason, testlib};
use crate::error::{Result, fail};
use crate::run::{Execution, Folders, Helper, Start};
use crate::sandbox::End;
use crate::task::{Style, Test};

/// How a validator of the ICPC format rejects.
pub(super) const REJECTED: End = End::Exited(43);
const KEPT_MESSAGE_CHARS: usize = 1 << 14;

/// How a checker or a validator ends if it accepts.
pub(super) fn good_end(style: Style) -> End {
    End::Exited(if style == Style::Icpc { 42 } else { 0 })
}

/// The files that a checker is handed for one test. They last through all its passes.
pub(super) struct CheckerFiles<'a> {
    test: &'a Test,
    style: Style,
    is_conversation: bool,
    folder: CheckerFolder<'a>,
    input: PathBuf,
    /// For testlib, the solution's output or the interactor's record.
    output: PathBuf,
    pub arguments: Vec<String>,
}

impl<'a> CheckerFiles<'a> {
    /// In a conversation, a program writes the output, and may leave files for its next pass.
    pub fn new(
        folders: &'a CheckerFolders,
        test: &'a Test,
        style: Style,
        is_conversation: bool,
    ) -> Result<Self> {
        let folder = folders.take()?;
        let [input, answer] = ["test.in", "test.ans"].map(|name| folder.path.join(name));
        let output = if is_conversation { &folder.feedback } else { &folder.path }.join("test.out");
        let paths = if style == Style::Icpc {
            [&input, &answer, &folder.feedback]
        } else {
            [&input, &output, &answer]
        };
        let mut arguments: Vec<String> =
            paths.iter().map(|path| path.display().to_string()).collect();
        arguments.extend_from_slice(&test.settings.output_validator_arguments);
        overwrite(&input, &test.input)?;
        overwrite(&answer, &test.answer)?;
        Ok(Self { test, style, is_conversation, folder, input, output, arguments })
    }

    pub fn folders(&self) -> Folders<'_> {
        let scratch = (!self.is_conversation).then(|| self.folder.scratch());
        Folders { readable: &self.folder.path, writable: &self.folder.feedback, scratch }
    }

    pub fn check(&self, checker: &Helper, output: &[u8]) -> Result<Check> {
        let mut input = output;
        if self.style == Style::Testlib {
            overwrite(&self.output, output)?;
            input = &[];
        }
        let start = Start::Forked(good_end(self.style));
        self.verdict(checker, &checker.run(&self.arguments, input, Some(self.folders()), start)?)
    }

    /// What the way in which `checker` ended says of the solution.
    pub fn verdict(&self, checker: &Helper, run: &Execution) -> Result<Check> {
        let (name, advice) = match self.style {
            Style::Icpc => ("output validator", "; it must end with 42 or 43"),
            Style::Testlib => (
                if self.is_conversation { "interactor" } else { "checker" },
                "; as in testlib, it must end with 0 to accept, and with 1 or 2 to reject",
            ),
        };
        let check = match self.style {
            Style::Icpc => self.icpc_verdict(checker, run),
            Style::Testlib => {
                Ok(testlib::verdict(checker, &run.facts, self.test.settings.full_points))
            }
        };
        let fault = match check {
            Ok(Some(check)) => return Ok(check),
            Ok(None) => checker.ending(run) + advice,
            Err(fault) => fault,
        };
        fail!(
            "the {name} {} failed on {}: {fault}",
            shown(&checker.path),
            printable(&self.test.name)
        )
    }

    fn feedback(&self, name: &str) -> Option<String> {
        read_text(&self.folder.feedback.join(name), 8).ok()
    }

    /// `None` if it gave none.
    fn icpc_verdict(
        &self,
        validator: &Helper,
        run: &Execution,
    ) -> std::result::Result<Option<Check>, String> {
        let for_judges = self.feedback("judgemessage.txt");
        let mut check = Check {
            message: for_judges
                .iter()
                .flat_map(|text| text.chars())
                .take(KEPT_MESSAGE_CHARS)
                .collect(),
            ..Check::default()
        };
        if run.facts.end == REJECTED {
            let said = [for_judges, self.feedback("teammessage.txt")]
                .into_iter()
                .flatten()
                .find(|text| !text.is_empty());
            check.reason = Some(Reason::Rejected(
                validator.shown(said.as_deref().unwrap_or(&run.facts.stderr)).to_owned(),
            ));
            return Ok(Some(check));
        }
        if run.facts.end != good_end(Style::Icpc) {
            return Ok(None);
        }
        let number = |name: &str| {
            let parse =
                |text: String| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
            self.feedback(name)
                .map(|text| parse(text).ok_or(format!("its {name} holds no number")))
                .transpose()
        };
        check.points = match (number("score.txt")?, number("score_multiplier.txt")?) {
            (Some(_), Some(_)) => {
                return Err("it wrote both score.txt and score_multiplier.txt".to_owned());
            }
            (score, share) => score.map(Points::Absolute).or(share.map(Points::Share)),
        };
        Ok(Some(check))
    }

    /// What a testlib interactor wrote down.
    pub fn record(&self) -> Result<Vec<u8>> {
        Ok(if self.output.exists() { read(&self.output, MAX_TEST_MIB)? } else { Vec::new() })
    }

    /// The input of another pass, if the validator asks for one. It becomes the validator's too.
    pub fn take_next_input(&self) -> Result<Option<Vec<u8>>> {
        let next = self.folder.feedback.join("nextpass.in");
        if !next.exists() {
            return Ok(None);
        }
        fs::rename(next, &self.input)?;
        Ok(Some(read(&self.input, MAX_TEST_MIB)?))
    }
}
