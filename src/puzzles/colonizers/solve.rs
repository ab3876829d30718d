//! Choosing an engine for a colonizers level, and explaining a level without a solution.

use super::parse;
use super::rules::{Colonizers, Options};
use crate::level::{AnyPuzzle, Engine, Puzzle, Settings};
use crate::search::{Budget, Stop};

impl Puzzle for Colonizers {
    fn text(&self) -> String {
        parse::write(self)
    }
}

/// Decides one case after another in the same memory.
pub struct Judge {
    pub level: Colonizers,
}

impl Judge {
    pub fn new(settings: &Settings, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { level: Colonizers::blank(Options::new(settings), budget)? })
    }

    pub fn can_win(&mut self, engine: Engine, budget: &Budget) -> Result<bool, Stop> {
        self.level.play().can_win(engine, budget).map_err(|stopped| stopped.by)
    }
}
