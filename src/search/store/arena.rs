//! An array of keys that grows without moving them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::search::{Budget, BudgetSlice, Stop};

const SEGMENT_BYTES: usize = 16 << 20;
const MAX_KEYS_PER_SEGMENT: usize = 1 << 18;

/// Keys lie in equal segments, so growth never copies more than the first of them.
///
/// Words are atomic only so that threads can write different keys at once; relaxed access costs
/// nothing.
pub struct Arena {
    segments: Vec<BudgetSlice<AtomicU64>>,
    words: usize,
    /// A full segment holds `1 << shift` keys.
    shift: u32,
    capacity: usize,
}

impl Arena {
    pub fn new(words: usize) -> Self {
        let keys = (SEGMENT_BYTES / (8 * words.max(1))).clamp(1, MAX_KEYS_PER_SEGMENT);
        Self { segments: Vec::new(), words, shift: keys.ilog2(), capacity: 0 }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Makes room for `count` keys in all.
    #[inline]
    pub fn reserve(&mut self, count: usize, budget: &Budget) -> Result<(), Stop> {
        if count > self.capacity { self.grow(count, budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, count: usize, budget: &Budget) -> Result<(), Stop> {
        let full = 1 << self.shift;
        if self.capacity < count.min(full) {
            let keys = (4 * count).next_power_of_two().min(full);
            let first = BudgetSlice::<AtomicU64>::new(keys * self.words, budget)?;
            for (new, old) in first.iter().zip(self.segments.iter().flat_map(|old| old.iter())) {
                new.store(old.load(Relaxed), Relaxed);
            }
            (self.segments, self.capacity) = (vec![first], keys);
        }
        while self.capacity < count {
            self.segments.push(BudgetSlice::new(full * self.words, budget)?);
            self.capacity += full;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn keys(&self) -> Keys<'_> {
        Keys { segments: &self.segments, shift: self.shift }
    }
}

/// A view that is small enough for a hot loop to keep in registers. Callers pass the key's length
/// so that, where it is a constant, the loops over it vanish.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    segments: &'a [BudgetSlice<AtomicU64>],
    shift: u32,
}

impl Keys<'_> {
    #[inline(always)]
    pub fn key(&self, index: usize, words: usize) -> &[AtomicU64] {
        let within = index & ((1 << self.shift) - 1);
        &self.segments[index >> self.shift][within * words..][..words]
    }

    #[inline(always)]
    pub fn matches(&self, index: usize, key: &[u64]) -> bool {
        let differences = self.key(index, key.len()).iter().zip(key);
        differences.fold(0, |any, (held, word)| any | held.load(Relaxed) ^ word) == 0
    }

    #[inline(always)]
    pub fn read(&self, index: usize, key: &mut [u64]) {
        for (held, word) in self.key(index, key.len()).iter().zip(key) {
            *word = held.load(Relaxed);
        }
    }

    #[inline(always)]
    pub fn write(&self, index: usize, key: &[u64]) {
        for (held, &word) in self.key(index, key.len()).iter().zip(key) {
            held.store(word, Relaxed);
        }
    }
}
