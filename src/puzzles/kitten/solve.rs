//! Choosing an engine for a kitten level, and explaining a level without a solution.

use super::parse;
use super::rules::Kitten;
use crate::level::{CellSet, Puzzle, Why};
use crate::puzzles::chase::{Cast, walkable};
use crate::search::{Search, Stop};

const CAST: Cast = Cast { hero: "the cat", goal: "the kitten" };

impl Puzzle for Kitten {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &Search<Self>) -> Result<Why, Stop> {
        let walkable = walkable(self.size(), self.start.cat, |from, mv| self.is_open(from, mv));
        if !walkable.contains(self.kitten) {
            return Ok(CAST.walled_off(walkable, self.kitten));
        }
        let mut safe = CellSet::new(self.size());
        search.for_each_state(|state| _ = safe.insert(state.cat))?;
        Ok(CAST.caught(safe, self.kitten))
    }
}
