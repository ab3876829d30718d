//! The fast engine for colonizers, and the explanation of a level without a solution.
//!
//! The verdict takes nearly linear time, but a shortest walk is NP-hard. So the engine gives some
//! winning walk, and looks for the shortest only where that is cheap.

mod conquest;
mod skirmish;
mod sweep;
mod waiting;
mod walk;

#[cfg(test)]
mod tests;

use fearless_simd::Level as Vectors;

use super::parse;
use super::rules::{Colonizers, Options, State};
use crate::format::Settings;
use crate::model::{AnyPuzzle, CellSet, Engine, Puzzle, Solution, Verdict, Why, plural};
use crate::search::{BreadthFirst, Budget, Stop, Stopped};
use conquest::{Conquest, Observer};
use walk::{MAX_WALK, Walk};

/// On a board of at most so many cells, the general search may store so many states to find the
/// shortest walk. Twelve cells have at most 12 × 2¹¹.
const SMALL_BOARD: usize = 64;
const SMALL_SEARCH: u64 = 1 << 17;

/// From so many columns on, taking cells by the strip pays.
const WIDE_BOARD: u32 = 24;

impl Puzzle for Colonizers {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let start = crate::search::Rules::start(self).0;
        if let Err(why) = self.conquer(&start, search.budget())? {
            return Ok(why);
        }
        let (mut land, mut strongest) = (start.cleared, 0);
        search.for_each_state(|state| {
            land.set(state.player, true);
            strongest = state.strength.max(strongest);
        })?;
        let text = format!(
            "only walking back would win: without it the greatest strength is {strongest}, and the \
             paths reach {} between them",
            plural(land.count(), "cell"),
        );
        Ok(Why::new("no-way-back", text).showing(land, Some(self.mine)))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let verdict = self.solve_within(from, MAX_WALK, budget);
        verdict.unwrap_or_else(|stop| Some(Verdict::Unknown(self.stopped(from, stop))))
    }

    fn can_win_fast(&self, from: &State, budget: &Budget) -> Option<Result<bool, Stopped>> {
        let run = || {
            Conquest::new(budget)?.run(
                self,
                from.player,
                saturated(from),
                &mut Midway(from),
                budget,
            )
        };
        let falls = run().map_err(|stop| self.stopped(from, stop));
        // Forbidding moves can only make a level harder.
        let is_restricted = !self.options.walk_back || budget.max_moves() < u64::MAX;
        (falls != Ok(true) || !is_restricted).then_some(falls)
    }
}

impl Colonizers {
    /// Gives nothing where only the general search can answer.
    fn solve_within(
        &self,
        from: &State,
        max_walk: usize,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Stop> {
        let walk = match self.conquer(from, budget)? {
            Err(why) => return Ok(Some(Verdict::Unsolvable(why))),
            Ok(_) if !self.options.walk_back => return Ok(None),
            Ok(walk) => walk,
        };
        if u64::from(from.player.distance(self.mine)) > budget.max_moves() {
            return Ok(Some(Verdict::Unsolvable(Why::move_limit(budget.max_moves()))));
        }
        let route = walk.route(max_walk, budget)?;
        debug_assert!(route.is_some(), "a conquest breaks the plain rules");
        let Some(solution) = route.map(|route| Solution { route, shortest: false }) else {
            return Ok(None);
        };
        if solution.moves().map_or(u64::MAX, |moves| moves.len() as u64) > budget.max_moves() {
            return Ok(None);
        }
        let small_search = || {
            BreadthFirst::new(self, from, &budget.within_states(SMALL_SEARCH)).ok()?.solve().ok()?
        };
        let shortest = (self.size.area() <= SMALL_BOARD).then(small_search).flatten();
        Ok(Some(shortest.map_or(Verdict::Solved(solution), Verdict::shortest)))
    }

    /// The fights that take the mine if walking back is allowed, or why none do.
    fn conquer<'a>(
        &'a self,
        from: &'a State,
        budget: &Budget,
    ) -> Result<Result<Walk<'a>, Why>, Stop> {
        let (mut conquest, mut walk) = (Conquest::new(budget)?, Walk::new(self, from, budget)?);
        if conquest.run(self, from.player, saturated(from), &mut walk, budget)? {
            return Ok(Ok(walk));
        }
        let (mut land, mut strength) = (from.cleared.clone(), from.strength);
        for cell in walk.fights() {
            land.set(cell, true);
            strength += u128::from(self.strength_at(cell));
        }
        let (cheapest, needs) =
            conquest.waiting.cheapest().expect("the mine lies beyond some border cell");
        let text = format!(
            "{}the greatest strength is {strength}, with {} of {} taken; the cheapest border cell \
             is the {} at {cheapest}, which needs {needs}",
            if self.options.walk_back { "" } else { "even with walking back, " },
            land.count(),
            plural(self.size.area(), "cell"),
            self.strength_at(cheapest),
        );
        Ok(Err(Why::new("too-weak", text).showing(land, Some(cheapest))))
    }

    fn stopped(&self, from: &State, stop: Stop) -> Stopped {
        stop.at_least(from.player.distance(self.mine).into())
    }
}

fn saturated(state: &State) -> u64 {
    state.strength.try_into().unwrap_or(u64::MAX)
}

/// A conquest that begins in the middle of a game.
struct Midway<'a>(&'a State);

impl Observer for Midway<'_> {
    fn cleared(&self) -> Option<&CellSet> {
        Some(&self.0.cleared)
    }
}

/// Decides one case after another in the same memory.
pub struct Judge {
    pub level: Colonizers,
    conquest: Conquest,
}

impl Judge {
    pub fn new(settings: &Settings, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            level: Colonizers::blank(Options::new(settings), budget)?,
            conquest: Conquest::new(budget)?,
        })
    }

    #[inline]
    pub fn can_win(&mut self, engine: Engine, budget: &Budget) -> Result<bool, Stop> {
        let level = &self.level;
        if engine == Engine::Plain || !level.options.walk_back || level.start == level.mine {
            return level.play().can_win(engine, budget).map_err(|stopped| stopped.by);
        }
        if level.size.area() <= skirmish::MAX_CELLS {
            return Ok(skirmish::mine_falls(level));
        }
        if level.size.cols >= WIDE_BOARD {
            return sweep::mine_falls(level, Vectors::new(), budget);
        }
        self.conquest.run(level, level.start, level.strength_at(level.start), &mut (), budget)
    }
}
