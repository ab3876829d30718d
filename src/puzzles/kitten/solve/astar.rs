//! A* over the plain rules. The heuristic is the cat's walking distance to the kitten.
//!
//! That distance changes by at most one per move, so the heuristic is consistent: a state is first
//! expanded by a shortest path. It also means that a move raises the f-value (moves made plus
//! distance left) by 0, 1 or 2, so the open list can be a bucket queue: a ring of four stacks.
//! Stacks break ties in favour of the deepest state, which on an open board walks straight to the
//! goal.

use std::collections::VecDeque;

use crate::model::{Cell, CellSet, Move, ones};
use crate::puzzles::kitten::rules::{Kitten, Options, State};
use crate::search::{
    Best, Budget, BudgetSlice, BudgetVec, Rules, Search, StateMap, Status, Step, Stop,
};

/// The bits of a key that give the cat's cell within its block of 8×8 cells.
const WITHIN_BLOCK: u64 = 7 << 16 | 7;
const NO_PARENT: u32 = u32::MAX;
/// Marks a node whose parent is not the node just before it.
const JUMPED: u8 = 1 << 7;

/// A state's key, its parent node, and the index of the move from that parent.
type OpenEntry = (u64, u32, u8);

/// Two masks for a cell, with a bit per step: the steps that are open, and those that lead nearer
/// to the kitten.
type StepMasks = [u8; 2];

/// A node that is being expanded, with a bit for each move that is open and each that leads nearer.
struct Expansion {
    state: State,
    node: u32,
    open: u8,
    nearer: u8,
}

/// The search. A *node* is an expanded state, numbered in order of expansion.
pub struct AStar<'a> {
    level: &'a Kitten,
    budget: &'a Budget,
    step_masks: BudgetSlice<StepMasks>,
    /// The f-value being expanded. No solution is shorter.
    f_value: u64,
    /// The open list, indexed by f-value modulo 4.
    open: [BudgetVec<OpenEntry>; 4],
    /// The closed set. For each cell of the dog and block of 8×8 cells, it has a bit per cell on
    /// which the cat has been. Nearby states share an entry, which keeps look-ups in the cache.
    visited: StateMap<1, u64>,
    /// The key of the block that was last looked up in `visited`, and its index there.
    last_block: (u64, usize),
    /// By node: the index of the move from its parent, and `JUMPED`.
    moves: BudgetVec<u8>,
    /// The parents of the nodes that jumped. A long path has few, since the search is depth-first.
    parents: BudgetVec<u32>,
}

impl Search for AStar<'_> {
    type Move = Move;

    fn step(&mut self, effort: u64, _: Option<&Best>) -> Result<Status<Move>, Stop> {
        let expansions = effort / Move::STEPS.len() as u64;
        loop {
            if self.f_value > self.budget.max_moves() {
                return Ok(Status::OutOfMoves);
            } else if self.moves.len() as u64 > expansions {
                return Ok(Status::Paused);
            } else if let Some(entry) = self.open[self.f_value as usize % 4].pop() {
                if let Some(last) = self.expand(entry)? {
                    return Ok(Status::Shortest(self.path(last)));
                }
            } else if self.open.iter().all(|stack| stack.is_empty()) {
                return Ok(Status::Exhausted);
            } else {
                self.f_value += 1;
            }
        }
    }

    fn state_count(&self) -> usize {
        self.moves.len()
    }

    fn at_least(&self) -> u64 {
        self.f_value
    }
}

impl<'a> AStar<'a> {
    /// If the kitten is walled off, it has no state to expand.
    pub fn new(level: &'a Kitten, from: State, budget: &'a Budget) -> Result<Self, Stop> {
        // Under each of these the cat takes at most one step a move, and wins only on the kitten.
        let Options { may_wait: _, touch_wins: _, dog_steps: _ } = level.options;
        let mut step_masks = BudgetSlice::new(level.size().area(), budget)?;
        let distance = fill_step_masks(level, from.cat, &mut step_masks, budget)?;
        let stack = || BudgetVec::new(budget);
        let mut open = [stack()?, stack()?, stack()?, stack()?];
        if let Some(distance) = distance {
            open[distance as usize % 4].push((pack(level, &from), NO_PARENT, 0))?;
        }
        Ok(Self {
            level,
            budget,
            step_masks,
            f_value: distance.unwrap_or(0),
            open,
            visited: StateMap::new(budget)?,
            last_block: (u64::MAX, 0),
            parents: BudgetVec::new(budget)?,
            moves: BudgetVec::new(budget)?,
        })
    }

    /// Expands a state, unless it was visited before. Returns its winning move, if it has one.
    #[inline(always)]
    fn expand(&mut self, (key, parent, mv): OpenEntry) -> Result<Option<Move>, Stop> {
        if !self.mark_visited(key)? {
            return Ok(None);
        }
        let (level, node) = (self.level, self.moves.len());
        self.budget.check_states(node as u64 + 1)?;
        if node.is_multiple_of(1 << 12) {
            self.budget.poll()?;
            self.budget.report(self.f_value, node as u64);
        }
        let node = u32::try_from(node + 1).map_err(|_| Stop::Memory)? - 1;
        let has_jumped = parent.wrapping_add(1) != node;
        self.parents.push_if(has_jumped, parent)?;
        self.moves.push(if has_jumped { mv | JUMPED } else { mv })?;
        let mut state = level.start;
        level.unpack(&[key], &mut state);
        let [open_steps, nearer] = self.step_masks[level.size().index(state.cat)];
        let open = open_steps | u8::from(level.options.may_wait) << Move::Wait as u8;
        let from = Expansion { state, node, open, nearer };
        // Moves are pushed in reverse order, so that the first is popped first. With no loop, each
        // direction is a constant.
        Ok(Some(match () {
            _ if self.try_move(&from, Move::Wait)? => Move::Wait,
            _ if self.try_move(&from, Move::Right)? => Move::Right,
            _ if self.try_move(&from, Move::Left)? => Move::Left,
            _ if self.try_move(&from, Move::Down)? => Move::Down,
            _ if self.try_move(&from, Move::Up)? => Move::Up,
            _ => return Ok(None),
        }))
    }

