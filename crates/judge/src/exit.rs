//! How the process ends.

/// The exit codes. Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    Rejected = 1,
    BadCall = 2,
    ToolFailed = 3,
    Interrupted = 130,
}

/// The call or its input is wrong. Any error without this mark is the tool's own.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct BadCall(anyhow::Error);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub fn bad_call(error: anyhow::Error) -> anyhow::Error {
    if error.downcast_ref().is_some_and(knight_gen::files::is_out_of_handles) {
        error
    } else {
        BadCall(error).into()
    }
}

/// Returns early with a [`bad_call`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::exit::bad_call(anyhow::anyhow!($($message)*)))
    };
}
pub(crate) use refuse;

impl Exit {
    pub fn of(error: &anyhow::Error) -> Self {
        match error {
            _ if error.is::<Interrupted>() => Self::Interrupted,
            _ if error.is::<BadCall>() => Self::BadCall,
            _ => Self::ToolFailed,
        }
    }
}
