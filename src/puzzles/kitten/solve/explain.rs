//! Explains why a kitten level has no solution, in the same words for every search.

use crate::model::{CellSet, Why};
use crate::puzzles::chase::{Explainer, walkable};
use crate::puzzles::kitten::rules::{Kitten, State};
use crate::search::{BreadthFirst, Stop};

pub const EXPLAINER: Explainer = Explainer { hero: "the cat", goal: "the kitten" };

impl Kitten {
    /// The cells that the cat could walk to if there were no dog.
    pub(super) fn walkable(&self, from: State) -> CellSet {
        walkable(self.size(), from.cat, |cell, mv| self.is_open(cell, mv))
    }

    /// For a search that has visited every reachable state and found no win.
    pub(super) fn why_unsolvable(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let walkable = self.walkable(self.start);
        if !walkable.contains(self.kitten) {
            return Ok(EXPLAINER.walled_off(walkable, self.kitten));
        }
        let mut safe = CellSet::new(self.size());
        search.for_each_state(|state| safe.set(state.cat, true))?;
        Ok(EXPLAINER.caught(safe, self.kitten))
    }
}
