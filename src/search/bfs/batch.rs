//! The successors of a few states, gathered before any is looked up so that the table's cache
//! misses overlap.

use std::ops::Range;

use super::parents::ParentIndex;
use super::results::{BatchResults, RECENT_KEYS};
use crate::platform::chunks;
use crate::search::store::{StateStore, StoreView, hash};
use crate::search::{Budget, BudgetSlice, Rules, Stop, scratch};

const MAX_PARENTS: usize = 32;
/// Wide keys mean slow moves. Fewer parents then keep the time between polls short.
const MAX_WORDS: usize = 1 << 11;

/// One thread's workspace.
#[repr(align(128))] // so that the batches of two threads never share a cache line
pub struct Batch<R: Rules> {
    /// The most parents that one call of [`Batch::expand`] takes.
    pub size: usize,
    scratch: R::State,
    parent_keys: BudgetSlice<u64>,
    keys: BudgetSlice<u64>,
    /// For each key, its hash, its parent, and whether it was new when it was stored.
    hashes: BudgetSlice<u64>,
    parents: BudgetSlice<usize>,
    is_new: BudgetSlice<bool>,
    len: usize,
    /// A small direct-mapped cache of the latest results, if duplicates are to be dropped.
    recent: Option<Box<[u64; RECENT_KEYS]>>,
    /// The parent of each winning move, and how many successors came before that move.
    pub wins: Vec<(usize, usize)>,
}

pub struct Successor<'a> {
    pub key: &'a [u64],
    pub hash: u64,
    pub parent: usize,
}

impl<R: Rules> Batch<R> {
    pub fn new(rules: &R, budget: &Budget) -> Result<Self, Stop> {
        let (words, moves) = (rules.key_words(), rules.moves().len());
        let usual = (MAX_WORDS / (words * moves).max(1)).clamp(1, MAX_PARENTS);
        let size = rules.batch_size().unwrap_or(usual);
        Ok(Self {
            size,
            scratch: scratch(rules, budget),
            parent_keys: BudgetSlice::new(size * words, budget)?,
            keys: BudgetSlice::new(size * moves * words, budget)?,
            hashes: BudgetSlice::new(size * moves, budget)?,
            parents: BudgetSlice::new(size * moves, budget)?,
            is_new: BudgetSlice::new(size * moves, budget)?,
            len: 0,
            recent: None,
            wins: Vec::new(),
        })
    }

    /// A batch that may leave out a successor that it gave recently. Many duplicates come soon
    /// after each other, from the same moves in another order, and this saves their costly
    /// look-ups.
    pub fn deduplicating(rules: &R, budget: &Budget) -> Result<Self, Stop> {
        let recent = (rules.key_words() == 1).then(bytemuck::zeroed_box);
        Ok(Self { recent, ..Self::new(rules, budget)? })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(never)]
    pub fn expand(&mut self, rules: &R, states: StoreView, parents: Range<usize>) {
        let words = rules.key_words();
        for (nth, parent) in parents.clone().enumerate() {
            states.keys.read(parent, &mut self.parent_keys[nth * words..][..words]);
        }
        let parent_keys = &self.parent_keys[..parents.len() * words];
        self.wins.clear();
        let mut results = BatchResults {
            words,
            batch: parents,
            keys: &mut self.keys,
            parents: &mut self.parents,
            len: 0,
            recent: self.recent.as_deref_mut(),
            wins: &mut self.wins,
        };
        rules.expand_batch(parent_keys, &mut self.scratch, &mut results);
        self.len = results.len;
        for (nth, hashed) in self.hashes[..self.len].iter_mut().enumerate() {
            *hashed = hash(self.keys[nth * words..][..words].iter().copied());
            states.table.prefetch_window(*hashed);
        }
    }

    /// The successors in which play goes on, by parent and then by move.
    #[inline(always)]
    pub fn successors(&self, rules: &R) -> impl Iterator<Item = Successor<'_>> {
        let (words, keys) = (rules.key_words(), &*self.keys);
        let origins = self.hashes[..self.len].iter().zip(&*self.parents).enumerate();
        origins.map(move |(nth, (&hash, &parent))| Successor {
            key: &keys[nth * words..][..words],
            hash,
            parent,
        })
    }

    /// Adds the first `count` successors to `store`, and the parents of the new ones to `index`.
    pub(super) fn store(
        &mut self,
        count: usize,
        store: &mut StateStore,
        index: &mut ParentIndex,
        budget: &Budget,
    ) -> Result<(), Stop> {
        store.insert_all(&self.keys, &self.hashes[..count], &mut self.is_new, budget)?;
        index.extend_where(&self.parents[..count], &self.is_new)
    }

    /// `parents` cut into ranges that are small enough for one batch.
    pub fn chunks(&self, parents: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<R> {
        chunks(parents, self.size)
    }
}
