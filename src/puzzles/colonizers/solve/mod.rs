//! The fast engine for colonizers, and the explanation of a level without a solution.
//!
//! A greedy flood fill gives the verdict in nearly linear time, but finding a shortest walk is
//! NP-hard. So the engine gives some winning walk, and looks for the shortest only on small boards.

pub mod blocked_queue;
pub mod flood_fill;
mod walk;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

use self::flood_fill::{FloodFill, Observer};
use self::walk::{MAX_WALK, WalkBuilder};
use super::parse;
use super::rules::{Colonizers, Options, State};
use crate::model::{CellSet, Puzzle, Route, Solution, Verdict, Why, plural};
use crate::search::{BreadthFirst, Budget, Quota, Rules, Stop, Stopped};

/// On a board of at most this many cells, the general search is tried for a shortest walk.
const SHORTEST_MAX_CELLS: usize = 64;
/// The states that it may store. They always suffice for twelve cells, which have at most 12 × 2¹¹.
const SHORTEST_MAX_STATES: u64 = 1 << 17;

impl Puzzle for Colonizers {
    fn heap_bytes(&self, state: &Self::State) -> usize {
        state.cleared.size().area().div_ceil(8)
    }

    fn exact_quota(&self) -> Quota {
        let usual = Quota::share(0.25);
        let is_small = self.size.area() <= SHORTEST_MAX_CELLS;
        Quota { head_start: if is_small { SHORTEST_MAX_STATES } else { usual.head_start }, ..usual }
    }
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let start = self.start().0;
        if let Err(why) = self.plan_fights(&start, search.budget())? {
            return Ok(why);
        }
        let (mut cleared, mut strongest) = (start.cleared, 0);
        search.for_each_state(|state| {
            cleared.set(state.player, true);
            strongest = state.strength.max(strongest);
        })?;
        let text = format!(
            "only walking back would win: without it the greatest strength is {strongest}, and all \
             paths together reach {}",
            plural(cleared.count(), "cell"),
        );
        Ok(Why::new("no-way-back", text).showing(cleared, Some(self.mine)))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let verdict = self.solve_within(from, MAX_WALK, budget);
        verdict.unwrap_or_else(|stop| Some(Verdict::Unknown(self.stopped(from, stop))))
    }

    fn can_win_fast(&self, from: &State, budget: &Budget) -> Option<Result<bool, Stopped>> {
        let run = || {
            FloodFill::new(budget)?.run(
                self,
                from.player,
                saturated_strength(from),
                &mut AlreadyCleared(from),
                budget,
            )
        };
        let can_win = run().map_err(|stop| self.stopped(from, stop));
        // Forbidding moves can only make a level harder.
        let is_restricted = !self.is_greedy_exact() || budget.max_moves() < u64::MAX;
        (can_win != Ok(true) || !is_restricted).then_some(can_win)
    }
}

impl Colonizers {
    /// Whether the flood fill's wins are real. Without walking back, it can only prove a loss.
    /// Every option is named, so that a new one has to be thought through.
    #[inline(always)]
    pub fn is_greedy_exact(&self) -> bool {
        matches!(self.options, Options { walk_back: true, mine_is_free: _ })
    }

    /// Returns `None` where only the general search can answer. A walk of more than `max_walk`
    /// moves is given as the order of its fights.
    fn solve_within(
        &self,
        from: &State,
        max_walk: usize,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Stop> {
        let walk = match self.plan_fights(from, budget)? {
            Err(why) => return Ok(Some(Verdict::Unsolvable(why))),
            Ok(_) if !self.is_greedy_exact() => return Ok(None),
            Ok(walk) => walk,
        };
        let distance = u64::from(from.player.distance(self.mine));
        if distance > budget.max_moves() {
            return Ok(Some(Verdict::Unsolvable(Why::move_limit(budget.max_moves()))));
        }
        // There is no route only if the flood fill's fights break the plain rules.
        let route = walk.route(max_walk, budget)?.ok_or(Stop::Bug)?;
        // Only a search calls a walk the shortest, so the bound stays under its length.
        let is_straight = matches!(&route, Route::Moves(moves) if moves.len() as u64 == distance);
        let solution = Solution::new(route, distance - u64::from(is_straight));
        if solution.moves().map_or(u64::MAX, |moves| moves.len() as u64) > budget.max_moves() {
            return Ok(None);
        }
        let small_search = || {
            BreadthFirst::new(self, from, &budget.within_states(SHORTEST_MAX_STATES))
                .ok()?
                .solve()
                .ok()?
        };
        let shortest = (self.size.area() <= SHORTEST_MAX_CELLS).then(small_search).flatten();
        Ok(Some(shortest.map_or(Verdict::Solved(solution), Verdict::shortest)))
    }

    /// The fights that take the mine if walking back is allowed, or why none do.
    fn plan_fights<'a>(
        &'a self,
        from: &'a State,
        budget: &Budget,
    ) -> Result<Result<WalkBuilder<'a>, Why>, Stop> {
        let (mut flood_fill, mut walk) =
            (FloodFill::new(budget)?, WalkBuilder::new(self, from, budget)?);
        if flood_fill.run(self, from.player, saturated_strength(from), &mut walk, budget)? {
            return Ok(Ok(walk));
        }
        let (mut cleared, mut strength) = (from.cleared.clone(), from.strength);
        for cell in walk.fights() {
            cleared.set(cell, true);
            strength += u128::from(self.strength_at(cell));
        }
        let (cheapest, required) =
            flood_fill.blocked.cheapest().expect("a blocked cell keeps the fill from the mine");
        let text = format!(
            "{}the greatest strength is {strength}, with {} of {} taken; the cheapest border cell \
             is the {} at {cheapest}, which needs {required}",
            if self.options.walk_back { "" } else { "even with walking back, " },
            cleared.count(),
            plural(self.size.area(), "cell"),
            self.strength_at(cheapest),
        );
        Ok(Err(Why::new("too-weak", text).showing(cleared, Some(cheapest))))
    }

    fn stopped(&self, from: &State, stop: Stop) -> Stopped {
        stop.at_least(from.player.distance(self.mine).into())
    }
}

fn saturated_strength(state: &State) -> u64 {
    state.strength.try_into().unwrap_or(u64::MAX)
}

/// Tells a flood fill which cells are already cleared in a game in progress.
struct AlreadyCleared<'a>(&'a State);

impl Observer for AlreadyCleared<'_> {
    fn cleared(&self) -> Option<&CellSet> {
        Some(&self.0.cleared)
    }
}
