//! The questions that can be asked of a level.

use crate::format::Level;
use crate::model::{Check, Move, Verdict};
use crate::search::Budget;

impl Level {
    /// The name of the puzzle, such as `kitten`.
    pub fn puzzle_name(&self) -> &str {
        self.format.name
    }

    /// The title that the file gives it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Finds a solution, or proves that there is none and says why.
    pub fn solve(&self, budget: &Budget) -> Verdict {
        self.start().solve(self.engine, budget)
    }

    /// Replays `moves` under the plain rules.
    pub fn check(&self, moves: &[Move]) -> Check {
        Check::of(&mut *self.start(), moves)
    }
}
