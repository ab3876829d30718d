//! The general search's compact set, as a map for the engines of single puzzles.

use bytemuck::Zeroable;

use super::states::States;
use super::table::hash;
use super::{Budget, BudgetVec, Stop};

/// Numbers keys of `WORDS` words in the order they come, and keeps a value for each.
pub(crate) struct StateMap<const WORDS: usize, V> {
    set: States,
    pub values: BudgetVec<V>,
}

impl<const WORDS: usize, V: Zeroable + Copy> StateMap<WORDS, V> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { set: States::new(WORDS, budget)?, values: BudgetVec::new(budget)? })
    }

    /// The number of `key`. The value of a new key is all zeros.
    #[inline(always)]
    pub fn index(&mut self, key: &[u64; WORDS], budget: &Budget) -> Result<usize, Stop> {
        if let Some(index) = self.set.view().insert(key, hash(key.iter().copied())) {
            return Ok(index);
        }
        self.values.push(V::zeroed())?;
        self.set.grew_to(self.values.len());
        self.set.reserve(1, budget)?;
        Ok(self.values.len() - 1)
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> [u64; WORDS] {
        let mut key = [0; WORDS];
        self.set.keys().read(index, &mut key);
        key
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64; WORDS]) {
        self.set.view().table.prefetch(hash(key.iter().copied()));
    }
}
