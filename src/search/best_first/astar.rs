//! A* search: a shortest path, or the shortest that stays near a known one.

use std::sync::Arc;

use super::expander::Expander;
use super::open_list::OpenList;
use super::space::StateSpace;
use super::tree::{Arrival, Tree};
use crate::search::{Best, Budget, BudgetVec, Path, Search, Status, Stop};

/// The most states in a batch. It is the same for any number of threads, and so is the solution.
const BATCH_STATES: usize = 2048;
/// Wide keys get smaller batches, of about this many words.
const BATCH_WORDS: usize = 1 << 15;

pub struct AStar<S: StateSpace> {
    budget: Budget,
    tree: Tree,
    /// By depth plus lower bound.
    open: OpenList,
    expander: Expander<S>,
    corridor: Option<Corridor>,
    /// No solution is shorter than this.
    at_least: u64,
}

/// Keeps a search near a path (Nakhost and Müller, 2010).
struct Corridor {
    /// The path's states are the first in the tree.
    path_states: u32,
    width: u8,
    /// For each state, how many edges that aren't walks lead to it from the path.
    offsets: BudgetVec<u8>,
    has_cut: bool,
}

impl<S: StateSpace> Search for AStar<S> {
    type Move = S::Move;

    fn step(&mut self, effort: u64, best: Option<&Best>) -> Result<Status<S::Move>, Stop> {
        let limit = self.budget.max_moves().min(Best::to_beat(best));
        let size = (BATCH_WORDS / self.tree.store.words()).clamp(1, BATCH_STATES);
        let mut batch = Vec::new();
        while let Some(bound) = self.open.lowest().filter(|&bound| bound <= limit) {
            if self.corridor.is_none() {
                self.at_least = self.at_least.max(bound);
            }
            if self.work() >= effort {
                return Ok(Status::Paused);
            }
            self.budget
                .report((self.at_least > 0).then_some(self.at_least), self.tree.len() as u64);
            batch.clear();
            // The newest states are the deepest, and so the likeliest to be near a win.
            self.open.pop_newest(size, &mut batch);
            batch.retain(|&state| self.tree.close(state));
            // A state with a winning move has a lower bound of 1, so this win takes `bound` moves.
            if let Some(last) = self.expand(&batch)? {
                let path = self.tree.path_to(last, &self.budget)?;
                let moves = self.expander.space.moves_along(&path, &self.budget)?;
                return Ok(match self.corridor {
                    Some(_) => Status::Found(moves, path),
                    None => Status::Shortest(moves),
                });
            }
        }
        Ok(match self.corridor {
            Some(Corridor { has_cut: true, .. }) => Status::GaveUp,
            _ => Status::exhausted(self.open.lowest().is_some()),
        })
    }

    fn state_count(&self) -> usize {
        self.tree.len()
    }

    fn at_least(&self) -> u64 {
        self.at_least
    }
}

impl<S: StateSpace> AStar<S> {
    pub fn new(space: Arc<S>, budget: &Budget) -> Result<Self, Stop> {
        let mut open = OpenList::new(budget)?;
        open.push(1, 0)?;
        let tree = Tree::new(space.start(), budget)?;
        let mut expander = Expander::new(space, budget);
        expander.wants_walks = false;
        Ok(Self { budget: budget.clone(), tree, open, expander, corridor: None, at_least: 0 })
    }

    /// Visits only states that are at most `width` edges from `path`, not counting walks.
    fn near(mut self, path: &Path, width: u8) -> Result<Self, Stop> {
        path.keys().try_for_each(|key| self.tree.insert(key, &self.budget).map(drop))?;
        let path_states = self.tree.len() as u32;
        let offsets = BudgetVec::new(&self.budget)?;
        self.corridor = Some(Corridor { path_states, width, offsets, has_cut: false });
        self.expander.wants_walks = true;
        Ok(self)
    }

    pub fn work(&self) -> u64 {
        self.expander.work
    }

    /// Opens the states to which `batch` gives a shorter way, unless one of it has a winning move.
    fn expand(&mut self, batch: &[u32]) -> Result<Option<u32>, Stop> {
        let Self { corridor, open, expander, tree, .. } = self;
        expander.expand(tree, batch, |tree, Arrival { edge, state, known, offered }| {
            let admit = |it: &mut Corridor| it.admit(offered.parent, state, edge.is_walk());
            if offered.depth < known.depth && corridor.as_mut().map_or(Ok(true), admit)? {
                tree.set(state, offered);
                open.push(u64::from(offered.depth) + u64::from(edge.bound), state)?;
            } else if offered.depth == known.depth && edge.note != 0 && !known.is_closed {
                // A state with a note is cheaper to expand.
                tree.set(state, offered);
            }
            Ok(())
        })
    }
}

impl Corridor {
    fn admit(&mut self, parent: u32, child: u32, is_walk: bool) -> Result<bool, Stop> {
        while self.offsets.len() <= parent.max(child) as usize {
            self.offsets.push(0)?;
        }
        let offset = self.offsets[parent as usize] + u8::from(!is_walk);
        let is_inside = child < self.path_states || offset <= self.width;
        if is_inside && child >= self.path_states {
            self.offsets[child as usize] = offset;
        }
        self.has_cut |= !is_inside;
        Ok(is_inside)
    }
}

/// Shortens the best solution, by A* in ever wider corridors round it.
pub struct Shortener<S: StateSpace> {
    space: Arc<S>,
    budget: Budget,
    search: Option<AStar<S>>,
    width: u8,
    /// The work of the narrower corridors.
    spent: u64,
}

impl<S: StateSpace> Shortener<S> {
    pub fn new(space: Arc<S>, budget: &Budget) -> Self {
        Self { space, budget: budget.clone(), search: None, width: 0, spent: 0 }
    }
}

impl<S: StateSpace> Search for Shortener<S> {
    type Move = S::Move;

    fn step(&mut self, effort: u64, best: Option<&Best>) -> Result<Status<S::Move>, Stop> {
        let Some(path) = best.and_then(|best| best.path.as_ref()) else {
            return Ok(Status::GaveUp);
        };
        while self.width < u8::MAX {
            let search = match &mut self.search {
                Some(search) => search,
                none => none
                    .insert(AStar::new(self.space.clone(), &self.budget)?.near(path, self.width)?),
            };
            match search.step(effort.saturating_sub(self.spent), best)? {
                Status::GaveUp => self.spent += search.work(),
                status => return Ok(status),
            }
            self.search = None;
            self.width = self.width.saturating_add(1 + self.width / 3);
        }
        Ok(Status::GaveUp)
    }

    fn state_count(&self) -> usize {
        self.search.as_ref().map_or(0, AStar::state_count)
    }
}
