//! Deciding whether a case can be won, by the fastest form of the flood fill for its size.
//!
//! A contest asks only for the verdict, so no walk is recorded.

use fearless_simd::Level as SimdLevel;

use super::tiny_board::{self, TinyFill};
use super::wide_board;
use crate::format::Settings;
use crate::model::{AnyPuzzle, Engine, Mode};
use crate::puzzles::colonizers::rules::{Colonizers, Options};
use crate::puzzles::colonizers::solve::flood_fill::FloodFill;
use crate::search::{Budget, Stop};

/// Decides one case after another, reusing its memory. Each is read into `level`.
pub struct CaseSolver {
    pub level: Colonizers,
    flood_fill: FloodFill,
    tiny_fill: TinyFill,
}

impl CaseSolver {
    pub fn new(settings: &Settings, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            level: Colonizers::empty(Options::new(settings), budget)?,
            flood_fill: FloodFill::new(budget)?,
            tiny_fill: TinyFill::default(),
        })
    }

    #[inline(always)]
    pub fn can_win(&mut self, engine: Engine, budget: &Budget) -> Result<bool, Stop> {
        let level = &self.level;
        // As indices, since loading a whole cell would wait for the two stores that just wrote it.
        let starts_on_mine = level.size.index(level.start) == level.size.index(level.mine);
        if engine == Engine::Plain || !level.is_greedy_exact() || starts_on_mine {
            self.search(engine, budget)
        } else if level.size.area() <= tiny_board::MAX_CELLS {
            Ok(self.tiny_fill.can_take_mine(level))
        } else {
            self.fill(budget)
        }
    }

    #[inline(never)]
    fn search(&self, engine: Engine, budget: &Budget) -> Result<bool, Stop> {
        self.level.play().can_win(Mode::Shortest, engine, budget).map_err(|stopped| stopped.by)
    }

    #[inline(never)]
    fn fill(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let level = &self.level;
        if level.size.cols >= wide_board::MIN_COLS {
            return wide_board::can_take_mine(level, SimdLevel::new(), budget);
        }
        self.flood_fill.run(level, level.start, level.strength_at(level.start), &mut (), budget)
    }
}
