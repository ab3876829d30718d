//! The kitten's fast engine: two searches that take turns until one has the answer.
//!
//! [`AStar`] finds a shortest solution, and on an open board visits few states. But to prove that
//! there is no solution it must visit every state, one at a time. [`FloodFill`] visits up to a
//! thousand at a time but keeps no distances, so it can only tell whether there is a solution.

mod astar;
mod bitboard;
mod dog_index;
mod dog_moves;
mod explain;
mod flood_fill;
mod pages;
mod tile;
mod worklist;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

use fearless_simd::Level as SimdLevel;

use self::astar::AStar;
use self::explain::EXPLAINER;
use self::flood_fill::{FloodFill, Solvability};
use super::parse;
use super::rules::{Kitten, Options, State};

use crate::model::{Puzzle, Verdict, Why};
use crate::search::{BreadthFirst, Budget, Quota, StateCount, Stop, Stopped};

/// How many states A* may expand before the flood fill starts. Most levels need no more.
const HEAD_START: u64 = 1 << 14;

impl Puzzle for Kitten {
    /// A* is a best-first search already, and the flood fill is the quickest way to a proof.
    fn exact_quota(&self) -> Quota {
        Quota::share(f64::INFINITY)
    }
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        self.why_unsolvable(search)
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        Some(self.solve_interleaved(*from, HEAD_START, SimdLevel::new(), budget))
    }

    fn count_states_fast(&self, budget: &Budget) -> Option<Result<StateCount, Stopped>> {
        let lower_bound = self.start.cat.distance(self.kitten).into();
        let count_states = || {
            self.count_by_flood_fill(SimdLevel::new(), budget)
                .map_err(|stop| stop.at_least(lower_bound))
        };
        (self.options == Options::CONTEST).then(count_states)
    }
}

impl Kitten {
    fn count_by_flood_fill(
        &self,
        simd_level: SimdLevel,
        budget: &Budget,
    ) -> Result<StateCount, Stop> {
        let mut flood = FloodFill::new(self, self.start, simd_level, budget)?;
        while flood.run_round()? {}
        Ok(StateCount { states: flood.states(), solvable: flood.has_won() })
    }

    /// Runs A* and the flood fill in turns, doubling their work limit each time, until one of them
    /// has the answer. The flood fill handles only the contest's rules.
    fn solve_interleaved(
        &self,
        from: State,
        head_start: u64,
        simd_level: SimdLevel,
        budget: &Budget,
    ) -> Verdict {
        let mut astar = match AStar::new(self, from, budget) {
            Ok(Some(astar)) => Ok(astar),
            Ok(None) => {
                return Verdict::Unsolvable(EXPLAINER.walled_off(self.walkable(from), self.kitten));
            }
            Err(stop) => Err(stop.at_least(from.cat.distance(self.kitten).into())),
        };
        let (mut flood, mut work_limit) = (None, head_start);
        loop {
            match astar.as_mut().map(|astar| astar.advance(work_limit)) {
                Ok(Ok(Some(answer))) => return Verdict::of(Ok(answer)),
                // Dropping A* frees its memory for the flood fill, which needs far less per state.
                Ok(Err(stopped)) => astar = Err(stopped),
                Ok(Ok(None)) | Err(_) => {}
            }
            if work_limit == head_start && self.options == Options::CONTEST {
                flood = FloodFill::new(self, from, simd_level, budget).ok();
            }
            match (flood.as_mut().map(|flood| flood.advance(work_limit)), &astar) {
                (Some(Ok(Solvability::Unsolvable(safe))), _) => {
                    return Verdict::Unsolvable(EXPLAINER.caught(safe, self.kitten));
                }
                (Some(Ok(Solvability::Undecided)), _) => {}
                (_, Err(stopped)) => return Verdict::Unknown(*stopped),
                // The flood fill can tell nothing more, so A* goes on alone.
                (Some(Ok(Solvability::Solvable) | Err(_)) | None, Ok(_)) => flood = None,
            }
            work_limit = work_limit.saturating_mul(2);
        }
    }
}
