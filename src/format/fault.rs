//! What is wrong with a level's text, and where.

use std::fmt;

use crate::model::{Warning, printable};
use crate::search::Stop;

/// How much of a long line is shown on either side of a fault.
const CONTEXT: usize = 48;

/// An error in a level's text. It shows as `line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: usize,
    column: usize,
    cause: String,
    help: Option<String>,
    /// The part of the line around the fault, cut where the fault begins.
    excerpt: (String, String),
    others: Vec<Fault>,
}

impl Fault {
    /// A fault in `source`, which is line number `line`. Both that and `column` count from 1.
    #[cold]
    pub(crate) fn new(source: &str, line: usize, column: usize, cause: impl fmt::Display) -> Self {
        let skipped = column.saturating_sub(1 + CONTEXT);
        let mut shown = source.chars().skip(skipped);
        let before: String = shown.by_ref().take(column.saturating_sub(1 + skipped)).collect();
        let after: String = shown.by_ref().take(CONTEXT).collect();
        let dots = |cut: bool| if cut { "…" } else { "" };
        let excerpt = (
            printable(&format!("{}{before}", dots(skipped > 0))),
            printable(&format!("{after}{}", dots(shown.next().is_some()))),
        );
        let cause = printable(&cause.to_string());
        Self(Box::new(Details { line, column, cause, help: None, excerpt, others: Vec::new() }))
    }

    /// Adds a suggestion of how to fix it.
    #[must_use]
    pub(crate) fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(printable(&help.to_string()));
        self
    }

    /// Another fault at the same place.
    #[must_use]
    pub(crate) fn with_cause(&self, cause: impl fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        Self(Box::new(Details { cause, help: None, ..*self.0.clone() }))
    }

    /// Adds further faults of the same file.
    #[must_use]
    pub(crate) fn with_others(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        self.0.others.extend(others);
        self
    }

    /// Further faults in the same file, so that they can all be fixed at once.
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// How to fix it, where that is clear.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The part of its line just before the fault, and the part from the fault on. Long lines are
    /// cut short, and control characters are replaced.
    pub fn excerpt(&self) -> (&str, &str) {
        (&self.0.excerpt.0, &self.0.excerpt.1)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line(), self.column(), self.cause())?;
        self.help().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for Warning {
    fn from(fault: Fault) -> Self {
        let help = fault.help().map(|help| format!(" ({help})")).unwrap_or_default();
        Self::new(fault.line(), format!("{}{help}", fault.cause()))
    }
}

/// Why a text wasn't read: it is wrong, or a limit came first.
#[derive(Clone, Debug)]
pub enum ReadError<F = Fault> {
    Bad(F),
    Stopped(Stop),
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self::Bad(fault)
    }
}

impl<F> From<Stop> for ReadError<F> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
