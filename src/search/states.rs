//! The set of states found so far: an arena of keys, and a table of 32-bit indices into it.
//!
//! The table grows by half when it is three quarters full, so a state costs its key and 5 to 8
//! bytes. An entry's spare high bits hold more of the hash, which saves most trips to the arena.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::arena::Arena;
use super::{Block, Budget, Stop, prefetch, share};

/// A table smaller than this grows fourfold: there, time matters more than memory.
const SMALL_TABLE: usize = 1 << 18;
const REHASH_TASK: usize = 1 << 14;
const REHASH_BATCH: usize = 64;

pub(super) struct States {
    pub arena: Arena,
    /// Open addressing. An entry is 0, or a tag above an index plus one.
    table: Block<AtomicU32>,
    index_mask: u32,
    words: usize,
    len: usize,
    /// How many states fit before something has to grow.
    room: usize,
}

/// Where a search of the table ended.
enum Probe {
    Found { slot: usize, entry: u32 },
    Vacant { slot: usize },
}

/// A place in the table that a new state holds under a provisional index.
pub(super) struct Claim {
    pub slot: usize,
    /// The provisional index under which a later move had claimed the same state.
    pub ousted: Option<usize>,
}

#[inline(always)]
pub(super) fn hash(key: impl IntoIterator<Item = u64>) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let fold = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        (product >> 64) as u64 ^ product as u64
    };
    key.into_iter().fold(ODD, fold).wrapping_mul(ODD)
}

impl States {
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Stop> {
        let table = Block::new(0, budget)?;
        Ok(Self { arena: Arena::new(words), table, index_mask: 0, words, len: 0, room: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `more` states. After a failure, only the arena can still be read.
    #[inline]
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<(), Stop> {
        if self.len + more > self.room { self.grow(self.len + more, budget) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.table[self.home(hash)]);
    }

    #[inline(always)]
    pub fn index_of(&self, key: &[u64], hash: u64) -> Option<usize> {
        match self.probe(self.home(hash), hash, |index| self.arena.holds(index, key)) {
            Probe::Found { entry, .. } => Some(self.index(entry)),
            Probe::Vacant { .. } => None,
        }
    }

    /// Adds a state for which room was reserved. Gives its index, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u64], hash: u64) -> (usize, bool) {
        match self.probe(self.home(hash), hash, |index| self.arena.holds(index, key)) {
            Probe::Found { entry, .. } => (self.index(entry), false),
            Probe::Vacant { slot } => {
                self.table[slot].store(self.entry(hash, self.len), Relaxed);
                self.arena.write(self.len, key);
                self.len += 1;
                (self.len - 1, true)
            }
        }
    }

    /// Claims a state for the key at `staged[provisional]`, unless it is known already or claimed
    /// under a lower index. Any number of threads may claim at once.
    #[inline(always)]
    pub fn claim(
        &self,
        key: &[u64],
        hash: u64,
        staged: &Arena,
        provisional: usize,
    ) -> Option<Claim> {
        let ours = self.entry(hash, self.len + provisional);
        let holds = |index: usize| match index.checked_sub(self.len) {
            None => self.arena.holds(index, key),
            Some(index) => staged.holds(index, key),
        };
        let mut from = self.home(hash);
        loop {
            let (slot, theirs) = match self.probe(from, hash, holds) {
                Probe::Found { entry, .. } if entry < ours => return None,
                Probe::Found { slot, entry } => (slot, entry),
                Probe::Vacant { slot } => (slot, 0),
            };
            staged.write(provisional, key);
            if self.table[slot].compare_exchange(theirs, ours, Release, Relaxed).is_ok() {
                let ousted = (theirs != 0).then(|| self.index(theirs) - self.len);
                return Some(Claim { slot, ousted });
            }
            from = slot;
        }
    }

    /// Gives the state claimed at `slot` its lasting index.
    #[inline(always)]
    pub fn settle(&self, slot: usize, index: usize, key: &[u64]) {
        self.table[slot].store(self.entry(hash(key.iter().copied()), index), Relaxed);
        self.arena.write(index, key);
    }

    /// Counts in the states that were settled.
    pub fn settled(&mut self, count: usize) {
        self.len += count;
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.table.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn entry(&self, hash: u64, index: usize) -> u32 {
        hash as u32 & !self.index_mask | (index as u32 + 1)
    }

    #[inline(always)]
    fn index(&self, entry: u32) -> usize {
        (entry & self.index_mask) as usize - 1
    }

    #[inline(always)]
    fn probe(&self, mut slot: usize, hash: u64, holds: impl Fn(usize) -> bool) -> Probe {
        let (table, tag_mask) = (&*self.table, !self.index_mask);
        loop {
            let entry = table[slot].load(Acquire);
            if entry == 0 {
                return Probe::Vacant { slot };
            }
            if (entry ^ hash as u32) & tag_mask == 0 && holds(self.index(entry)) {
                return Probe::Found { slot, entry };
            }
            slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
        }
    }

    #[cold]
    fn grow(&mut self, count: usize, budget: &Budget) -> Result<(), Stop> {
        self.room = 0;
        self.arena.reserve(count, budget)?;
        if count > self.table.len() / 4 * 3 {
            let slots = if count < SMALL_TABLE / 4 { (6 * count).max(32) } else { 2 * count };
            let slots = u32::try_from(slots).map_err(|_| Stop::Memory)?;
            // The arena has every key, so the old table can go before the new one is made.
            self.table = Block::new(0, budget)?;
            self.table = Block::new(slots as usize, budget)?;
            self.index_mask = u32::MAX >> slots.leading_zeros();
            self.rehash(budget)?;
        }
        self.room = self.arena.capacity().min(self.table.len() / 4 * 3);
        Ok(())
    }

    fn rehash(&self, budget: &Budget) -> Result<(), Stop> {
        let threads = if self.len > 4 * REHASH_TASK { budget.free_threads() } else { 1 };
        let tasks = (0..self.len).step_by(REHASH_TASK).take_while(|_| budget.poll().is_ok());
        share(&mut vec![(); threads], tasks, |(), first| {
            let end = self.len.min(first + REHASH_TASK);
            for first in (first..end).step_by(REHASH_BATCH) {
                self.enter(first..end.min(first + REHASH_BATCH), threads > 1);
            }
        });
        budget.poll()
    }

    /// Enters a few states of the arena in a table that doesn't have them.
    fn enter(&self, indices: std::ops::Range<usize>, contended: bool) {
        let mut hashes = [0; REHASH_BATCH];
        for (index, hashed) in indices.clone().zip(&mut hashes) {
            *hashed = hash(self.arena.key(index, self.words).iter().map(|word| word.load(Relaxed)));
            self.prefetch(*hashed);
        }
        for (index, hash) in indices.zip(hashes) {
            let entry = self.entry(hash, index);
            while let Probe::Vacant { slot } = self.probe(self.home(hash), hash, |_| false) {
                if !contended {
                    self.table[slot].store(entry, Relaxed);
                    break;
                }
                if self.table[slot].compare_exchange(0, entry, Relaxed, Relaxed).is_ok() {
                    break;
                }
            }
        }
    }
}
