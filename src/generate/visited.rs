//! When, and in how many ways, each of many things was first reached.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::search::{Budget, BudgetVec, Reservation, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub length: u32,
    /// How many move strings of that length arrive, or `u32::MAX` for more.
    pub ways: u32,
}

impl Arrival {
    pub const NEVER: Self = Self { length: u32::MAX, ways: 0 };

    /// Takes in `more`, which is no shorter than any before it, if it is as short as the first.
    #[inline(always)]
    pub fn add(&mut self, more: Self) {
        if more.length <= self.length {
            *self = Self { length: more.length, ways: self.ways.saturating_add(more.ways) };
        }
    }
}

/// Keys of one width with their arrivals, in the order found. Its memory is kept when it is cleared.
pub struct VisitedStates {
    width: usize,
    keys: BudgetVec<u64>,
    arrivals: Vec<Arrival>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
    budget: Budget,
    /// Covers `arrivals` and `table`.
    reservation: Option<Reservation>,
}

impl VisitedStates {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let (arrivals, table, hasher, reservation) = Default::default();
        let (keys, budget) = (BudgetVec::new(budget)?, budget.clone());
        Ok(Self { width: 0, keys, arrivals, table, hasher, budget, reservation })
    }

    pub fn clear(&mut self, width: usize) {
        self.width = width;
        self.keys.clear();
        self.arrivals.clear();
        self.table.clear();
    }

    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    #[inline(always)]
    pub fn get(&self, nth: usize) -> (&[u64], Arrival) {
        (&self.keys[nth * self.width..][..self.width], self.arrivals[nth])
    }

    #[inline(always)]
    pub fn add(&mut self, key: &[u64], arrival: Arrival) -> Result<(), Stop> {
        if self.arrivals.len() == self.arrivals.capacity() {
            self.grow()?;
        }
        let stored = |nth: &u32| &self.keys[*nth as usize * key.len()..][..key.len()];
        let hash = |key: &[u64]| self.hasher.hash_one(key);
        let is_same = |nth: &u32| stored(nth).iter().eq(key);
        match self.table.entry(hash(key), is_same, |nth| hash(stored(nth))) {
            Entry::Occupied(known) => self.arrivals[*known.get() as usize].add(arrival),
            Entry::Vacant(place) => {
                self.keys.spare(key.len())?[..key.len()].copy_from_slice(key);
                self.keys.keep(key.len());
                place.insert(self.arrivals.len() as u32);
                self.arrivals.push(arrival);
            }
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        const BYTES_A_KEY: usize = size_of::<Arrival>() + 2 * (size_of::<u32>() + 1);
        let more = self.len().max(256);
        self.reservation = Some(self.budget.reserve((self.len() + more) * BYTES_A_KEY)?);
        self.arrivals.reserve_exact(more);
        Ok(())
    }
}
