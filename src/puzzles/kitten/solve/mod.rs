//! The kitten's fast engine, which is two searches that take turns.
//!
//! [`Chase`] is A*: it finds a shortest solution, and on an open board touches few states. But to
//! prove that there is none it must visit them all, one by one. [`Flood`] visits them hundreds at a
//! time but knows no distances, so it can only tell whether there is a solution.

mod chase;
mod dogs;
mod flood;
mod patch;
mod pending;
mod replies;
mod tile;

#[cfg(test)]
mod tests;

use fearless_simd::Level as Vectors;

use super::parse;
use super::rules::{Kitten, Options, State};
use crate::model::{CellSet, Puzzle, Verdict, Why};
use crate::puzzles::chase::{Cast, walkable};
use crate::search::{BreadthFirst, Budget, StateCount, Stop, Stopped};
use chase::Chase;
use flood::{Finding, Flood};

const CAST: Cast = Cast { hero: "the cat", goal: "the kitten" };

/// The states that A* may visit before the flood starts. Most levels need no more.
const HEAD_START: u64 = 1 << 14;

impl Puzzle for Kitten {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let walkable = self.walkable(self.start);
        if !walkable.contains(self.kitten) {
            return Ok(CAST.walled_off(walkable, self.kitten));
        }
        let mut safe = CellSet::new(self.size());
        search.for_each_state(|state| safe.set(state.cat, true))?;
        Ok(CAST.caught(safe, self.kitten))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        Some(self.race(*from, HEAD_START, Vectors::new(), budget))
    }

    fn count_states_fast(&self, budget: &Budget) -> Option<Result<StateCount, Stopped>> {
        let at_least = self.start.cat.distance(self.kitten).into();
        let count_states =
            || self.flood_census(Vectors::new(), budget).map_err(|stop| stop.at_least(at_least));
        (self.options == Options::CONTEST).then(count_states)
    }
}

impl Kitten {
    fn walkable(&self, from: State) -> CellSet {
        walkable(self.size(), from.cat, |cell, mv| self.is_open(cell, mv))
    }

    fn flood_census(&self, vectors: Vectors, budget: &Budget) -> Result<StateCount, Stop> {
        let mut flood = Flood::new(self, self.start, vectors, budget)?;
        while flood.round()? {}
        Ok(StateCount { states: flood.states(), solvable: flood.has_won() })
    }

    /// Doubles the work of both searches in every turn, until one of them has the answer.
    fn race(&self, from: State, head_start: u64, vectors: Vectors, budget: &Budget) -> Verdict {
        let mut chase = match Chase::new(self, from, budget) {
            Ok(Some(chase)) => Ok(chase),
            Ok(None) => {
                return Verdict::Unsolvable(CAST.walled_off(self.walkable(from), self.kitten));
            }
            Err(stop) => Err(stop.at_least(from.cat.distance(self.kitten).into())),
        };
        let (mut flood, mut work) = (None, head_start);
        loop {
            match chase.as_mut().map(|chase| chase.advance(work)) {
                Ok(Ok(Some(answer))) => return Verdict::of(Ok(answer)),
                // Dropping it leaves its memory to the flood, which needs far less a state.
                Ok(Err(stopped)) => chase = Err(stopped),
                Ok(Ok(None)) | Err(_) => {}
            }
            if work == head_start && self.options == Options::CONTEST {
                flood = Flood::new(self, from, vectors, budget).ok();
            }
            match (flood.as_mut().map(|flood| flood.advance(work)), &chase) {
                (Some(Ok(Finding::NoWin(safe))), _) => {
                    return Verdict::Unsolvable(CAST.caught(safe, self.kitten));
                }
                (Some(Ok(Finding::Nothing)), _) => {}
                (_, Err(stopped)) => return Verdict::Unknown(*stopped),
                (Some(Ok(Finding::Win) | Err(_)) | None, Ok(_)) => flood = None,
            }
            work = work.saturating_mul(2);
        }
    }
}
