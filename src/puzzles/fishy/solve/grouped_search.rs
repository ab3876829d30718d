//! Breadth-first search over groups of states that differ only in where the urchin is.
//!
//! Life steps before the urchin erases, so a board affects the future only through its *stepped
//! board*: what one generation of Life makes of it. A *group* is a stepped board and a set of cells
//! where the urchin may be. It stands for many states, and is expanded once for all of them.

use super::board::Board;
use super::packed_rules::PackedRules;
use crate::model::{Cell, Move};
use crate::puzzles::fishy::rules::State;
use crate::search::{Budget, BudgetVec, StateMap, Stop, Stopped};

/// About how many words of boards are stepped and looked up together.
const BATCH_WORDS: usize = 512;
/// With more days left than this, pruning is not tried.
const MAX_PRUNING_DAYS: u64 = 128;

/// What is stored for one stepped board: every cell that the urchin has been on with it, and the
/// index of its latest group plus one (0 for none).
type BoardEntry<const WORDS: usize> = (Board<WORDS>, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchResult {
    /// The target is first reached on this day.
    Won(u64),
    /// The target is not reached within the days allowed.
    NoWin,
}

pub struct GroupedSearch<'a, const WORDS: usize> {
    rules: PackedRules<WORDS>,
    budget: &'a Budget,
    boards: StateMap<WORDS, BoardEntry<WORDS>>,
    /// In order of day: a board's index, and the urchin's cells first seen with it on that day.
    groups: BudgetVec<(u32, Board<WORDS>)>,
    /// The index of each day's first group.
    day_starts: BudgetVec<usize>,
    /// Successors that are yet to be stepped and stored, and the urchin's cells for each.
    batch_boards: Vec<Board<WORDS>>,
    batch_urchins: Vec<Board<WORDS>>,
}

impl<'a, const WORDS: usize> GroupedSearch<'a, WORDS> {
    pub fn new(rules: PackedRules<WORDS>, from: &State, budget: &'a Budget) -> Result<Self, Stop> {
        Ok(Self {
            rules,
            budget,
            boards: StateMap::new(budget)?,
            groups: BudgetVec::new(budget)?,
            day_starts: BudgetVec::new(budget)?,
            batch_boards: vec![Board::from_rows(&from.fish)],
            batch_urchins: vec![Board::single(from.urchin)],
        })
    }

    /// Looks for a win within the budget's limit on moves.
    pub fn run(&mut self) -> Result<SearchResult, Stopped> {
        let limit = self.budget.max_moves();
        let started = self.day_starts.push(0).and_then(|()| self.flush_batch(limit, true));
        started.map_err(|stop| stop.at_least(1))?;
        for day in 1..=limit {
            if self.day_starts.last() == Some(&self.groups.len()) {
                break;
            }
            if self.expand_day(limit - day).map_err(|stop| stop.at_least(day))? {
                return Ok(SearchResult::Won(day));
            }
        }
        Ok(SearchResult::NoWin)
    }

    /// Expands the last day's groups. Returns whether a successor is the target.
    fn expand_day(&mut self, days_left: u64) -> Result<bool, Stop> {
        let yesterday = self.day_starts[self.day_starts.len() - 1]..self.groups.len();
        self.day_starts.push(yesterday.end)?;
        let (mut won, mut pruning_pays) = (false, true);
        for group in yesterday.clone() {
            let (stepped, urchins) = self.group(group);
            self.rules.for_each_successor(stepped, urchins, |fish, urchins| {
                won |= fish == self.rules.target;
                self.batch_boards.push(fish);
                self.batch_urchins.push(urchins);
            });
            if won {
                return Ok(true);
            }
            if self.batch_boards.len() * WORDS >= BATCH_WORDS || group + 1 == yesterday.end {
                pruning_pays = self.flush_batch(days_left, pruning_pays)?;
            }
        }
        Ok(false)
    }

