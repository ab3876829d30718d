//! One error type for every public function outside `search`, so that `?` always fits.
//!
//! The layers below give narrower errors, which are converted here.

use std::fmt::Display;

use crate::format::{Fault, ReadError};
use crate::model::printable;
use crate::search::{Stop, Stopped};

/// Why a request has no answer. Its `Display` form is one line, safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A level's text is wrong.
    #[error("{}{fault}", file.as_ref().map_or(String::new(), |file| format!("{file}:")))]
    #[non_exhaustive]
    Fault {
        /// The name of the file, if it was given one.
        file: Option<String>,
        /// The place and the cause.
        fault: Fault,
    },
    /// The request can't be carried out, for the reason given.
    #[error("{0}")]
    Invalid(String),
    /// A limit of the budget was reached.
    #[error("{}", .0.by)]
    Stopped(Stopped),
}

impl Error {
    /// An [`Error::Invalid`], with any control characters of `reason` replaced.
    pub fn invalid(reason: impl Display) -> Self {
        Self::Invalid(printable(&reason.to_string()))
    }

    pub(crate) fn reading<'a>(
        file: impl Into<Option<&'a str>>,
        error: impl Into<ReadError>,
    ) -> Self {
        match error.into() {
            ReadError::Bad(fault) => Self::Fault { file: file.into().map(printable), fault },
            ReadError::Stopped(stop) => stop.into(),
        }
    }

    /// Every fault in the text, if that is the cause.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        let first = if let Self::Fault { fault, .. } = self { Some(fault) } else { None };
        first.into_iter().chain(first.into_iter().flat_map(Fault::others))
    }

    /// The limit that was reached, if that is the cause.
    pub fn stopped_by(&self) -> Option<Stop> {
        match self {
            Self::Stopped(stopped) => Some(stopped.by),
            Self::Fault { .. } | Self::Invalid(_) => None,
        }
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        stop.at_least(0).into()
    }
}
