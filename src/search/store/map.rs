//! A state store with a value for each state.

use bytemuck::Zeroable;

use super::states::StateStore;
use crate::search::{Budget, BudgetVec, Stop};

/// Numbers keys of `WORDS` words in the order they come, and keeps a value for each.
pub(crate) struct StateMap<const WORDS: usize, V> {
    store: StateStore,
    pub values: BudgetVec<V>,
}

impl<const WORDS: usize, V: Zeroable + Copy> StateMap<WORDS, V> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { store: StateStore::new(WORDS, budget)?, values: BudgetVec::new(budget)? })
    }

    /// The index of `key`, which is added if it is new, with a value of all zeros.
    #[inline(always)]
    pub fn index(&mut self, key: &[u64; WORDS], budget: &Budget) -> Result<usize, Stop> {
        let (index, is_new) = self.store.insert(key, budget)?;
        if is_new {
            self.values.push(V::zeroed())?;
        }
        Ok(index)
    }

    /// Forgets every key, but keeps the memory.
    pub fn clear(&mut self) {
        self.store.clear();
        self.values.clear();
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> [u64; WORDS] {
        let mut key = [0; WORDS];
        self.store.read(index, &mut key);
        key
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64; WORDS]) {
        self.store.prefetch(key);
    }
}
