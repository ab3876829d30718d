//! The maze's fast engine, which is the general search over quicker rules, and the explanation of a
//! maze without a solution.

mod packed;

#[cfg(test)]
mod tests;

use super::parse;
use super::rules::{Edge, Maze};
use crate::model::{Cell, CellSet, Move, Puzzle, Verdict, Why};
use crate::puzzles::chase::{Cast, walkable};
use crate::search::{self, Analysis, BreadthFirst, Budget, Rules, StateCount, Stop, Stopped};
use packed::Packed;

const CAST: Cast = Cast { hero: "the hero", goal: "the exit" };

impl Maze {
    /// Generous about gates: where there is a key, each counts as open.
    fn walled_off(&self, hero: Cell) -> Option<Why> {
        let has_key = self.keys.count() > 0;
        let is_open = |cell: Cell, mv: Move| match self.edge(cell, mv) {
            Edge::Open | Edge::OpenGate => true,
            Edge::ClosedGate => has_key,
            Edge::Wall => false,
        };
        let walkable = walkable(self.size, hero, is_open);
        (!walkable.contains(self.exit)).then(|| CAST.walled_off(walkable, self.exit))
    }

    fn caught<R: Rules>(
        &self,
        search: &BreadthFirst<R>,
        hero: impl Fn(&R::State) -> Cell,
    ) -> Result<Why, Stop> {
        let mut safe = CellSet::new(self.size);
        search.for_each_state(|state| safe.set(hero(state), true))?;
        Ok(CAST.caught(safe, self.exit))
    }
}

impl Puzzle for Maze {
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
        let packed = Packed::new(self, from)?;
        Some(Verdict::search(&packed, &packed.start().0, budget, |search| {
            self.caught(search, |position| position.hero())
        }))
    }

    fn count_states_fast(&self, budget: &Budget) -> Option<Result<StateCount, Stopped>> {
        Some(search::count_states(&Packed::new(self, &self.start)?, budget))
    }

    fn analyze_fast(&self, budget: &Budget) -> Option<Result<Analysis<Move>, Stopped>> {
        Some(search::analyze(&Packed::new(self, &self.start)?, budget))
    }
}
