//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use unicode_width::UnicodeWidthStr;

use super::output::{self, BAD, DIM, STRONG};
use crate::level::{Fault, ReadError, printable};
use crate::search::Stop;

/// An exit code. Of several, the greatest in this order is a batch's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Yes,
    No,
    Stopped,
    BadInput,
    /// A code that a contest system's convention sets.
    Code(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Yes => 0,
            Exit::No => 1,
            Exit::BadInput => 2,
            Exit::Stopped => 3,
            Exit::Code(code) => code,
        })
    }
}

/// Why a command, or one level of a batch, has no result.
#[derive(Clone, Debug)]
pub enum Failure {
    Usage(String),
    Bad { file: String, fault: Fault },
    Stopped(Stop),
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(printable(&message.to_string()))
    }

    pub fn reading(file: &str, error: impl Into<ReadError>) -> Self {
        match error.into() {
            ReadError::Bad(fault) => Self::Bad { file: printable(file), fault },
            ReadError::Stopped(stop) => Self::Stopped(stop),
        }
    }

    /// All of it on one line.
    pub fn message(&self) -> String {
        match self {
            Self::Usage(message) => message.clone(),
            Self::Bad { file, fault } => format!("{file}:{fault}"),
            Self::Stopped(stop) => stop.to_string(),
        }
    }

    /// Tells standard error, showing the faulty line if there is one.
    pub fn report(&self) -> Exit {
        output::note(&self.styled());
        if matches!(self, Self::Stopped(_)) { Exit::Stopped } else { Exit::BadInput }
    }

    fn styled(&self) -> String {
        let Self::Bad { file, fault } = self else {
            return format!("{BAD}error:{BAD:#} {}\n", self.message());
        };
        let (line, column, (before, from)) = (fault.line(), fault.column(), fault.excerpt());
        let (margin, lead) = (" ".repeat(line.to_string().len()), " ".repeat(before.width()));
        let help = fault.mend().map(|help| format!("{STRONG}help:{STRONG:#} {help}\n"));
        format!(
            "{BAD}error:{BAD:#} {file}:{line}:{column}: {}\n\
             {DIM} {line} |{DIM:#} {before}{from}\n\
             {DIM} {margin} |{DIM:#} {lead}{BAD}^{BAD:#}\n{}",
            fault.cause(),
            help.unwrap_or_default(),
        )
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
