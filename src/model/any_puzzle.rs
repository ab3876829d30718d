//! A level of any puzzle, behind a trait object.

use std::sync::Arc;

use super::position::PuzzlePosition;
use super::{Engine, Move, Position, Puzzle};
use crate::search::{self, Analysis, Budget, StateCount, Step, Stopped};

/// A [`Puzzle`] without its type.
pub trait AnyPuzzle: Send + Sync {
    /// The starting position.
    #[cfg(any(test, feature = "cli"))]
    fn play(&self) -> Box<dyn Position + '_>;

    /// The starting position, which keeps the level alive instead of borrowing it.
    fn play_owned(self: Arc<Self>) -> Box<dyn Position>;

    fn moves(&self) -> &[Move];

    /// The board, as it is written in a file.
    fn body(&self) -> String;

    fn count_states(&self, engine: Engine, budget: &Budget) -> Result<StateCount, Stopped>;

    fn analyze(&self, engine: Engine, budget: &Budget) -> Result<Analysis<Move>, Stopped>;
}

impl<P: Puzzle> AnyPuzzle for P {
    #[cfg(any(test, feature = "cli"))]
    fn play(&self) -> Box<dyn Position + '_> {
        Box::new(PuzzlePosition::start(self))
    }

    fn play_owned(self: Arc<Self>) -> Box<dyn Position> {
        Box::new(PuzzlePosition::start(self))
    }

    fn moves(&self) -> &[Move] {
        search::Rules::moves(self)
    }

    fn body(&self) -> String {
        self.text()
    }

    fn count_states(&self, engine: Engine, budget: &Budget) -> Result<StateCount, Stopped> {
        let use_fast = engine == Engine::Fast && matches!(self.start().1, Step::On);
        let fast = use_fast.then(|| self.count_states_fast(budget)).flatten();
        fast.unwrap_or_else(|| search::count_states(self, budget))
    }

    fn analyze(&self, engine: Engine, budget: &Budget) -> Result<Analysis<Move>, Stopped> {
        let fast = (engine == Engine::Fast).then(|| self.analyze_fast(budget)).flatten();
        fast.unwrap_or_else(|| search::analyze(self, budget))
    }
}
