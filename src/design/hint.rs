//! Hints, and what a search has taught about a position.

use std::sync::Arc;

use crate::model::{Cell, Move, Route, Verdict};
use crate::search::Stopped;

/// What to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Make this move.
    #[non_exhaustive]
    Move {
        /// The first move of a solution.
        next: Move,
        /// The length of that solution.
        remaining: usize,
        /// Whether it is proven that no solution is shorter.
        is_shortest: bool,
    },
    /// Take this cell next. The solution is too long to list as moves.
    Take(Cell),
    /// The level is won already.
    Won,
    /// It is proven that no win is left.
    Unwinnable,
}

/// What is known about whether a position can be won.
#[derive(Clone, Debug)]
pub enum Outlook {
    Unknown,
    Unwinnable,
    /// There is a solution, but it isn't known.
    Winnable,
    /// The moves of `solution` from `played` on win. It is kept for as long as the player follows
    /// it, so that hints are instant, and can't go in circles where solutions aren't the shortest.
    Solution {
        solution: Arc<[Move]>,
        played: usize,
        is_shortest: bool,
    },
    Take(Cell),
}

impl Outlook {
    pub fn of(verdict: Verdict) -> Result<Self, Stopped> {
        match verdict {
            Verdict::Solved(solution) => {
                let is_shortest = solution.is_shortest();
                Ok(match solution.route {
                    Route::Moves(moves) => {
                        Self::Solution { solution: moves.into(), played: 0, is_shortest }
                    }
                    Route::Order(cells) => Self::Take(cells[0]),
                })
            }
            Verdict::Unsolvable(_) => Ok(Self::Unwinnable),
            Verdict::Unknown(stopped) => Err(stopped),
        }
    }

    /// What is still known after a move.
    pub fn after(&self, mv: Move) -> Self {
        match self {
            Self::Unwinnable => Self::Unwinnable,
            &Self::Solution { ref solution, played, is_shortest }
                if solution.get(played) == Some(&mv) =>
            {
                Self::Solution { solution: solution.clone(), played: played + 1, is_shortest }
            }
            _ => Self::Unknown,
        }
    }

    pub fn can_win(&self) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Unwinnable => Some(false),
            Self::Winnable | Self::Solution { .. } | Self::Take(_) => Some(true),
        }
    }

    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Unknown | Self::Winnable => None,
            Self::Unwinnable => Some(Hint::Unwinnable),
            &Self::Solution { ref solution, played, is_shortest } => {
                Some(match &solution[played..] {
                    [] => Hint::Won,
                    rest @ &[next, ..] => Hint::Move { next, remaining: rest.len(), is_shortest },
                })
            }
            Self::Take(cell) => Some(Hint::Take(*cell)),
        }
    }
}
