//! Checktestdata, the language of `.ctd` input validators. A script is untrusted and runs in the
//! judge itself, so its time, memory and depth are bounded here.

mod input;
mod parse;
mod pattern;
mod run;
mod tokens;
mod value;
mod variable;

pub use parse::Script;

/// Why a script did not accept an input.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The input is not what the script describes.
    Invalid(String),
    /// The script is wrong, or passed a limit.
    Broken(String),
}

type Result<T> = std::result::Result<T, Failure>;

fn broken<T>(message: impl Into<String>) -> Result<T> {
    Err(Failure::Broken(message.into()))
}

#[cfg(test)]
mod tests;
