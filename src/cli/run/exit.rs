//! Exit codes.

use crate::Error;

/// An exit code. A batch exits with the last in this order that any of its levels has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Yes,
    No,
    Stopped,
    BadInput,
    /// A code that a contest system's convention sets.
    Code(u8),
}

impl From<Exit> for u8 {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Yes => 0,
            Exit::No => 1,
            Exit::BadInput => 2,
            Exit::Stopped => 3,
            Exit::Code(code) => code,
        }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        if error.stopped_by().is_some() { Self::Stopped } else { Self::BadInput }
    }
}
