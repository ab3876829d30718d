//! The fast engine for fishy, and the explanation of a level without a solution.
//!
//! The engine merges states and drops hopeless ones, so states are counted by the general search.

mod board;
mod sea;
mod shoals;

#[cfg(test)]
mod tests;

use fearless_simd::Level as Vectors;

use super::parse;
use super::rules::{Fishy, State};
use crate::model::{Move, Puzzle, Verdict, Why, plural};
use crate::search::{BreadthFirst, Budget, Rules, Stop, Stopped};
use sea::Sea;
use shoals::{End, Shoals};

/// The words of boards that an explanation may store to see whether more days would help.
const LOOK_AHEAD_WORDS: u64 = 1 << 17;

impl Puzzle for Fishy {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        Ok(if search.exhausted() {
            never()
        } else {
            self.too_few_days(&self.start, search.budget())
        })
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let (limit, mut moves) = (budget.max_moves(), Vec::new());
        let explain = || match self.horizon() {
            _ if limit < self.horizon().unwrap_or(u64::MAX) => Why::move_limit(limit),
            Some(_) => self.too_few_days(from, budget),
            None => never(),
        };
        let end = self.search(from, Some(&mut moves), Vectors::new(), budget)?;
        Some(Verdict::of(end.map(|end| if end == End::NoWin { Err(explain()) } else { Ok(moves) })))
    }

    fn can_win_fast(&self, from: &State, budget: &Budget) -> Option<Result<bool, Stopped>> {
        Some(self.search(from, None, Vectors::new(), budget)?.map(|end| end != End::NoWin))
    }
}

impl Fishy {
    /// Runs the engine on the smallest boards that fit, unless the options rule it out.
    fn search(
        &self,
        from: &State,
        route: Option<&mut Vec<Move>>,
        vectors: Vectors,
        budget: &Budget,
    ) -> Option<Result<End, Stopped>> {
        let search = match self.side() {
            0..=8 => Self::search_on::<1>,
            9..=16 => Self::search_on::<4>,
            17..=32 => Self::search_on::<16>,
            _ => Self::search_on::<64>,
        };
        (!self.options.erase_first).then(|| search(self, from, route, vectors, budget))
    }

    fn search_on<const WORDS: usize>(
        &self,
        from: &State,
        route: Option<&mut Vec<Move>>,
        vectors: Vectors,
        budget: &Budget,
    ) -> Result<End, Stopped> {
        let shoals = Shoals::new(Sea::<WORDS>::new(self, vectors), from, budget);
        let mut shoals = shoals.map_err(|stop| stop.at_least(1))?;
        let end = shoals.run()?;
        if let (End::Won(day), Some(route)) = (end, route) {
            *route = shoals.route().map_err(|stop| stop.at_least(day))?;
        }
        Ok(end)
    }

    /// A short search without the limit on days tells, as a rule, whether they were the trouble.
    fn too_few_days(&self, from: &State, budget: &Budget) -> Why {
        let budget =
            budget.within_states(LOOK_AHEAD_WORDS / self.key_words() as u64).moves(u64::MAX);
        let end = self.search(from, None, Vectors::new(), &budget).unwrap_or_else(|| {
            let endless = self.without_days();
            let moves = BreadthFirst::new(&endless, from, &budget)?.solve()?;
            Ok(moves.map_or(End::NoWin, |moves| End::Won(moves.len() as u64)))
        });
        let more = match end {
            Ok(End::NoWin) => return never(),
            Ok(End::Won(days)) => format!("it takes {days}"),
            Err(_) => "more days might do, which `--rule days=any` would settle".into(),
        };
        let days = plural(self.horizon().unwrap_or(u64::MAX), "day");
        Why::new(
            "out-of-days",
            format!("the days run out: the target can't be reached in {days}; {more}"),
        )
    }

    fn without_days(&self) -> Self {
        let mut endless = self.clone();
        endless.options.days = super::rules::Days::Any;
        endless
    }
}

fn never() -> Why {
    Why::new(
        "never",
        "no number of days would do: no board that the urchin can bring about is the target",
    )
}
