//! Where rules put the successors of a batch of positions.

use std::ops::Range;

use crate::search::store::ODD;

/// Few enough to stay in the L1 cache.
pub const RECENT_KEYS: usize = 1 << 11;

/// Takes the results of moves, by parent and then by move. Parents count from 0 in each batch.
pub struct BatchResults<'a> {
    pub(super) words: usize,
    /// The indices of the batch's positions.
    pub(super) batch: Range<usize>,
    pub(super) keys: &'a mut [u64],
    pub(super) parents: &'a mut [usize],
    pub(super) len: usize,
    pub(super) recent: Option<&'a mut [u64; RECENT_KEYS]>,
    pub(super) wins: &'a mut Vec<(usize, usize)>,
}

impl BatchResults<'_> {
    #[inline(always)]
    pub(crate) fn parent_count(&self) -> usize {
        self.batch.len()
    }

    /// Adds a position in which play goes on. `pack` writes its key.
    #[inline(always)]
    pub(crate) fn add(&mut self, parent: usize, pack: impl FnOnce(&mut [u64])) {
        let key = &mut self.keys[self.len * self.words..][..self.words];
        pack(key);
        let is_new = self.recent.as_mut().filter(|_| self.words == 1).is_none_or(|recent| {
            let last =
                &mut recent[(key[0].wrapping_mul(ODD) >> (64 - RECENT_KEYS.ilog2())) as usize];
            // A key of zero looks like an empty entry, so it always counts as new.
            (std::mem::replace(last, key[0]) != key[0]) | (key[0] == 0)
        });
        self.parents[self.len] = self.batch.start + parent;
        self.len += usize::from(is_new);
    }

    pub(crate) fn add_win(&mut self, parent: usize) {
        self.wins.push((self.batch.start + parent, self.len));
    }
}
