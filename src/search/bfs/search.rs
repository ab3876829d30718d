//! The main loop of breadth-first search.

use std::ops::Range;
use std::time::Duration;

use super::batch::Batch;
use super::parallel::ParallelExpander;
use super::parents::ParentIndex;
use crate::platform::Instant;
use crate::search::rules::move_between;
use crate::search::store::StateStore;
use crate::search::{Best, Budget, Rules, Search, Status, Stop, Stopped, scratch};

/// A layer that one thread finishes sooner than this isn't worth waking others for.
const MIN_PARALLEL_TIME: Duration = Duration::from_micros(250);

/// A search under way. States are numbered from 0 in the order they are found, which is by parent
/// and then by move.
pub(crate) struct BreadthFirst<'a, R: Rules> {
    pub(in crate::search) rules: &'a R,
    pub budget: &'a Budget,
    pub(in crate::search) store: StateStore,
    parent_index: ParentIndex,
    batch: Batch<R>,
    parallel: Option<ParallelExpander<'a, R>>,
    /// The states that are `depth` moves from the start.
    pub(in crate::search) layer: Range<usize>,
    /// The first of them that has not been expanded.
    next: usize,
    pub(in crate::search) depth: u64,
    max_depth: u64,
    /// The first state found to have a winning move, and the length of that solution.
    pub(in crate::search) win: Option<(usize, u64)>,
    /// Whether to go on past a win, to find every state.
    pub(in crate::search) exhaustive: bool,
}

impl<R: Rules> Search for BreadthFirst<'_, R> {
    type Move = R::Move;

    /// It pauses at the same state on any number of threads.
    fn step(&mut self, effort: u64, _: Option<&Best>) -> Result<Status<R::Move>, Stop> {
        let pause = effort / self.rules.moves().len().max(1) as u64;
        let pause = usize::try_from(pause).unwrap_or(usize::MAX);
        while self.has_layer() {
            self.expand_until(pause.min(self.layer.end))?;
            if let Some((last, _)) = self.win {
                return self.route(last).map(Status::Shortest);
            } else if self.next < self.layer.end {
                return Ok(Status::Paused);
            }
            self.begin_layer();
        }
        let is_limited = self.max_depth < self.rules.horizon().unwrap_or(u64::MAX);
        Ok(Status::exhausted(is_limited && !self.exhausted()))
    }

    fn state_count(&self) -> usize {
        self.store.len()
    }

    fn at_least(&self) -> u64 {
        self.win.map_or(self.depth + 1, |(_, length)| length)
    }
}

impl<'a, R: Rules> BreadthFirst<'a, R> {
    /// Begins at `start`, a position in which play goes on.
    pub fn new(rules: &'a R, start: &R::State, budget: &'a Budget) -> Result<Self, Stop> {
        budget.check_states(1)?;
        let mut key = vec![0; rules.key_words()];
        rules.pack(start, &mut key);
        let mut store = StateStore::new(key.len(), budget)?;
        store.insert(&key, budget)?;
        Ok(Self {
            rules,
            budget,
            store,
            parent_index: ParentIndex::new(budget)?,
            batch: Batch::deduplicating(rules, budget)?,
            parallel: None,
            layer: 0..1,
            next: 0,
            depth: 0,
            max_depth: budget.max_moves().min(rules.horizon().unwrap_or(u64::MAX)),
            win: None,
            exhaustive: false,
        })
    }

    /// Whether every reachable state was expanded, so that more moves would not help.
    pub fn exhausted(&self) -> bool {
        self.layer.is_empty()
    }

    /// Calls `visit` with every state found.
    pub fn for_each_state(&self, mut visit: impl FnMut(&R::State)) -> Result<(), Stop> {
        let (mut state, mut key) = (self.rules.start().0, vec![0; self.rules.key_words()]);
        (0..self.store.len()).try_for_each(|index| {
            self.store.read(index, &mut key);
            self.rules.unpack(&key, &mut state);
            visit(&state);
            self.budget.poll_periodically(index + 1)
        })
    }

    pub(in crate::search) fn stopped(&self, stop: Stop) -> Stopped {
        stop.at_least(self.at_least())
    }

