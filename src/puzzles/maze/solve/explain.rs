//! Explains why a maze has no solution, in the same words for the plain and the packed rules.

use crate::model::{Cell, CellSet, Move, Why};
use crate::puzzles::chase::{Explainer, walkable};
use crate::puzzles::maze::rules::{Edge, Maze};
use crate::search::{BreadthFirst, Rules, Stop};

const EXPLAINER: Explainer = Explainer { hero: "the hero", goal: "the exit" };

impl Maze {
    /// The explanation, if walls alone keep the hero from the exit. If the maze has a key, every
    /// gate counts as open, so this never rejects a maze that can be solved.
    pub(super) fn walled_off(&self, hero: Cell) -> Option<Why> {
        let has_key = self.keys.count() > 0;
        let is_open = |cell: Cell, mv: Move| match self.edge(cell, mv) {
            Edge::Open | Edge::OpenGate => true,
            Edge::ClosedGate => has_key,
            Edge::Wall => false,
        };
        let walkable = walkable(self.size, hero, is_open);
        (!walkable.contains(self.exit)).then(|| EXPLAINER.walled_off(walkable, self.exit))
    }

    /// For a search that has visited every reachable state and found no win. `hero` gives the
    /// hero's cell in a state.
    pub(super) fn caught<R: Rules>(
        &self,
        search: &BreadthFirst<R>,
        hero: impl Fn(&R::State) -> Cell,
    ) -> Result<Why, Stop> {
        let mut safe = CellSet::new(self.size);
        search.for_each_state(|state| safe.set(hero(state), true))?;
        Ok(EXPLAINER.caught(safe, self.exit))
    }
}
