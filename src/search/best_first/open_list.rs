//! A priority queue of states: a bucket for each priority, lowest first.

use std::collections::{BTreeMap, VecDeque};

use crate::search::{Budget, Reservation, Stop};

/// About what an empty bucket costs.
const BUCKET_BYTES: usize = 64;

pub struct OpenList {
    buckets: BTreeMap<u64, VecDeque<u32>>,
    /// The bytes that the buckets take now. `memory` covers the most that they ever took.
    bytes: usize,
    memory: Reservation,
}

impl OpenList {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { buckets: BTreeMap::new(), bytes: 0, memory: budget.reserve(0)? })
    }

    #[inline]
    pub fn push(&mut self, priority: u64, state: u32) -> Result<(), Stop> {
        let bucket = self.buckets.entry(priority).or_default();
        if bucket.len() == bucket.capacity() {
            // Doubling would leave too much of the memory unused.
            let more = bucket.len() / 4 + 4;
            self.bytes += 4 * more + if bucket.is_empty() { BUCKET_BYTES } else { 0 };
            self.memory.grow_to(self.bytes)?;
            bucket.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        bucket.push_back(state);
        Ok(())
    }

    pub fn lowest(&self) -> Option<u64> {
        self.buckets.keys().next().copied()
    }

    /// The oldest state of the lowest priority.
    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        self.take_lowest(VecDeque::pop_front)?
    }

    /// Moves up to `count` of the newest states of the lowest priority to `states`.
    pub fn pop_newest(&mut self, count: usize, states: &mut Vec<u32>) {
        self.take_lowest(|bucket| {
            states.extend(bucket.drain(bucket.len().saturating_sub(count)..))
        });
    }

    #[inline]
    fn take_lowest<T>(&mut self, take: impl FnOnce(&mut VecDeque<u32>) -> T) -> Option<T> {
        let mut bucket = self.buckets.first_entry()?;
        let taken = take(bucket.get_mut());
        if bucket.get().is_empty() {
            self.bytes -= 4 * bucket.remove().capacity() + BUCKET_BYTES;
        }
        Some(taken)
    }
}
