//! Feature space search, or FESS (Shoham and Schaeffer, 2020).
//!
//! A few measures of progress put each state into a *cell*. The cells take turns, so that a state
//! which gains by one measure gets attention even while it loses by another. Within a cell, the
//! state goes first whose moves were the least unpromising: it has the least *weight*.
//!
//! A state may have hundreds of successors, so it gives them in *passes*, the likeliest first. All
//! come in the end, so running out of states proves that there is no solution.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::tree::{Node, Tree, UNREACHED};
use crate::search::{Budget, Path, Reservation, Stop};

/// The power by which turns lean towards the better cells.
const SKEW: usize = 4;

pub trait FeatureSpace: Send {
    fn start(&self) -> Vec<u64>;

    /// Offers the successors of `key` for this pass, from 0. Tells whether another pass is needed.
    fn expand(&mut self, key: &[u64], pass: u8, frontier: &mut Frontier) -> Result<bool, Stop>;
}

/// Where a successor goes in the order of the search. Less is better in each field.
#[derive(Clone, Copy)]
pub struct Rank {
    pub cell: u64,
    /// That of the move.
    pub weight: u32,
    /// Breaks ties within a cell.
    pub score: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    weight: u32,
    score: u64,
    state: u32,
}

/// The states found so far, and the cells of those that are still to be expanded.
pub struct Frontier {
    tree: Tree,
    cells: BTreeMap<u64, BinaryHeap<Reverse<Entry>>>,
    /// The state that is being expanded, and its cell.
    parent: (u32, u64),
    winner: Option<u32>,
    /// A fraction that picks the next cell.
    phase: u32,
    /// The first state in the best cell.
    best: (u64, u32),
    memory: Reservation,
    budget: Budget,
}

impl Frontier {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn contains(&self, key: &[u64]) -> bool {
        self.tree.store.index_of(key).is_some()
    }

    /// Adds a successor, unless it is known. One that is worse than its parent stays in the
    /// parent's cell, since a cell for every setback would take most of the turns.
    pub fn offer(&mut self, key: &[u64], rank: Rank) -> Result<(), Stop> {
        let (state, node) = self.tree.insert(key, &self.budget)?;
        if node.depth == UNREACHED {
            let weight = self.tree.node(self.parent.0).depth.saturating_add(rank.weight);
            let weight = weight.min(UNREACHED - 1);
            self.tree.set(state, Node { parent: self.parent.0, depth: weight, ..node });
            self.best = self.best.min((rank.cell, state));
            let cell = rank.cell.min(self.parent.1);
            self.push(cell, Entry { weight, score: rank.score, state })?;
        }
        Ok(())
    }

    /// Ends the search with a successor that is a goal.
    pub fn win(&mut self, key: &[u64]) -> Result<(), Stop> {
        self.offer(key, Rank { cell: 0, weight: 0, score: 0 })?;
        self.winner = self.tree.store.index_of(key).map(|state| state as u32);
        Ok(())
    }

    fn push(&mut self, cell: u64, entry: Entry) -> Result<(), Stop> {
        let heap = self.cells.entry(cell).or_default();
        if heap.len() == heap.capacity() {
            let more = heap.len() / 4 + 8;
            self.memory.grow(more * size_of::<Entry>())?;
            heap.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        heap.push(Reverse(entry));
        Ok(())
    }

    /// The first entry of a cell. The best sixteenth of the cells get half of the turns.
    fn pop(&mut self) -> Option<(u64, Entry)> {
        // Steps of the golden ratio spread evenly between 0 and 1.
        self.phase = self.phase.wrapping_add(0x9E37_79B9);
        let waiting = self.cells.values().filter(|heap| !heap.is_empty()).count() as u64;
        let skewed =
            (0..SKEW).fold(waiting << 16, |it, _| (it * u64::from(self.phase >> 16)) >> 16);
        let mut cells = self.cells.iter_mut().filter(|(_, heap)| !heap.is_empty());
        let (&cell, heap) = cells.nth((skewed >> 16) as usize)?;
        Some((cell, heap.pop()?.0))
    }
}

pub enum Ending {
    /// The path has the goal as its last key.
    Won(Path),
    Exhausted,
}

pub struct FeatureSearch<S> {
    pub space: S,
    frontier: Frontier,
}

impl<S: FeatureSpace> FeatureSearch<S> {
    pub fn new(space: S, budget: &Budget) -> Result<Self, Stop> {
        let mut frontier = Frontier {
            tree: Tree::new(&space.start(), budget)?,
            cells: BTreeMap::new(),
            parent: (0, u64::MAX),
            winner: None,
            phase: 0,
            best: (u64::MAX, 0),
            memory: budget.reserve(0)?,
            budget: budget.clone(),
        };
        frontier.push(u64::MAX, Entry { weight: 0, score: 0, state: 0 })?;
        Ok(Self { space, frontier })
    }

    pub fn state_count(&self) -> usize {
        self.frontier.tree.len()
    }

    /// Makes up to `passes` more passes.
    pub fn advance(&mut self, passes: usize) -> Result<Option<Ending>, Stop> {
        let Self { space, frontier } = self;
        let mut key = vec![0; frontier.tree.store.words()];
        for _ in 0..passes {
            frontier.budget.poll()?;
            let Some((cell, entry)) = frontier.pop() else {
                return Ok(Some(Ending::Exhausted));
            };
            let node = frontier.tree.node(entry.state);
            frontier.parent = (entry.state, cell);
            frontier.tree.store.read(entry.state as usize, &mut key);
            if space.expand(&key, node.note, frontier)? {
                frontier.tree.set(entry.state, Node { note: node.note + 1, ..node });
                frontier.push(cell, Entry { weight: entry.weight + 1, ..entry })?;
            }
            if let Some(winner) = frontier.winner {
                return Ok(Some(Ending::Won(frontier.tree.path_to(winner, &frontier.budget)?)));
            }
        }
        Ok(None)
    }

    /// The path to the first state that reached the best cell.
    pub fn best_path(&self) -> Result<Path, Stop> {
        self.frontier.tree.path_to(self.frontier.best.1, &self.frontier.budget)
    }

    /// The paths in both searches to a state that they share, among this one's from `first` on.
    pub fn meet(&self, other: &Self, first: usize) -> Result<Option<[Path; 2]>, Stop> {
        let (own, other, budget) =
            (&self.frontier.tree, &other.frontier.tree, &self.frontier.budget);
        let mut key = vec![0; own.store.words()];
        let shared = (first..own.len()).find_map(|state| {
            own.store.read(state, &mut key);
            Some((state as u32, other.store.index_of(&key)? as u32))
        });
        shared.map(|it| Ok([own.path_to(it.0, budget)?, other.path_to(it.1, budget)?])).transpose()
    }
}
