//! The maze's fast engine: the general breadth-first search, run on [`PackedRules`].

mod explain;
mod packed;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

use self::packed::PackedRules;
use super::parse;
use super::rules::Maze;

use crate::model::{Move, Puzzle, Verdict, Why};
use crate::search::{
    self, Analysis, BreadthFirst, Budget, Quota, Rules, StateCount, Stop, Stopped,
};

impl Puzzle for Maze {
    /// A win mostly takes a detour, which distance to the exit does nothing to find.
    fn exact_quota(&self) -> Quota {
        Quota::share(16.0)
    }
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        self.walled_off(self.start.hero).map_or_else(|| self.caught(search, |state| state.hero), Ok)
    }

    fn solve_fast(&self, from: &Self::State, budget: &Budget) -> Option<Verdict> {
        if let Some(why) = self.walled_off(from.hero) {
            return Some(Verdict::Unsolvable(why));
        }
        let packed = PackedRules::new(self, from)?;
        Some(Verdict::search(&packed, &packed.start().0, budget, |search| {
            self.caught(search, |state| state.hero())
        }))
    }

    fn count_states_fast(&self, budget: &Budget) -> Option<Result<StateCount, Stopped>> {
        Some(search::count_states(&PackedRules::new(self, &self.start)?, budget))
    }

    fn analyze_fast(&self, budget: &Budget) -> Option<Result<Analysis<Move>, Stopped>> {
        Some(search::analyze(&PackedRules::new(self, &self.start)?, budget))
    }
}
