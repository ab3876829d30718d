//! Searching day by day up to the limit, and the last days in parts.
//!
//! The groups about double each day until pruning sets in, so most of them belong to the last
//! days. For those days the frontier is cut into *parts*, and each is searched to the limit by
//! itself. Neighbours in the frontier are close relatives, so few duplicates are missed that way.
//! In return a part's tables stay in the cache, memory stops growing, and threads share the work.

use std::ops::Range;
use std::sync::Mutex;

use super::grouped_search::GroupedSearch;
use super::packed_rules::PackedRules;
use crate::model::{Cell, Move};
use crate::platform::{chunks, for_each_parallel};
use crate::puzzles::fishy::rules::State;
use crate::search::{Budget, Stop, Stopped};

/// How many days before the limit the frontier is cut.
const LAST_DAYS: u64 = 12;
/// About how many words of boards a part starts with.
pub const PART_WORDS: usize = 1 << 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchResult {
    /// The target is first reached on this day.
    Won(u64),
    /// The target is not reached within the days allowed.
    NoWin,
}

pub struct DaySearch<'a, const WORDS: usize> {
    pub rules: PackedRules<WORDS>,
    pub part_groups: usize,
    pub budget: &'a Budget,
}

impl<const WORDS: usize> DaySearch<'_, WORDS> {
    /// Looks for a win within the budget's limit on moves, and puts its moves in `route`.
    pub fn run(
        &self,
        from: &State,
        route: Option<&mut Vec<Move>>,
    ) -> Result<SearchResult, Stopped> {
        let limit = self.budget.max_moves();
        let mut search =
            GroupedSearch::new(&self.rules, self.budget).map_err(|it| it.at_least(1))?;
        search.start_at(from, limit).map_err(|stop| stop.at_least(1))?;
        let (days, part) = loop {
            let (day, days_left) = (search.day(), limit - search.day());
            let stopped = |stop: Stop| stop.at_least(day + 1);
            if days_left == 0 || search.frontier().is_empty() {
                return Ok(SearchResult::NoWin);
            } else if self.is_worth_cutting(search.frontier(), days_left) {
                match self.first_win_of_parts(&search, days_left).map_err(stopped)? {
                    Some((more, part)) => break (day + more, Some(part)),
                    None => return Ok(SearchResult::NoWin),
                }
            } else if search.expand_day(days_left - 1).map_err(stopped)? {
                break (day + 1, None);
            }
        };
        if let Some(route) = route {
            *route = self.route(&search, part, days).map_err(|stop| stop.at_least(days))?;
        }
        Ok(SearchResult::Won(days))
    }

    /// A limit on states has to give the same outcome on any number of threads, so it takes one
    /// table for them all.
    fn is_worth_cutting(&self, frontier: Range<usize>, days_left: u64) -> bool {
        days_left <= LAST_DAYS
            && frontier.len() > 4 * self.part_groups
            && self.budget.max_states() == u64::MAX
    }

    /// The fewest further days in which any part wins, and the first such part.
    fn first_win_of_parts(
        &self,
        whole: &GroupedSearch<WORDS>,
        days_left: u64,
    ) -> Result<Option<(u64, Range<usize>)>, Stop> {
        let new = |_| Ok((GroupedSearch::new(&self.rules, self.budget)?, Ok(())));
        let workers = (0..self.budget.available_threads()).map(new);
        let mut workers = workers.collect::<Result<Vec<_>, Stop>>()?;
        let best = Mutex::new(None::<(u64, Range<usize>)>);
        let best = || best.lock().expect("comparing doesn't panic");
        // Parts are handed out in order, so each has to win sooner than those before it.
        let parts = chunks(whole.frontier(), self.part_groups)
            .map(|part| (part, best().as_ref().map_or(days_left, |(days, _)| days - 1)));
        for_each_parallel(&mut workers, parts, |(search, result), (part, days_left)| {
            *result = result.and_then(|()| {
                if let Some(days) = Self::first_win(search, whole, part.clone(), days_left)? {
                    let mut best = best();
                    if best.as_ref().is_none_or(|it| (days, part.start) < (it.0, it.1.start)) {
                        *best = Some((days, part));
                    }
                }
                Ok(())
            });
        });
        workers.iter().try_for_each(|(_, result)| *result)?;
        Ok(best().take())
    }

    /// Has `search` go on from one `part` of the frontier of `whole`.
    fn first_win(
        search: &mut GroupedSearch<WORDS>,
        whole: &GroupedSearch<WORDS>,
        part: Range<usize>,
        days_left: u64,
    ) -> Result<Option<u64>, Stop> {
        search.restart_at(whole, part)?;
        for day in 1..=days_left {
            if search.expand_day(days_left - day)? {
                return Ok(Some(day));
            }
        }
        Ok(None)
    }

    /// The moves of a win in so many `days`, which came from a `part` if there is one.
    fn route(
        &self,
        whole: &GroupedSearch<WORDS>,
        part: Option<Range<usize>>,
        days: u64,
    ) -> Result<Vec<Move>, Stop> {
        let (mut path, mut reached) = (Vec::new(), None);
        if let Some(part) = part {
            let mut search = GroupedSearch::new(&self.rules, self.budget)?;
            Self::first_win(&mut search, whole, part, days - whole.day())?.ok_or(Stop::Bug)?;
            reached = search.trace_back(None, &mut path)?;
        }
        whole.trace_back(reached, &mut path)?;
        let step = |from: Cell, to: Cell| {
            Move::steps(true).iter().copied().find(|&mv| from.moved(mv) == to)
        };
        Ok(path.windows(2).rev().filter_map(|pair| step(pair[1], pair[0])).collect())
    }
}
