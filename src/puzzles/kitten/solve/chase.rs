//! A* over the plain rules, guided by the cat's walking distance to the kitten.
//!
//! That distance changes by at most one a move, so the first visit to a state is by a shortest way,
//! and the estimate of a solution's length grows by 0, 1 or 2: a ring of stacks serves as the queue.
//! Stacks also send ties to the deepest state, which on an open board walks straight to the goal.

use std::collections::VecDeque;

use super::CAST;
use crate::model::{Cell, CellSet, Move, Why};
use crate::puzzles::kitten::rules::{Kitten, State};
use crate::search::{Budget, BudgetSlice, BudgetVec, Rules, StateMap, Step, Stop, Stopped};

/// The bits of a key that place the cat within its block of 8×8 cells.
const WITHIN_BLOCK: u64 = 7 << 16 | 7;
const NO_PARENT: u32 = u32::MAX;

/// A state's key, the visit it comes from, and the index of the move.
type Candidate = (u64, u32, u8);

/// A bit for each step from a cell: first those that are open, then those that lead to the kitten.
type Signpost = [u8; 2];

pub struct Chase<'a> {
    level: &'a Kitten,
    budget: &'a Budget,
    signposts: BudgetSlice<Signpost>,
    /// The length of the best solution that is still possible.
    estimate: u64,
    /// The candidates, by the remainder of their estimate.
    open: [BudgetVec<Candidate>; 4],
    /// For a dog and a block of cells, those on which the cat has been: a walk stays in the cache.
    visited: StateMap<1, u64>,
    last_block: (u64, usize),
    parents: BudgetVec<u32>,
    moves: BudgetVec<u8>,
}

impl<'a> Chase<'a> {
    /// Gives nothing if the kitten is walled off.
    pub fn new(level: &'a Kitten, from: State, budget: &'a Budget) -> Result<Option<Self>, Stop> {
        let mut signposts = BudgetSlice::new(level.size().area(), budget)?;
        let Some(estimate) = survey(level, from.cat, &mut signposts, budget)? else {
            return Ok(None);
        };
        let stack = || BudgetVec::new(budget);
        let mut open = [stack()?, stack()?, stack()?, stack()?];
        open[estimate as usize % 4].push((pack(level, &from), NO_PARENT, 0))?;
        Ok(Some(Self {
            level,
            budget,
            signposts,
            estimate,
            open,
            visited: StateMap::new(budget)?,
            last_block: (u64::MAX, 0),
            parents: BudgetVec::new(budget)?,
            moves: BudgetVec::new(budget)?,
        }))
    }

    /// Searches until it has the answer, or has visited `work` states in all.
    pub fn advance(&mut self, work: u64) -> Result<Option<Result<Vec<Move>, Why>>, Stopped> {
        while (self.parents.len() as u64) < work {
            if self.estimate > self.budget.max_moves() {
                return Ok(Some(Err(Why::move_limit(self.budget.max_moves()))));
            }
            if let Some(candidate) = self.open[self.estimate as usize % 4].pop() {
                if let Some(last) =
                    self.visit(candidate).map_err(|stop| stop.at_least(self.estimate))?
                {
                    return Ok(Some(Ok(self.route(last))));
                }
            } else if self.open.iter().all(|stack| stack.is_empty()) {
                return Ok(Some(Err(CAST.caught(self.safe_cells(), self.level.kitten))));
            } else {
                self.estimate += 1;
            }
        }
        Ok(None)
    }

