//! The successors of a few states, gathered before any is looked up so that the table's cache
//! misses overlap.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::platform::chunks;
use crate::search::store::{StoreView, hash};
use crate::search::{Budget, BudgetSlice, Rules, Step, Stop};

const MAX_PARENTS: usize = 32;
/// Wide keys mean slow moves. Fewer parents then keep the time between polls short.
const MAX_WORDS: usize = 1 << 11;
/// Few enough to stay in the L1 cache.
const RECENT_KEYS: usize = 1 << 11;

/// One thread's workspace.
#[repr(align(128))] // so that the batches of two threads never share a cache line
pub struct Batch<R: Rules> {
    /// The most parents that one call of [`Batch::expand`] takes.
    pub size: usize,
    scratch: R::State,
    parent_key: BudgetSlice<u64>,
    keys: BudgetSlice<u64>,
    /// The hash and the parent of each key.
    origins: BudgetSlice<(u64, usize)>,
    len: usize,
    /// A small direct-mapped cache of the latest successors, if duplicates are to be dropped.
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
        let size = (MAX_WORDS / (words * moves).max(1)).clamp(1, MAX_PARENTS);
        Ok(Self {
            size,
            scratch: rules.start_within(budget).0,
            parent_key: BudgetSlice::new(words, budget)?,
            keys: BudgetSlice::new(size * moves * words, budget)?,
            origins: BudgetSlice::new(size * moves, budget)?,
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
        let (parent_key, keys) = (&mut self.parent_key[..words], &mut *self.keys);
        let (origins, mut len) = (&mut *self.origins, 0);
        let mut recent = self.recent.as_deref_mut();
        self.wins.clear();
        for parent in parents {
            states.keys.read(parent, parent_key);
            rules.expand(
                parent_key,
                &mut self.scratch,
                #[inline(always)]
                |step, state| match step {
                    Step::On => {
                        let key = &mut keys[len * words..][..words];
                        rules.pack(state, key);
                        let hash = hash(key.iter().copied());
                        let is_new = recent.as_mut().is_none_or(|recent| {
                            let last = &mut recent[hash as usize >> 20 & (RECENT_KEYS - 1)];
                            // A key of zero looks like an empty entry, so it always counts as new.
                            (std::mem::replace(last, key[0]) != key[0]) | (key[0] == 0)
                        });
                        states.table.prefetch(select_unpredictable(is_new, hash, 0));
                        origins[len] = (hash, parent);
                        len += usize::from(is_new);
                    }
                    Step::Won => self.wins.push((parent, len)),
                    Step::Lost(_) | Step::Illegal(_) => {}
                },
            );
        }
        self.len = len;
    }

    /// The successors in which play goes on, by parent and then by move.
    #[inline(always)]
    pub fn successors(&self, rules: &R) -> impl Iterator<Item = Successor<'_>> {
        let (words, keys) = (rules.key_words(), &*self.keys);
        let origins = self.origins[..self.len].iter().enumerate();
        origins.map(move |(nth, &(hash, parent))| Successor {
            key: &keys[nth * words..][..words],
            hash,
            parent,
        })
    }

    /// `parents` cut into ranges that are small enough for one batch.
    pub fn chunks(&self, parents: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<R> {
        chunks(parents, self.size)
    }
}