    /// Expands the current layer, unless it is empty or no more moves are allowed.
    pub(in crate::search) fn next_layer(&mut self) -> Result<bool, Stopped> {
        self.next_layer_by(|search| search.expand_until(search.layer.end))
    }

    pub(in crate::search) fn next_layer_by(
        &mut self,
        expand: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<bool, Stopped> {
        if !self.has_layer() {
            return Ok(false);
        }
        expand(self).map_err(|stop| self.stopped(stop))?;
        self.begin_layer();
        Ok(true)
    }

    fn has_layer(&self) -> bool {
        !self.layer.is_empty() && self.depth < self.max_depth
    }

    fn begin_layer(&mut self) {
        self.layer = self.layer.end..self.store.len();
        self.next = self.layer.start;
        self.depth += 1;
    }

    /// Expands the states before `end`, which is within the layer.
    fn expand_until(&mut self, end: usize) -> Result<(), Stop> {
        let first = self.next;
        // The first batch is timed to decide whether the rest is worth threads. That can't change
        // the result, because both ways of expanding give the same indices.
        let mut is_worth_threads = false;
        while self.next < end && (self.exhaustive || self.win.is_none()) {
            self.budget.report(self.depth, self.store.len() as u64);
            let next = self.next;
            let shared = if is_worth_threads { self.expand_in_parallel(next..end)? } else { 0 };
            if shared > 0 {
                self.next += shared;
                continue;
            }
            let parents = next..end.min(next + self.batch.size);
            let batches_left = ((end - parents.end) / parents.len()) as u32;
            let sample = (next == first && batches_left > 1).then(Instant::now);
            self.next = parents.end;
            self.expand_serially(parents)?;
            if let Some(began) = sample {
                is_worth_threads = began.elapsed() * batches_left > MIN_PARALLEL_TIME;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn expand_serially(&mut self, parents: Range<usize>) -> Result<(), Stop> {
        self.batch.expand(self.rules, self.store.view(), parents);
        self.budget.poll()?;
        let first_win = self.batch.wins.first().copied();
        let wanted = match first_win {
            Some((_, earlier)) if !self.exhaustive => earlier,
            _ => self.batch.len(),
        };
        self.batch.store(wanted, &mut self.store, &mut self.parent_index, self.budget)?;
        self.budget.check_states(self.store.len() as u64)?;
        self.record_win(first_win.map(|(parent, _)| parent));
        Ok(())
    }

    /// Expands the first of `parents` on several threads. Returns how many, which may be none.
    fn expand_in_parallel(&mut self, parents: Range<usize>) -> Result<usize, Stop> {
        let threads = self.budget.available_threads();
        if threads == 1 {
            return Ok(0);
        }
        let new = || ParallelExpander::new(self.rules, self.budget, self.exhaustive);
        let parallel = self.parallel.get_or_insert_with(new);
        let round = parallel.expand(&mut self.store, &mut self.parent_index, parents, threads)?;
        self.record_win(round.win);
        Ok(round.expanded)
    }

    pub(in crate::search) fn record_win(&mut self, parent: Option<usize>) {
        self.win = self.win.or(parent.map(|parent| (parent, self.depth + 1)));
    }

    /// The moves to the state `last`, and the winning move from there. Only parents are stored, so
    /// each move is found again by trying them all.
    fn route(&self, last: usize) -> Result<Vec<R::Move>, Stop> {
        let rules = self.rules;
        let mut state = scratch(rules, self.budget);
        let (mut from, mut to) = (vec![0; rules.key_words()], vec![0; rules.key_words()]);
        let mut moves = Vec::new();
        for parent in self.parent_index.ancestors(last) {
            self.budget.poll_periodically(moves.len() + 1)?;
            self.store.read(parent, &mut from);
            let mv = move_between(rules, &from, (!moves.is_empty()).then_some(&to), &mut state);
            // Unless a limit cut it short, a move has given another result than it did before.
            moves.push(mv.ok_or_else(|| self.budget.poll().err().unwrap_or(Stop::Bug))?);
            std::mem::swap(&mut from, &mut to);
        }
        moves.reverse();
        Ok(moves)
    }
}