    /// Gives the winning move, if the state has one.
    #[inline(always)]
    fn visit(&mut self, (key, parent, mv): Candidate) -> Result<Option<Move>, Stop> {
        if !self.mark(key)? {
            return Ok(None);
        }
        let (level, visit) = (self.level, self.parents.len());
        self.budget.check_states(visit as u64 + 1)?;
        if visit.is_multiple_of(1 << 12) {
            self.budget.poll()?;
            self.budget.report(self.estimate, visit as u64);
        }
        self.parents.push(parent)?;
        self.moves.push(mv)?;
        let visit = u32::try_from(visit + 1).map_err(|_| Stop::Memory)? - 1;
        let mut state = level.start;
        level.unpack(&[key], &mut state);
        let [open, nearer] = self.signposts[level.size().index(state.cat)];
        let mut untried = open | u8::from(level.options.may_wait) << Move::Wait as u8;
        // The first move goes on its stack last.
        while let Some(nth) = untried.checked_ilog2() {
            untried ^= 1 << nth;
            let (mv, mut next) = (level.moves()[nth as usize], state);
            match level.step(&mut next, mv) {
                // A winning step is onto the kitten, so it keeps the estimate.
                Step::Won => return Ok(Some(mv)),
                Step::On => {
                    let detour = 2 - 2 * (nearer >> nth & 1) - u8::from(mv == Move::Wait);
                    let stack = &mut self.open[(self.estimate as usize + usize::from(detour)) % 4];
                    stack.push((pack(level, &next), visit, nth as u8))?;
                }
                Step::Lost(_) | Step::Illegal(_) => {}
            }
        }
        Ok(None)
    }

    /// Tells whether the state is new.
    #[inline(always)]
    fn mark(&mut self, key: u64) -> Result<bool, Stop> {
        let block = key & !WITHIN_BLOCK;
        if block != self.last_block.0 {
            self.last_block = (block, self.visited.index(&[block], self.budget)?);
        }
        let (cells, cell) =
            (&mut self.visited.values[self.last_block.1], 1 << (key >> 13 & 56 | key & 7));
        Ok(std::mem::replace(cells, *cells | cell) & cell == 0)
    }

    /// The moves to the latest visit, and then `last`.
    fn route(&self, last: Move) -> Vec<Move> {
        let mut route = vec![last];
        let mut visit = self.parents.len() - 1;
        while self.parents[visit] != NO_PARENT {
            route.push(self.level.moves()[usize::from(self.moves[visit])]);
            visit = self.parents[visit] as usize;
        }
        route.reverse();
        route
    }

    fn safe_cells(&self) -> CellSet {
        let (mut safe, mut state) = (CellSet::new(self.level.size()), self.level.start);
        for (index, &cells) in self.visited.values.iter().enumerate() {
            self.level.unpack(&self.visited.key(index), &mut state);
            for bit in crate::model::ones(cells) {
                safe.set(Cell::new(state.cat.row + bit / 8, state.cat.col + bit % 8), true);
            }
        }
        safe
    }
}

#[inline(always)]
fn pack(level: &Kitten, state: &State) -> u64 {
    let mut key = [0];
    level.pack(state, &mut key);
    key[0]
}

/// Fills in the signposts, and gives the walking distance from `cat` to the kitten if there is a way.
fn survey(
    level: &Kitten,
    cat: Cell,
    signposts: &mut [Signpost],
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let (size, mut from_cat) = (level.size(), None);
    let mut queue = VecDeque::from([(level.kitten, 0u32)]);
    for round in 0.. {
        let Some((cell, distance)) = queue.pop_front() else { break };
        budget.poll_periodically(round)?;
        from_cat = from_cat.or((cell == cat).then_some(distance.into()));
        let [_, nearer] = signposts[size.index(cell)];
        let mut open = nearer;
        // Neighbours are never equally far, so each that isn't nearer is one step farther.
        for mv in Move::STEPS.into_iter().filter(|&mv| nearer >> mv as u8 & 1 == 0) {
            if let Some(next) = size.step(cell, mv).filter(|&next| !level.walls.contains(next)) {
                let [_, back] = &mut signposts[size.index(next)];
                if *back == 0 {
                    queue.push_back((next, distance + 1));
                }
                *back |= 1 << mv.opposite() as u8;
                open |= 1 << mv as u8;
            }
        }
        signposts[size.index(cell)][0] = open;
    }
    Ok(from_cat)
}
