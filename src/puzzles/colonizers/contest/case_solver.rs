//! Deciding whether a case can be won, by the fastest form of the flood fill for its size.
//!
//! A contest asks only for the verdict, so no walk is recorded.

use fearless_simd::Level as SimdLevel;

use super::{tiny_board, wide_board};
use crate::format::Settings;
use crate::model::{AnyPuzzle, Engine};
use crate::puzzles::colonizers::rules::{Colonizers, Options};
use crate::puzzles::colonizers::solve::flood_fill::FloodFill;
use crate::search::{Budget, Stop};

/// Decides one case after another, reusing its memory. Each is read into `level`.
pub struct CaseSolver {
    pub level: Colonizers,
    flood_fill: FloodFill,
}

impl CaseSolver {
    pub fn new(settings: &Settings, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            level: Colonizers::empty(Options::new(settings), budget)?,
            flood_fill: FloodFill::new(budget)?,
        })
    }

    #[inline]
    pub fn can_win(&mut self, engine: Engine, budget: &Budget) -> Result<bool, Stop> {
        let level = &self.level;
        if engine == Engine::Plain || !level.options.walk_back || level.start == level.mine {
            return level.play().can_win(engine, budget).map_err(|stopped| stopped.by);
        }
        if level.size.area() <= tiny_board::MAX_CELLS {
            return Ok(tiny_board::can_take_mine(level));
        }
        if level.size.cols >= wide_board::MIN_COLS {
            return wide_board::can_take_mine(level, SimdLevel::new(), budget);
        }
        self.flood_fill.run(level, level.start, level.strength_at(level.start), &mut (), budget)
    }
}
