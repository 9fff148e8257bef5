//! Decides whether an output answers a test. Each style of checker is a variant here.

use encoding_rs::Encoding;
use knight_gen::package::Protocol;
use serde::{Deserialize, Serialize};

use super::Reason;
use super::checker_files::CheckerFiles;
use super::checker_folders::CheckerFolders;
use crate::build::{Builder, SourceTree, is_called};
use crate::compare::{Comparison, only_blanks_differ};
use crate::error::{Result, fail};
use crate::run::Helper;
use crate::task::{CheckerSource, Style, Test};

pub enum Checker<'a> {
    /// The comparison in each test's settings.
    Comparison,
    /// All must accept. The folders are for the files that they are handed.
    Programs { checkers: Vec<Helper<'a>>, style: Style, folders: CheckerFolders },
    /// It takes part in the runs, so `passes` does the judging.
    Conversation(Conversation<'a>),
}

/// The programs that judge an interactive or multi-pass problem.
pub struct Conversation<'a> {
    pub validator: Helper<'a>,
    pub style: Style,
    pub protocol: Protocol,
    /// Reads what a testlib interactor wrote down.
    pub checker: Option<Helper<'a>>,
    pub folders: CheckerFolders,
}

/// What a checker makes of an output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// `None` if it is accepted.
    pub reason: Option<Reason>,
    pub points: Option<Points>,
    /// What it wrote for the judges. This is searched, and never shown.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Points {
    Absolute(f64),
    /// Of what the test is worth.
    Share(f64),
}

impl From<Option<Reason>> for Check {
    fn from(reason: Option<Reason>) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl<'a> Checker<'a> {
    pub fn build(builder: &'a Builder, source: &CheckerSource) -> Result<Self> {
        let build = |tree: &SourceTree| Helper::build(builder, tree);
        let programs = |trees: &[SourceTree], style| {
            let checkers = trees.iter().map(build).collect::<Result<_>>()?;
            Ok(Self::Programs { checkers, style, folders: builder.cache.temporary()?.into() })
        };
        let conversation = |tree, style, protocol, checker: Option<&SourceTree>| {
            let (validator, checker) = (build(tree)?, checker.map(build).transpose()?);
            let folders = builder.cache.temporary()?.into();
            Ok(Self::Conversation(Conversation { validator, style, protocol, checker, folders }))
        };
        match source {
            CheckerSource::Comparison => Ok(Self::Comparison),
            CheckerSource::Icpc(trees) => programs(trees, Style::Icpc),
            CheckerSource::Testlib(tree) => programs(std::slice::from_ref(tree), Style::Testlib),
            CheckerSource::Conversation(tree, protocol) => {
                conversation(tree, Style::Icpc, *protocol, None)
            }
            CheckerSource::TestlibInteractor { interactor, checker } => {
                let protocol = Protocol { is_interactive: true, max_passes: 1 };
                conversation(interactor, Style::Testlib, protocol, checker.as_ref())
            }
        }
    }

    /// The same only for checkers that decide alike.
    pub fn identity(&self) -> String {
        let of = |helper: &Helper| {
            format!("{:?} {} {};", helper.path.file_name(), helper.identity, helper.is_muted)
        };
        match self {
            Self::Comparison => "comparison".to_owned(),
            Self::Programs { checkers, style, .. } => {
                format!("{style:?} {}", checkers.iter().map(of).collect::<String>())
            }
            Self::Conversation(Conversation { validator, style, protocol, checker, .. }) => {
                format!("{style:?} {protocol:?} {} {:?}", of(validator), checker.as_ref().map(of))
            }
        }
    }

    /// The comparison by which to show a difference, if the answer is an output at all.
    pub fn comparison(&self, test: &Test) -> Option<Comparison> {
        match self {
            Self::Conversation(_) => None,
            _ => Some(test.settings.comparison),
        }
    }

    /// Whether [`Self::check`] has anything to go by.
    pub fn checks_outputs(&self) -> bool {
        !matches!(self, Self::Conversation(Conversation { checker: None, .. }))
    }

    /// Whether the answer of `test`, which is a right solution's output, passes as one.
    pub fn accepts_answer(&self, test: &Test) -> Result<bool> {
        Ok(!self.checks_outputs() || self.check(test, &test.answer, None)?.reason.is_none())
    }

    /// Whether `output` answers `test`. `encoding` is that of the solution's source. A checker that
    /// crashes is an error.
    pub fn check(
        &self,
        test: &Test,
        output: &[u8],
        encoding: Option<&'static Encoding>,
    ) -> Result<Check> {
        match self {
            Self::Comparison => {
                Ok(compare(test.settings.comparison, &test.answer, output, encoding).into())
            }
            Self::Conversation(Conversation { checker: Some(checker), style, folders, .. }) => {
                CheckerFiles::new(folders, test, *style, false)?.check(checker, output)
            }
            Self::Conversation(_) => fail!("an output alone cannot be checked on this problem"),
            Self::Programs { checkers, style, folders } => {
                let chosen = test.settings.output_validator.as_deref();
                let chosen = checkers
                    .iter()
                    .position(|one| chosen.is_some_and(|name| is_called(&one.path, name)));
                let mut last = Check::default();
                for checker in chosen.map_or(&checkers[..], |only| &checkers[only..=only]) {
                    let check =
                        CheckerFiles::new(folders, test, *style, false)?.check(checker, output)?;
                    if check.reason.is_some() {
                        return Ok(check);
                    }
                    last = Check { points: check.points.or(last.points), ..check };
                }
                Ok(last)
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
