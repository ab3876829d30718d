//! What is asked of a solve. Its limits, the most moves among them, are in its budget.

use crate::search::{Mode, Wanted};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub mode: Mode,
    pub fewest: Fewest,
    pub engine: Engine,
    pub wanted: Wanted,
}

impl Request {
    /// For a solution in the fewest moves.
    pub fn new(mode: Mode, engine: Engine) -> Self {
        Self { mode, engine, ..Self::default() }
    }
}

/// Which searches answer a question. Both are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The puzzle's own engine where it has one, and else the general search.
    #[default]
    Fast,
    /// The general search over the plain rules. It is breadth-first, unless the mode is
    /// [`Mode::Any`] or [`Mode::Best`].
    Plain,
}

/// What a shortest solution has the fewest of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fewest {
    /// Every move counts.
    #[default]
    Moves,
    /// Only the moves that push a box count, in lower bounds and in
    /// [`Budget::moves`](crate::search::Budget::moves) too. This is for Sokoban.
    Pushes,
}
