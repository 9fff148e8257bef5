//! Keeps Python 2 from being run as Python 3, where it might get any verdict.

use super::CompileErrors;
use super::language::Language;
use super::staged::Staged;
use crate::error::{Error, Result};

/// How Python 3 rejects the `print` of Python 2.
const PRINT_STATEMENT: &str = "Missing parentheses in call to 'print'";

pub fn check_first_line(language: &Language, staged: &Staged) -> Result<()> {
    let is_asked_for = || staged.texts().any(|text| is_named_by_first_line(&text));
    check(language, is_asked_for, "its #! line asks for")
}

/// For a package's submission. Before 2020, `.py` meant Python 2 there.
pub fn check_errors(language: &Language, errors: &CompileErrors) -> Result<()> {
    check(language, || errors.messages.contains(PRINT_STATEMENT), "it is written in")
}

fn check(language: &Language, is_python_2: impl Fn() -> bool, sign: &str) -> Result<()> {
    match language.key == "python" && is_python_2() {
        true => Err(Error::MissingTool(format!("{sign} Python 2, which the judge does not have"))),
        false => Ok(()),
    }
}

fn is_named_by_first_line(source: &str) -> bool {
    let line = source.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    line.split(['/', ' ', '\t'])
        .any(|word| word.starts_with("python2") || word.starts_with("pypy2") || word == "pypy")
}
