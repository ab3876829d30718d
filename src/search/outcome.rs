//! How a search ends.

use std::fmt;

/// The answer of a search. Giving up is never confused with a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<M> {
    /// A shortest solution.
    Solved(Vec<M>),
    /// There is no solution, within [`Budget::moves`](super::Budget::moves) if that was set.
    Unsolvable,
    /// A limit ended the search first.
    Unknown(Stopped),
}

/// All that is known when a solve ends. `S` is a solution, and `R` a reason for having none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings<S, R = ()> {
    /// The best solution that was found.
    pub solution: Option<S>,
    /// No solution is shorter than this. A solution of this length is a shortest one.
    pub at_least: u64,
    /// Why the solve ended.
    pub end: End<R>,
    /// The states of the search that had the last turn.
    pub(crate) states: u64,
}

impl<S, R> Findings<S, R> {
    /// For a position that needs no search.
    pub(crate) fn settled(solution: Option<S>, end: End<R>) -> Self {
        Self { solution, at_least: 0, end, states: 0 }
    }

    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Findings<T, R> {
        let Self { solution, at_least, end, states } = self;
        Findings { solution: solution.map(convert), at_least, end, states }
    }

    pub(crate) fn is_solvable(&self) -> Result<bool, Stopped> {
        match self.end {
            End::Stopped(stop) if self.solution.is_none() => Err(stop.at_least(self.at_least)),
            End::Stopped(_) | End::Solved => Ok(true),
            End::Unsolvable(_) => Ok(false),
        }
    }
}

/// Why a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End<R = ()> {
    /// It has a solution that is as good as was asked for.
    Solved,
    /// There is no solution, within [`Budget::moves`](super::Budget::moves) if that was set.
    Unsolvable(R),
    /// A limit came first. There may be a solution all the same.
    Stopped(Stop),
}

/// A search that a limit ended, and what it had proved by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stopped {
    /// The limit.
    pub by: Stop,
    /// No solution has fewer moves than this.
    pub at_least: u64,
}

/// Why a search ended without an answer: nearly always a limit of the [`Budget`](super::Budget).
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out.
    Time,
    /// The memory ran out.
    Memory,
    /// More states would have been stored than were allowed.
    States,
    /// The interrupt flag was raised, or the progress callback cancelled.
    Interrupt,
    /// The level has chance in it, and was searched with only one outcome of each draw.
    Chance,
    /// An internal check failed, so the search can't be trusted. This is a bug in outwit.
    Bug,
}

impl Stop {
    pub(crate) fn at_least(self, at_least: u64) -> Stopped {
        Stopped { by: self, at_least }
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.by.fmt(f)
    }
}

impl std::error::Error for Stopped {}

impl std::error::Error for Stop {}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Time => "the time limit was reached",
            Stop::Memory => "the memory limit was reached",
            Stop::States => "the limit on states was reached",
            Stop::Interrupt => "the run was interrupted",
            Stop::Chance => {
                "only one outcome of each draw was tried, and others may play differently"
            }
            Stop::Bug => {
                "an internal check failed; this is a bug in outwit, so please report the level"
            }
        })
    }
}
