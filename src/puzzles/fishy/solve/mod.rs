//! The fast engine for fishy, and the explanation of a level without a solution.
//!
//! The engine merges states and prunes those that can't reach the target in time. So it can't count
//! a level's states, which is left to the general search.

mod board;
mod day_search;
mod grouped_search;
mod packed_rules;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

use fearless_simd::Level as SimdLevel;

use self::day_search::{DaySearch, PART_WORDS, SearchResult};
use self::packed_rules::PackedRules;
use super::parse;
use super::rules::{DayLimit, Fishy, Options, State};
use crate::model::{Move, Puzzle, Verdict, Why, plural};
use crate::search::{BreadthFirst, Budget, Quota, Rules, Stop, Stopped};

/// How many words of states an explanation may store to see whether more days would help.
const LOOK_AHEAD_WORDS: u64 = 1 << 17;

/// Choices that affect only the speed. Tests vary them.
#[derive(Clone, Copy)]
struct Tuning {
    simd_level: SimdLevel,
    part_words: usize,
}

impl Tuning {
    fn best() -> Self {
        Self { simd_level: SimdLevel::new(), part_words: PART_WORDS }
    }
}

impl Puzzle for Fishy {
    fn heap_bytes(&self, state: &Self::State) -> usize {
        size_of_val(&*state.fish)
    }

    /// The grouped search is several times as fast for a state.
    fn exact_quota(&self) -> Quota {
        Quota::share(4.0)
    }
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        Ok(if search.exhausted() {
            never_reachable()
        } else {
            self.explain_day_limit(&self.start, search.budget())
        })
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let (limit, mut moves) = (budget.max_moves(), Vec::new());
        let explain = || match self.horizon() {
            _ if limit < self.horizon().unwrap_or(u64::MAX) => Why::move_limit(limit),
            Some(_) => self.explain_day_limit(from, budget),
            None => never_reachable(),
        };
        let result = self.search(from, Some(&mut moves), Tuning::best(), budget)?;
        Some(Verdict::of(
            result.map(
                |result| if result == SearchResult::NoWin { Err(explain()) } else { Ok(moves) },
            ),
        ))
    }

    fn can_win_fast(&self, from: &State, budget: &Budget) -> Option<Result<bool, Stopped>> {
        Some(
            self.search(from, None, Tuning::best(), budget)?
                .map(|result| result != SearchResult::NoWin),
        )
    }
}

impl Fishy {
    /// Runs the engine on the smallest bitboard that fits. Returns `None` under `erase: both`,
    /// where the urchin erases before Life steps, so that states can't be grouped.
    fn search(
        &self,
        from: &State,
        route: Option<&mut Vec<Move>>,
        tuning: Tuning,
        budget: &Budget,
    ) -> Option<Result<SearchResult, Stopped>> {
        let search = match self.side() {
            0..=8 => Self::search_on::<1>,
            9..=16 => Self::search_on::<4>,
            17..=32 => Self::search_on::<16>,
            _ => Self::search_on::<64>,
        };
        // Every option is named, so that a new one has to be thought through.
        let is_safe =
            matches!(self.options, Options { erase_first: false, may_wait: _, origin: _, days: _ });
        is_safe.then(|| search(self, from, route, tuning, budget))
    }

    fn search_on<const WORDS: usize>(
        &self,
        from: &State,
        route: Option<&mut Vec<Move>>,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<SearchResult, Stopped> {
        let rules = PackedRules::<WORDS>::new(self, tuning.simd_level);
        DaySearch { rules, part_groups: tuning.part_words.div_ceil(WORDS), budget }.run(from, route)
    }

    /// Explains why there is no win within the day limit. A small search without that limit usually
    /// settles whether more days would help.
    fn explain_day_limit(&self, from: &State, budget: &Budget) -> Why {
        let budget =
            budget.within_states(LOOK_AHEAD_WORDS / self.key_words() as u64).moves(u64::MAX);
        let result = self.search(from, None, Tuning::best(), &budget).unwrap_or_else(|| {
            let unlimited = self.without_day_limit();
            let moves = BreadthFirst::new(&unlimited, from, &budget)?.solve()?;
            Ok(moves.map_or(SearchResult::NoWin, |moves| SearchResult::Won(moves.len() as u64)))
        });
        let more = match result {
            Ok(SearchResult::NoWin) => return never_reachable(),
            Ok(SearchResult::Won(days)) => format!("it takes {days}"),
            Err(_) => "more days might be enough, which `--rule days=any` would settle".into(),
        };
        let days = plural(self.horizon().unwrap_or(u64::MAX), "day");
        Why::new(
            "out-of-days",
            format!("the days run out: the target can't be reached in {days}; {more}"),
        )
    }

    fn without_day_limit(&self) -> Self {
        let mut unlimited = self.clone();
        unlimited.options.days = DayLimit::Any;
        unlimited
    }
}

fn never_reachable() -> Why {
    Why::new("never", "no number of days is enough: no sequence of moves leads to the target")
}
