//! The maze's fast engine, which is the general search over quicker rules, and the explanation of a
//! maze without a solution.

mod packed;

#[cfg(test)]
mod tests;

use super::parse;
use super::rules::{Edge, Maze};
use crate::level::{Cell, CellSet, Move, Puzzle, Verdict, Why};
use crate::puzzles::chase::{Cast, walkable};
use crate::search::{self, Analysis, Budget, Census, Rules, Search, Stop, Stopped};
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

    fn search(&self, packed: &Packed, budget: &Budget) -> Result<Result<Vec<Move>, Why>, Stopped> {
        let mut search = Search::new(packed, &packed.start().0, budget)?;
        Ok(search.solve()?.ok_or_else(|| {
            if !search.exhausted() {
                return Why::move_limit(budget.max_moves());
            }
            let mut safe = CellSet::new(self.size);
            match search.for_each_state(|position| safe.set(position.hero(), true)) {
                Ok(()) => CAST.caught(safe, self.exit),
                Err(_) => Why::exhausted(search.state_count()),
            }
        }))
    }
}

impl Puzzle for Maze {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &Search<Self>) -> Result<Why, Stop> {
        if let Some(why) = self.walled_off(self.start.hero) {
            return Ok(why);
        }
        let mut safe = CellSet::new(self.size);
        search.for_each_state(|state| safe.set(state.hero, true))?;
        Ok(CAST.caught(safe, self.exit))
    }

    fn solve_fast(&self, from: &Self::State, budget: &Budget) -> Option<Verdict> {
        let walled_off = self.walled_off(from.hero).map(Verdict::Unsolvable);
        walled_off.or_else(|| Some(Verdict::of(self.search(&Packed::new(self, from)?, budget))))
    }

    fn census_fast(&self, budget: &Budget) -> Option<Result<Census, Stopped>> {
        Some(search::census(&Packed::new(self, &self.start)?, budget))
    }

    fn analyze_fast(&self, budget: &Budget) -> Option<Result<Analysis<Move>, Stopped>> {
        Some(search::analyze(&Packed::new(self, &self.start)?, budget))
    }
}