    /// Puts the result of a move in the open list, or tells that it wins. A step onto the kitten
    /// keeps the f-value, so such a solution is a shortest one.
    #[inline(always)]
    fn try_move(&mut self, from: &Expansion, mv: Move) -> Result<bool, Stop> {
        if from.open >> mv as u8 & 1 == 0 {
            return Ok(false);
        }
        let mut next = from.state;
        let step = self.level.step(&mut next, mv);
        let key = pack(self.level, &next);
        if matches!(step, Step::On) && !self.was_just_visited(key) {
            // 0 for a step nearer to the kitten, 1 for a wait, and 2 for a step away.
            let f_increase = 2 - 2 * (from.nearer >> mv as u8 & 1) - u8::from(mv == Move::Wait);
            let stack = &mut self.open[(self.f_value as usize + usize::from(f_increase)) % 4];
            stack.push((key, from.node, mv as u8))?;
        }
        Ok(matches!(step, Step::Won))
    }

    /// Returns whether the state is new.
    #[inline(always)]
    fn mark_visited(&mut self, key: u64) -> Result<bool, Stop> {
        let block = key & !WITHIN_BLOCK;
        if block != self.last_block.0 {
            self.last_block = (block, self.visited.index(&[block], self.budget)?);
        }
        let (cells, cell) = (&mut self.visited.values[self.last_block.1], bit_in_block(key));
        Ok(std::mem::replace(cells, *cells | cell) & cell == 0)
    }

    /// A cheap test that keeps most steps back out of the open list.
    #[inline(always)]
    fn was_just_visited(&self, key: u64) -> bool {
        let (block, index) = self.last_block;
        key & !WITHIN_BLOCK == block && self.visited.values[index] & bit_in_block(key) != 0
    }

    /// The moves to the node that was expanded last, followed by `last`.
    fn path(&self, last: Move) -> Vec<Move> {
        let (mut path, mut parents) = (vec![last], self.parents.iter().rev());
        let mut wanted = self.moves.len() - 1;
        for (node, &mv) in self.moves.iter().enumerate().skip(1).rev() {
            let parent = if mv & JUMPED == 0 { None } else { parents.next() };
            if node == wanted {
                path.push(self.level.moves()[usize::from(mv & !JUMPED)]);
                wanted = parent.map_or(node - 1, |&parent| parent as usize);
            }
        }
        path.reverse();
        path
    }

    /// The cat's cells in all the visited states.
    pub fn safe_cells(&self) -> CellSet {
        let (mut safe, mut state) = (CellSet::new(self.level.size()), self.level.start);
        for (index, &cells) in self.visited.values.iter().enumerate() {
            self.level.unpack(&self.visited.key(index), &mut state);
            for bit in ones(cells) {
                safe.set(Cell::new(state.cat.row + bit / 8, state.cat.col + bit % 8), true);
            }
        }
        safe
    }
}

#[inline(always)]
fn bit_in_block(key: u64) -> u64 {
    1 << (key >> 13 & 56 | key & 7)
}

#[inline(always)]
fn pack(level: &Kitten, state: &State) -> u64 {
    let mut key = [0];
    level.pack(state, &mut key);
    key[0]
}

/// Fills in `step_masks` by a breadth-first search from the kitten. Returns the walking distance
/// from `cat` to the kitten, if there is a path.
fn fill_step_masks(
    level: &Kitten,
    cat: Cell,
    step_masks: &mut [StepMasks],
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let (size, mut cat_distance) = (level.size(), None);
    let mut queue = VecDeque::from([(level.kitten, 0u32)]);
    for iteration in 0.. {
        let Some((cell, distance)) = queue.pop_front() else { break };
        budget.poll_periodically(iteration)?;
        cat_distance = cat_distance.or((cell == cat).then_some(distance.into()));
        let [_, nearer] = step_masks[size.index(cell)];
        let mut open_steps = nearer;
        // On a grid, neighbours are never equally far, so each that isn't nearer is one step
        // farther.
        for mv in Move::STEPS.into_iter().filter(|&mv| nearer >> mv as u8 & 1 == 0) {
            if let Some(next) = size.step(cell, mv).filter(|&next| !level.walls.contains(next)) {
                let [_, next_nearer] = &mut step_masks[size.index(next)];
                if *next_nearer == 0 {
                    queue.push_back((next, distance + 1));
                }
                *next_nearer |= 1 << mv.opposite() as u8;
                open_steps |= 1 << mv as u8;
            }
        }
        step_masks[size.index(cell)][0] = open_steps;
    }
    Ok(cat_distance)
}
