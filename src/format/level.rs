//! A level that has been read. Its public methods are in `api`.

use std::fmt;
use std::sync::Arc;

use super::{PuzzleFormat, Reader, Settings};
use crate::model::{AnyPuzzle, Check, Engine, Move, Position};

/// A level of one of the built-in puzzles. Cloning it is cheap.
///
/// Its `Display` form is a level file that reads back as the same level.
#[derive(Clone)]
pub struct Level {
    pub(crate) format: &'static PuzzleFormat,
    pub(crate) title: Option<String>,
    pub(crate) settings: Settings,
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
    pub(crate) engine: Engine,
}

impl Level {
    pub(super) fn new(
        format: &'static PuzzleFormat,
        title: Option<String>,
        settings: Settings,
        puzzle: Arc<dyn AnyPuzzle>,
    ) -> Self {
        Self { format, title, settings, puzzle, engine: Engine::default() }
    }

    pub(crate) fn start(&self) -> Box<dyn Position> {
        self.puzzle.clone().play_owned()
    }

    /// The position after `moves`, or after as many of them as are legal.
    pub(crate) fn after(&self, moves: &[Move]) -> Box<dyn Position> {
        let mut position = self.start();
        Check::of(&mut *position, moves);
        position
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Reader::Sectioned(_) = self.format.reader {
            writeln!(f, "puzzle: {}", self.format.name)?;
            self.title.as_ref().map_or(Ok(()), |title| writeln!(f, "title: {title}"))?;
        }
        write!(f, "{}{}", self.settings.header(), self.puzzle.body())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level.field("puzzle", &self.format.name).field("title", &self.title).finish_non_exhaustive()
    }
}
