//! Something that a person should know about a level, though it doesn't stop it being solved.

use std::fmt;

use super::printable;

/// A likely mistake in a level's text, or a caveat about its answer. It shows as `line: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The line of the file that it is about, from 1.
    pub line: usize,
    /// What to know, safe to print on a terminal.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(line: usize, message: impl fmt::Display) -> Self {
        Self { line, message: printable(&message.to_string()) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}
