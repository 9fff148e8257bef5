//! What keeps the judge from its work, and how the process ends.

use std::fmt;

use knight_gen::support::files::is_out_of_handles;

/// The exit codes. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    Rejected = 1,
    BadCall = 2,
    ToolFailed = 3,
    Interrupted = 130,
}

/// None of these is ever a solution's fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The call or its input is wrong.
    BadCall(String),
    /// A language's tool is not installed.
    MissingTool(String),
    /// The judge, the machine or one of the problem's own programs failed.
    Failed(String),
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// For an error in reading what the user named. Lacking file handles is not their doing.
    pub fn bad_call(error: anyhow::Error) -> Self {
        match error.downcast_ref().is_some_and(is_out_of_handles) {
            true => error.into(),
            false => Self::BadCall(format!("{error:#}")),
        }
    }

    /// The same kind of error, with `context` before its message.
    pub fn within(mut self, context: &str) -> Self {
        if let Self::BadCall(message) | Self::MissingTool(message) | Self::Failed(message) =
            &mut self
        {
            *message = format!("{context}: {message}");
        }
        self
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::BadCall(_) => Exit::BadCall,
            Self::MissingTool(_) | Self::Failed(_) => Exit::ToolFailed,
            Self::Interrupted => Exit::Interrupted,
        }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Failed(format!("{:#}", error.into()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BadCall(message) | Self::MissingTool(message) | Self::Failed(message) => {
                f.write_str(message)
            }
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

/// Returns early with an [`Error::BadCall`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::BadCall(format!($($message)*)))
    };
}

/// Returns early with an [`Error::Failed`].
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Failed(format!($($message)*)))
    };
}
pub(crate) use {fail, refuse};
