//! How a search ends.

use std::fmt;

/// The answer of a search. Giving up is never confused with a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<M> {
    /// A solution. It is a shortest one, unless this is part of an [`Answer`].
    Solved(Vec<M>),
    /// There is no solution, within [`Budget::moves`](super::Budget::moves) if that was set.
    Unsolvable,
    /// A limit ended the search first.
    Unknown(Stopped),
}

/// The answer of [`solve_any`](super::solve_any) or [`solve_best`](super::solve_best).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<M> {
    /// Here a solution need not be a shortest one.
    pub outcome: Outcome<M>,
    /// No solution has fewer moves than this. A solution of this length is a shortest one.
    pub at_least: u64,
}

impl<M> Answer<M> {
    /// The answer of a search that gives only shortest solutions.
    pub(crate) fn exact(outcome: Outcome<M>) -> Self {
        let at_least = match &outcome {
            Outcome::Solved(moves) => moves.len() as u64,
            Outcome::Unsolvable => 0,
            Outcome::Unknown(stopped) => stopped.at_least,
        };
        Self { outcome, at_least }
    }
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
