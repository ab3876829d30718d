//! The general search's compact set, as a map for the engines of single puzzles.

use bytemuck::Zeroable;

use super::states::{States, hash};
use super::{Budget, List, Stop};

/// Numbers keys of `WORDS` words in the order they come, and keeps a value for each.
pub(crate) struct Map<const WORDS: usize, V> {
    keys: States,
    pub values: List<V>,
}

impl<const WORDS: usize, V: Zeroable + Copy> Map<WORDS, V> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let mut keys = States::new(WORDS, budget)?;
        keys.reserve(1, budget)?;
        Ok(Self { keys, values: List::new(budget)? })
    }

    /// The number of `key`. The value of a new key is all zeros.
    #[inline(always)]
    pub fn index(&mut self, key: &[u64; WORDS], budget: &Budget) -> Result<usize, Stop> {
        let (index, is_new) = self.keys.insert(key, hash(key.iter().copied()));
        if is_new {
            self.values.push(V::zeroed())?;
            self.keys.reserve(1, budget)?;
        }
        Ok(index)
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> [u64; WORDS] {
        let mut key = [0; WORDS];
        self.keys.arena.read(index, &mut key);
        key
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64; WORDS]) {
        self.keys.prefetch(hash(key.iter().copied()));
    }
}
