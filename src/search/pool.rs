//! Counting the memory in use against a limit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use super::Stop;
use crate::platform;

/// A pool without a limit of its own may always hold this much. So small work never pays for
/// measuring the machine, and never fails because a search on another thread has filled it.
const ALLOWANCE: usize = 16 << 20;

/// What all such pools hold beyond their allowances comes from here, since they share one machine.
static MACHINE: LazyLock<MemoryPool> = LazyLock::new(|| MemoryPool::new(platform::spare_memory()));

#[derive(Debug, Default)]
pub(super) struct MemoryPool {
    limit: Option<usize>,
    used: AtomicUsize,
}

impl MemoryPool {
    pub fn new(limit: usize) -> Self {
        Self { limit: Some(limit), used: AtomicUsize::new(0) }
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Gives how many of the bytes came from the machine's pool.
    fn take(&self, bytes: usize) -> Result<usize, Stop> {
        let limit = self.limit.unwrap_or(usize::MAX);
        let add = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= limit);
        let before = self.used.fetch_update(Relaxed, Relaxed, add).map_err(|_| Stop::Memory)?;
        let borrowed = match self.limit {
            Some(_) => 0,
            None => bytes.saturating_sub(ALLOWANCE.saturating_sub(before)),
        };
        if borrowed > 0 {
            MACHINE.take(borrowed).inspect_err(|_| self.give_back(bytes, 0))?;
        }
        Ok(borrowed)
    }

    fn give_back(&self, bytes: usize, borrowed: usize) {
        self.used.fetch_sub(bytes, Relaxed);
        if borrowed > 0 {
            MACHINE.give_back(borrowed, 0);
        }
    }
}

/// Some of a budget's memory, set aside until this is dropped.
#[derive(Debug)]
pub struct Reservation {
    pub(super) pool: Arc<MemoryPool>,
    bytes: usize,
    /// How many of them came from the machine's pool.
    borrowed: usize,
}

impl Reservation {
    pub(super) fn new(pool: &Arc<MemoryPool>, bytes: usize) -> Result<Self, Stop> {
        let borrowed = pool.take(bytes)?;
        Ok(Self { pool: pool.clone(), bytes, borrowed })
    }

    /// Sets `bytes` more aside.
    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.borrowed += self.pool.take(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Sets more aside, if that is needed to make `bytes` in all.
    pub(crate) fn grow_to(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.bytes { self.grow(bytes - self.bytes) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.give_back(self.bytes, self.borrowed);
    }
}
