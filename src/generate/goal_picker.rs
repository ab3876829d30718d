//! Choosing the goal last, for puzzles whose goal is a cell that has no effect until it is reached.
//!
//! One search without a goal gives the length that the level would have for every cell. Searches of
//! the level with one piece removed then tell for which of those cells the piece matters.

use std::cmp::Reverse;

use super::{Arrival, Coverage, Evaluator, Rating};
use crate::model::{Cell, Size};
use crate::search::{Reservation, Rules, Step, Stop};

/// What removing a piece must do to the shortest solution, for that piece to count as needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Shortens,
    Changes,
}

pub struct GoalPicker {
    size: Size,
    /// The cells where the goal could go, each with its arrival and its number of flaws.
    options: Vec<(Cell, Arrival, u32)>,
    /// For each cell, from the last search.
    arrivals: Vec<Arrival>,
    coverage: Coverage,
    /// The depth to which the level was searched with all its pieces.
    depth: u32,
    /// How deep the next search has to go.
    max_depth: Option<u64>,
    /// For `options` and `arrivals`, from the first search on.
    memory: Option<Reservation>,
}

impl GoalPicker {
    /// A level with its goal here is never won, so a search of it reaches every cell that it can.
    pub const OFF_BOARD: Cell = Cell::new(u32::MAX, u32::MAX);

    pub fn new(size: Size) -> Self {
        let (options, arrivals, coverage, depth, max_depth) = Default::default();
        Self { size, options, arrivals, coverage, depth, max_depth, memory: None }
    }

    /// Forgets the last level.
    pub fn clear(&mut self) {
        self.max_depth = None;
    }

    /// Searches a level that has no goal. `arrives` gives the cell where a goal would have been
    /// reached.
    #[inline]
    pub fn explore<R: Rules>(
        &mut self,
        evaluator: &mut Evaluator,
        rules: &R,
        arrives: impl Fn(&Step<R::Reason>, &R::State) -> Option<Cell>,
    ) -> Result<(), Stop> {
        evaluator.spend(self.size.area() / 8)?;
        if self.memory.is_none() {
            self.allocate(evaluator)?;
        }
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

    #[cold]
    fn allocate(&mut self, evaluator: &Evaluator) -> Result<(), Stop> {
        let bytes_per_cell = size_of::<(Cell, Arrival, u32)>() + size_of::<Arrival>();
        self.memory = Some(evaluator.budget.reserve(self.size.area() * bytes_per_cell)?);
        let options = self.options.try_reserve_exact(self.size.area());
        options.and(self.arrivals.try_reserve_exact(self.size.area())).map_err(|_| Stop::Memory)
    }

    /// Lists the cells that could be the goal. Call it after exploring the level with all its
    /// pieces.
    pub fn list_options(&mut self, evaluator: &Evaluator, is_free: impl Fn(Cell) -> bool) {
        let spec = evaluator.spec;
        let suits = |arrival: Arrival| match arrival.ways {
            0 => spec.unsolvable && self.coverage.exhausted,
            ways => !spec.unsolvable && (ways == 1 || !spec.unique),
        };
        let all = self.size.cells().zip(&self.arrivals).map(|(cell, &arrival)| (cell, arrival, 0));
        self.options.clear();
        self.options.extend(all.filter(|&(cell, arrival, _)| suits(arrival) && is_free(cell)));
        self.depth = self.coverage.depth;
        self.max_depth = self.options.iter().map(|(_, arrival, _)| arrival.length.into()).max();
    }

    /// Adds a flaw to each cell for which a piece doesn't have this effect. Call it after exploring
    /// the level without that piece.
    pub fn require(&mut self, effect: Effect) {
        for (cell, original, flaws) in &mut self.options {
            let without = self.arrivals[self.size.index(*cell)].length;
            let is_known = self.coverage.exhausted || self.coverage.depth >= original.length;
            let is_longer = without > original.length && is_known;
            let is_met = without < original.length || (effect == Effect::Changes && is_longer);
            *flaws += u32::from(!is_met);
        }
    }

    /// Whether some goal still scores `floor`. Further requirements can only lower the scores.
    pub fn may_reach(&self, evaluator: &Evaluator, floor: u64) -> bool {
        self.best(evaluator)
            .is_some_and(|best| best.1.score(evaluator.spec.target_length()) >= floor)
    }

    /// Puts `goal` on the best cell.
    pub fn choose(&self, evaluator: &Evaluator, goal: &mut Cell) -> Rating {
        let rating;
        (*goal, rating) = self.best(evaluator).unwrap_or((Self::OFF_BOARD, Rating::UNUSABLE));
        rating
    }

    fn best(&self, evaluator: &Evaluator) -> Option<(Cell, Rating)> {
        let target_length = evaluator.spec.target_length();
        let rated = self.options.iter().map(|&(cell, arrival, flaws)| {
            (cell, Rating { length: arrival.length.min(self.depth).into(), flaws })
        });
        rated.max_by_key(|(_, rating)| {
            (rating.score(target_length), Reverse(rating.flaws), rating.length)
        })
    }
}
