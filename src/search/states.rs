//! The set of states found so far: an arena of keys, and a table of indices into it.
//!
//! A large table grows by half when it is three quarters full, so a state costs its key and 5 to 8
//! bytes.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, fence};

use super::arena::{Arena, Keys};
use super::batch::runs;
use super::table::{Probe, Table, hash};
use super::{Budget, BudgetSlice, Stop, for_each_parallel};

const REHASH_TASK: usize = 1 << 14;
const REHASH_BATCH: usize = 32;

pub(super) struct States {
    arena: Arena,
    slots: BudgetSlice<AtomicU32>,
    words: usize,
    len: usize,
    /// How many states fit before something has to grow.
    room: usize,
}

/// Borrows the set for a run of look-ups and additions, which [`States::grew_to`] must follow.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub keys: Keys<'a>,
    pub table: Table<'a>,
    pub len: usize,
}

/// A place in the table that a new state holds under a provisional index.
pub(super) struct Claim {
    pub slot: usize,
    /// The provisional index under which a later move had claimed the same state.
    pub ousted: Option<usize>,
}

impl View<'_> {
    #[inline(always)]
    pub fn index_of(self, key: &[u64], hash: u64) -> Option<usize> {
        match self.table.probe(self.table.home(hash), hash, |index| self.keys.holds(index, key)) {
            Probe::Found { index, .. } => Some(index),
            Probe::Vacant { .. } => None,
        }
    }

    /// Adds a state for which room was reserved, unless it is there: then it gives its index.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u64], hash: u64) -> Option<usize> {
        match self.table.probe(self.table.home(hash), hash, |index| self.keys.holds(index, key)) {
            Probe::Found { index, .. } => Some(index),
            Probe::Vacant { slot } => {
                self.settle(slot, key, hash);
                None
            }
        }
    }

    /// Claims a state under the index `provisional` of `staged`, unless it is known already or
    /// claimed under a lower one. Any number of threads may claim at once.
    #[inline(always)]
    pub fn claim(self, key: &[u64], hash: u64, staged: Keys, provisional: usize) -> Option<Claim> {
        let holds = |index: usize| {
            // Pairs with the release in `replace`, before which a staged key was written.
            fence(Acquire);
            let (keys, index) =
                index.checked_sub(self.len).map_or((self.keys, index), |index| (staged, index));
            keys.holds(index, key)
        };
        let (ours, mut from) = (self.len + provisional, self.table.home(hash));
        loop {
            let (slot, theirs) = match self.table.probe(from, hash, holds) {
                Probe::Found { index, .. } if index < ours => return None,
                Probe::Found { slot, index } => (slot, Some(index)),
                Probe::Vacant { slot } => (slot, None),
            };
            staged.write(provisional, key);
            if self.table.replace(slot, hash, theirs, ours) {
                return Some(Claim { slot, ousted: theirs.map(|index| index - self.len) });
            }
            from = slot;
        }
    }

    /// Gives the state that belongs at `slot` the next index.
    #[inline(always)]
    pub fn settle(&mut self, slot: usize, key: &[u64], hash: u64) {
        self.table.set(slot, hash, self.len);
        self.keys.write(self.len, key);
        self.len += 1;
    }
}

impl States {
    /// A set with room for one state.
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Stop> {
        let slots = BudgetSlice::new(0, budget)?;
        let mut states = Self { arena: Arena::new(words), slots, words, len: 0, room: 0 };
        states.reserve(1, budget)?;
        Ok(states)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn keys(&self) -> Keys<'_> {
        self.arena.keys()
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { keys: self.keys(), table: Table::new(&self.slots), len: self.len }
    }

    /// Counts in the states that were added through views.
    #[inline(always)]
    pub fn grew_to(&mut self, len: usize) {
        self.len = len;
    }

    /// Makes room for `more` states. After a failure, only the keys can still be read.
    #[inline]
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<(), Stop> {
        if self.len + more > self.room { self.grow(self.len + more, budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, count: usize, budget: &Budget) -> Result<(), Stop> {
        self.room = 0;
        self.arena.reserve(count, budget)?;
        if count > self.slots.len() / 4 * 3 {
            // While the table is small, time matters more than memory.
            let slots = match count {
                0..0x8000 => (6 * count).max(256),
                0x8000..0x8_0000 => 3 * count,
                _ => 2 * count,
            };
            u32::try_from(slots).map_err(|_| Stop::Memory)?;
            // The arena has every key, so the old table can go before the new one is made.
            self.slots = BudgetSlice::new(0, budget)?;
            self.slots = BudgetSlice::new(slots, budget)?;
            self.rehash(budget)?;
        }
        self.room = self.arena.capacity().min(self.slots.len() / 4 * 3);
        Ok(())
    }

    fn rehash(&self, budget: &Budget) -> Result<(), Stop> {
        let threads = if self.len > 4 * REHASH_TASK { budget.available_threads() } else { 1 };
        let tasks = runs(0..self.len, REHASH_TASK).take_while(|_| budget.poll().is_ok());
        for_each_parallel(&mut vec![(); threads], tasks, |(), task| match self.words {
            1 => self.enter(task, 1, threads > 1),
            words => self.enter(task, words, threads > 1),
        });
        budget.poll()
    }

    /// Enters some states of the arena in a table that doesn't have them.
    #[inline(always)]
    fn enter(&self, indices: Range<usize>, words: usize, contended: bool) {
        let View { keys, table, .. } = self.view();
        // A ring: each slot is fetched a batch ahead of its use.
        let mut hashes = [0; REHASH_BATCH];
        for ahead in indices.start..indices.end + REHASH_BATCH {
            let hashed = &mut hashes[ahead % REHASH_BATCH];
            if let Some(index) =
                ahead.checked_sub(REHASH_BATCH).filter(|&index| index >= indices.start)
            {
                while let Probe::Vacant { slot } =
                    table.probe(table.home(*hashed), *hashed, |_| false)
                {
                    if !contended {
                        table.set(slot, *hashed, index);
                    }
                    if !contended || table.replace(slot, *hashed, None, index) {
                        break;
                    }
                }
            }
            if ahead < indices.end {
                *hashed = hash(keys.key(ahead, words).iter().map(|word| word.load(Relaxed)));
                table.prefetch(*hashed);
            }
        }
    }
}