    /// Steps the batch by Life, prunes it if asked, and stores the states that are new. Returns
    /// whether pruning dropped enough to be worth trying on the day's next batch.
    fn flush_batch(&mut self, days_left: u64, prune: bool) -> Result<bool, Stop> {
        self.budget.poll()?;
        self.budget.report(self.day_starts.len() as u64 - 1, self.groups.len() as u64);
        self.rules.step_life(&mut self.batch_boards);
        let prune = prune && days_left <= MAX_PRUNING_DAYS;
        if prune {
            self.rules.prune(&self.batch_boards, &mut self.batch_urchins, days_left);
        }
        let (total, mut kept) = (self.batch_boards.len(), 0);
        for nth in 0..total {
            (self.batch_boards[kept], self.batch_urchins[kept]) =
                (self.batch_boards[nth], self.batch_urchins[nth]);
            kept += usize::from(!self.batch_urchins[nth].is_empty());
        }
        self.batch_boards[..kept].iter().for_each(|stepped| self.boards.prefetch(&stepped.0));
        for nth in 0..kept {
            self.insert(self.batch_boards[nth], self.batch_urchins[nth])?;
        }
        self.batch_boards.clear();
        self.batch_urchins.clear();
        self.budget.check_states(self.groups.len() as u64)?;
        // With one day left or none, pruning drops nearly everything, so one batch doesn't stop it.
        Ok(prune && (days_left <= 1 || kept < total - total / 32))
    }

    #[inline(always)]
    fn insert(&mut self, stepped: Board<WORDS>, urchins: Board<WORDS>) -> Result<(), Stop> {
        let board = self.boards.index(&stepped.0, self.budget)?;
        let (seen, latest) = &mut self.boards.values[board];
        let new = urchins & !*seen;
        if new.is_empty() {
            return Ok(());
        }
        *seen = *seen | new;
        if *latest as usize > self.day_starts[self.day_starts.len() - 1] {
            let today = &mut self.groups[*latest as usize - 1].1;
            *today = *today | new;
        } else {
            self.groups.push((board as u32, new))?;
            *latest = u32::try_from(self.groups.len()).map_err(|_| Stop::Memory)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn group(&self, group: usize) -> (Board<WORDS>, Board<WORDS>) {
        let (board, urchins) = self.groups[group];
        (Board(self.boards.key(board as usize)), urchins)
    }

    /// The moves of the win that [`GroupedSearch::run`] found. No parents are stored, so this works
    /// backwards from the win, and scans each day for a group that leads to the next day's state.
    pub fn route(&self) -> Result<Vec<Move>, Stop> {
        let mut path: Vec<Cell> = Vec::new();
        let mut wanted = None;
        for day in self.day_starts.windows(2).rev() {
            let mut found = None;
            for group in day[0]..day[1] {
                self.budget.poll_periodically(group)?;
                let (stepped, urchins) = self.group(group);
                found = self
                    .destination_for(stepped, urchins, wanted)
                    .map(|cell| (stepped, urchins, cell));
                if found.is_some() {
                    break;
                }
            }
            let (stepped, urchins, cell) =
                found.expect("each group has a parent on the day before");
            let origins = self.rules.destinations(Board::single(cell)) & urchins;
            let before = origins.cells().next().expect("the urchin came from a cell of its group");
            path.extend(wanted.is_none().then_some(cell).into_iter().chain([before]));
            wanted = Some((stepped, before));
        }
        let step = |from: Cell, to: Cell| {
            Move::steps(true).iter().copied().find(|&mv| from.moved(mv) == to)
        };
        Ok(path.windows(2).rev().filter_map(|pair| step(pair[1], pair[0])).collect())
    }

    /// The cell that the urchin of a group must move to, if any, to give the `wanted` stepped board
    /// and urchin cell. Where nothing is `wanted`, the cell that wins.
    fn destination_for(
        &self,
        stepped: Board<WORDS>,
        urchins: Board<WORDS>,
        wanted: Option<(Board<WORDS>, Cell)>,
    ) -> Option<Cell> {
        let reachable = self.rules.destinations(urchins);
        let Some((wanted, cell)) = wanted else {
            return reachable
                .cells()
                .find(|&cell| stepped & !Board::single(cell) == self.rules.target);
        };
        if (reachable & Board::single(cell)).is_empty() {
            return None;
        }
        let mut fish = [stepped & !Board::single(cell)];
        self.rules.step_life(&mut fish);
        (fish == [wanted]).then_some(cell)
    }
}
