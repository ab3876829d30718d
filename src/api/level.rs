//! The questions that can be asked of a level. Those about someone's moves are in `check`.

use super::Analysis;
use crate::format::Level;
use crate::model::{Engine, Move, Verdict, Warning};
use crate::search::{Budget, StateCount, Stopped};

impl Level {
    /// The name of the puzzle, such as `kitten`.
    pub fn puzzle_name(&self) -> &str {
        self.format.name
    }

    /// The title that the file gives it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Likely mistakes in its text, and caveats that apply to any answer.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The moves that its rules have.
    pub fn moves(&self) -> &[Move] {
        self.puzzle.moves()
    }

    /// The same level, to be searched with `engine` from now on.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Finds a solution, or proves that there is none and says why.
    pub fn solve(&self, budget: &Budget) -> Verdict {
        self.solve_with(self.engine, budget)
    }

    /// Measures the whole state space.
    pub fn analyze(&self, budget: &Budget) -> Result<Analysis, Stopped> {
        self.puzzle.analyze(self.engine, budget).map(Analysis::new)
    }

    /// Only counts the states, which can be far faster than [`Level::analyze`].
    pub fn count_states(&self, budget: &Budget) -> Result<StateCount, Stopped> {
        self.puzzle.count_states(self.engine, budget)
    }
}
