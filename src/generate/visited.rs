//! The states that a search has visited, with the length and number of the shortest paths to each.

use crate::search::{Budget, BudgetVec, StateStore, Stop};

/// The shortest paths to a state or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Arrival {
    pub length: u32,
    /// How many move strings of that length arrive, or `u32::MAX` for more.
    pub ways: u32,
}

impl Arrival {
    pub const NEVER: Self = Self { length: u32::MAX, ways: 0 };

    /// Counts `more` if it is a shortest path too. Paths must be added in order of length.
    #[inline(always)]
    pub fn add(&mut self, more: Self) {
        if more.length <= self.length {
            *self = Self { length: more.length, ways: self.ways.saturating_add(more.ways) };
        }
    }
}

/// States with their arrivals, in the order found. Clearing it keeps its memory.
pub struct VisitedStates {
    store: StateStore,
    arrivals: BudgetVec<Arrival>,
    budget: Budget,
}

impl VisitedStates {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            store: StateStore::new(1, budget)?,
            arrivals: BudgetVec::new(budget)?,
            budget: budget.clone(),
        })
    }

    /// Starts again, with keys of `words` words.
    pub fn clear(&mut self, words: usize) -> Result<(), Stop> {
        if words != self.store.words() {
            self.store = StateStore::new(words, &self.budget)?;
        }
        self.store.clear();
        self.arrivals.clear();
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    /// Copies the `nth` state into `key`, and gives its arrival.
    #[inline(always)]
    pub fn read(&self, nth: usize, key: &mut [u64]) -> Arrival {
        self.store.read(nth, key);
        self.arrivals[nth]
    }

    #[inline(always)]
    pub fn add(&mut self, key: &[u64], arrival: Arrival) -> Result<(), Stop> {
        match self.store.insert(key, &self.budget)? {
            (_, true) => self.arrivals.push(arrival)?,
            (nth, false) => self.arrivals[nth].add(arrival),
        }
        Ok(())
    }
}
