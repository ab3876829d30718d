//! An open-addressing table of 32-bit indices, with linear probing.
//!
//! An entry is 0, or an index plus one. Its spare high bits hold a *tag* from the hash, so that a
//! probe seldom has to compare a key that isn't the one it wants.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, Release};

use crate::platform::prefetch;

/// A view that is small enough for a hot loop to keep in registers.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    slots: &'a [AtomicU32],
    tag_mask: u32,
}

/// Where a probe ended.
pub enum Probe {
    Found { slot: usize, index: usize },
    Vacant { slot: usize },
}

#[inline(always)]
pub fn hash(key: impl IntoIterator<Item = u64>) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let fold = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        (product >> 64) as u64 ^ product as u64
    };
    key.into_iter().fold(ODD, fold).wrapping_mul(ODD)
}

impl<'a> Table<'a> {
    /// There must be fewer indices than slots, and fewer slots than 2³².
    #[inline(always)]
    pub fn new(slots: &'a [AtomicU32]) -> Self {
        Self { slots, tag_mask: !u32::MAX.unbounded_shr((slots.len() as u32).leading_zeros()) }
    }

    /// Where the probe for a hash begins.
    #[inline(always)]
    pub fn home(self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// Looks from `slot` on for an index that `is_wanted`.
    #[inline(always)]
    pub fn probe(self, mut slot: usize, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Probe {
        let tag = hash as u32 & self.tag_mask;
        loop {
            while let Some(entry) = self.slots.get(slot) {
                let entry = entry.load(Relaxed);
                if entry == 0 {
                    return Probe::Vacant { slot };
                }
                let index = (entry ^ tag).wrapping_sub(1) as usize;
                if index < self.slots.len() && is_wanted(index) {
                    return Probe::Found { slot, index };
                }
                slot += 1;
            }
            slot = 0;
        }
    }

    #[inline(always)]
    pub fn set(self, slot: usize, hash: u64, index: usize) {
        self.slots[slot].store(self.entry(hash, index), Relaxed);
    }

    /// Like [`Table::set`], unless another thread has changed the slot from holding `old`.
    #[inline(always)]
    pub fn replace(self, slot: usize, hash: u64, old: Option<usize>, index: usize) -> bool {
        let old = old.map_or(0, |old| self.entry(hash, old));
        self.slots[slot].compare_exchange(old, self.entry(hash, index), Release, Relaxed).is_ok()
    }

    #[inline(always)]
    fn entry(self, hash: u64, index: usize) -> u32 {
        hash as u32 & self.tag_mask | (index as u32 + 1)
    }
}
