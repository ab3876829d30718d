//! Counting the memory in use against a limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stop;

#[derive(Debug)]
pub(super) struct MemoryPool {
    limit: usize,
    used: AtomicUsize,
}

impl MemoryPool {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: AtomicUsize::new(0) }
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }
}

impl Default for MemoryPool {
    fn default() -> Self {
        Self::new(usize::MAX)
    }
}

/// Some of a budget's memory, set aside until this is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    pub(super) pool: Arc<MemoryPool>,
    bytes: usize,
}

impl Reservation {
    pub(super) fn new(pool: &Arc<MemoryPool>, bytes: usize) -> Result<Self, Stop> {
        let take = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= pool.limit);
        pool.used.fetch_update(Relaxed, Relaxed, take).map_err(|_| Stop::Memory)?;
        Ok(Self { pool: pool.clone(), bytes })
    }

    /// Sets `bytes` more aside.
    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        let mut more = Self::new(&self.pool, bytes)?;
        self.bytes += std::mem::take(&mut more.bytes);
        Ok(())
    }

    /// Sets more aside, if that is needed to make `bytes` in all.
    pub(crate) fn grow_to(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.bytes { self.grow(bytes - self.bytes) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}
