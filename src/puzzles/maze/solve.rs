//! Explaining a maze without a solution. The general search is the maze's only engine.

use super::parse;
use super::rules::{Edge, Maze};
use crate::level::{Cell, CellSet, Move, Puzzle, Verdict, Why};
use crate::puzzles::chase::{Cast, walkable};
use crate::search::{Budget, Search, Stop};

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

    fn solve_fast(&self, from: &Self::State, _: &Budget) -> Option<Verdict> {
        self.walled_off(from.hero).map(Verdict::Unsolvable)
    }
}
