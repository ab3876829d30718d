//! Choosing the goal last, for puzzles in which it is a cell that plays no part until it is reached.
//!
//! One survey without a goal tells how long the level would be for every cell. Surveys of the level
//! with something taken away then tell for which of those cells that thing matters.

use std::cmp::Reverse;

use super::{Arrival, Coverage, Evaluator, Rating};
use crate::model::{Cell, Size};
use crate::search::{Rules, Step, Stop};

/// What taking something away must do to a level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Shortens,
    Changes,
}

pub struct GoalPicker {
    size: Size,
    /// The cells that are still in the running, with their arrival and the demands that they failed.
    candidates: Vec<(Cell, Arrival, u32)>,
    /// Of the last survey.
    arrivals: Vec<Arrival>,
    coverage: Coverage,
    /// For how many moves the whole level leads to new positions.
    depth: u32,
    /// How deep the next survey has to go.
    max_depth: Option<u64>,
}

impl GoalPicker {
    /// Off every board, so that a level with its goal here is never won.
    pub const OFF_BOARD: Cell = Cell::new(u32::MAX, u32::MAX);

    pub fn new(size: Size) -> Self {
        let (candidates, arrivals, coverage, depth, max_depth) = Default::default();
        Self { size, candidates, arrivals, coverage, depth, max_depth }
    }

    /// Forgets the last level.
    pub fn clear(&mut self) {
        self.max_depth = None;
    }

    /// `arrives` gives the cell on which a goal would end the play.
    #[inline]
    pub fn explore<R: Rules>(
        &mut self,
        evaluator: &mut Evaluator,
        rules: &R,
        arrives: impl Fn(&Step<R::Reason>, &R::State) -> Option<Cell>,
    ) -> Result<(), Stop> {
        evaluator.spend(self.size.area() / 8)?;
        self.arrivals.clear();
        self.arrivals.resize(self.size.area(), Arrival::NEVER);
        let (mut start, _) = rules.start();
        let max_depth = self.max_depth.unwrap_or(evaluator.spec.max_moves());
        self.coverage =
            evaluator.explore(rules, &mut start, max_depth, |step, state, arrival| {
                if let Some(cell) = arrives(step, state) {
                    self.arrivals[self.size.index(cell)].add(arrival);
                }
                Ok(())
            })?;
        Ok(())
    }

    /// Takes the last survey as that of the whole level, whose goal may lie wherever `is_free`.
    pub fn list_options(&mut self, evaluator: &Evaluator, is_free: impl Fn(Cell) -> bool) {
        let spec = evaluator.spec;
        let suits = |arrival: Arrival| match arrival.ways {
            0 => spec.unsolvable && self.coverage.exhausted,
            ways => !spec.unsolvable && (ways == 1 || !spec.unique),
        };
        let all = self.size.cells().zip(&self.arrivals).map(|(cell, &arrival)| (cell, arrival, 0));
        self.candidates.clear();
        self.candidates.extend(all.filter(|&(cell, arrival, _)| suits(arrival) && is_free(cell)));
        self.depth = self.coverage.depth;
        self.max_depth = self.candidates.iter().map(|(_, arrival, _)| arrival.length.into()).max();
    }

    /// Takes the last survey as that of the level with something taken away.
    pub fn require(&mut self, require: Effect) {
        for (cell, whole, flaws) in &mut self.candidates {
            let without = self.arrivals[self.size.index(*cell)].length;
            let is_known = self.coverage.exhausted || self.coverage.depth >= whole.length;
            let is_longer = without > whole.length && is_known;
            let is_met = without < whole.length || (require == Effect::Changes && is_longer);
            *flaws += u32::from(!is_met);
        }
    }

    /// Whether some goal still scores `floor`. Further demands can only lower the scores.
    pub fn may_reach(&self, evaluator: &Evaluator, floor: u64) -> bool {
        self.best(evaluator)
            .is_some_and(|best| best.1.score(evaluator.spec.target_length()) >= floor)
    }

    /// Puts `goal` on the best cell.
    pub fn choose(&self, evaluator: &Evaluator, goal: &mut Cell) -> Rating {
        let rating;
        (*goal, rating) = self.best(evaluator).unwrap_or((Self::OFF_BOARD, Rating::USELESS));
        rating
    }

    fn best(&self, evaluator: &Evaluator) -> Option<(Cell, Rating)> {
        let target_length = evaluator.spec.target_length();
        let rated = self.candidates.iter().map(|&(cell, arrival, flaws)| {
            (cell, Rating { length: arrival.length.min(self.depth).into(), flaws })
        });
        rated.max_by_key(|(_, rating)| {
            (rating.score(target_length), Reverse(rating.flaws), rating.length)
        })
    }
}
