//! Memory that counts against a budget.
//!
//! Whatever grows with a level or a search is leased before it is allocated, so that running out is
//! an outcome and not a crash. Large blocks are mapped straight from the system: they go back the
//! moment they are dropped, and they can have huge pages, without which a big table spends much of
//! its time on address translation.

use std::mem::needs_drop;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use memmap2::MmapMut;

use super::{Budget, Stop};

const SMALLEST_MAPPING: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

#[derive(Debug)]
pub(super) struct Pool {
    limit: usize,
    used: AtomicUsize,
}

impl Pool {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: AtomicUsize::new(0) }
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }
}

impl Default for Pool {
    fn default() -> Self {
        Self::new(usize::MAX)
    }
}

/// A claim on some of a budget's memory, given back on drop.
#[derive(Debug)]
pub(crate) struct Reservation {
    pool: Arc<Pool>,
    bytes: usize,
}

impl Reservation {
    pub(super) fn new(pool: &Arc<Pool>, bytes: usize) -> Result<Self, Stop> {
        let take = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= pool.limit);
        pool.used.fetch_update(Relaxed, Relaxed, take).map_err(|_| Stop::Memory)?;
        Ok(Self { pool: pool.clone(), bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// A leased slice that starts as all zeros.
pub(crate) struct BudgetSlice<T> {
    items: NonNull<[T]>,
    /// Owns the items of a large block. Those of a small one are a leaked `Box`.
    mapping: Option<MmapMut>,
    reservation: Reservation,
}

// SAFETY: a block owns its items alone, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for BudgetSlice<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for BudgetSlice<T> {}

impl<T: Zeroable> BudgetSlice<T> {
    pub fn new(len: usize, budget: &Budget) -> Result<Self, Stop> {
        Self::from_pool(len, &budget.reserve(0)?.pool)
    }

    fn from_pool(len: usize, pool: &Arc<Pool>) -> Result<Self, Stop> {
        const { assert!(!needs_drop::<T>() && align_of::<T>() <= 4096) };
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes < usize::MAX / 2);
        let bytes = bytes.ok_or(Stop::Memory)?;
        let reservation = Reservation::new(pool, bytes)?;
        if bytes < SMALLEST_MAPPING {
            let items = NonNull::from(Box::leak(bytemuck::zeroed_slice_box(len)));
            return Ok(Self { items, mapping: None, reservation });
        }
        // The system aligns a mapping for huge pages only if its length is a multiple of them.
        let mapped = if bytes < HUGE_PAGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) };
        let mut mapping = MmapMut::map_anon(mapped).map_err(|_| Stop::Memory)?;
        // Only a hint: small pages serve as well where it is refused.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise_range(memmap2::Advice::HugePage, 0, bytes / HUGE_PAGE * HUGE_PAGE);
        let items = NonNull::slice_from_raw_parts(NonNull::from(&mut mapping[..]).cast(), len);
        Ok(Self { items, mapping: Some(mapping), reservation })
    }
}

impl<T> Deref for BudgetSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are aligned, valid as zeros, and live as long as the block.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for BudgetSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and nothing else reaches the items.
        unsafe { self.items.as_mut() }
    }
}

impl<T> Drop for BudgetSlice<T> {
    fn drop(&mut self) {
        if self.mapping.is_none() {
            // SAFETY: without a mapping, the items came from `Box::leak`.
            drop(unsafe { Box::from_raw(self.items.as_ptr()) });
        }
    }
}

/// A leased `Vec`: growing it can fail.
pub(crate) struct BudgetVec<T> {
    block: BudgetSlice<T>,
    len: usize,
}

impl<T: Zeroable + Copy> BudgetVec<T> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Self::with_capacity(0, budget)
    }

    pub fn with_capacity(capacity: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { block: BudgetSlice::new(capacity, budget)?, len: 0 })
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.spare(1)?[0] = item;
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.block[self.len])
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The room past the end, for at least `count` items. [`BudgetVec::keep`] takes them in.
    #[inline(always)]
    pub fn spare(&mut self, count: usize) -> Result<&mut [T], Stop> {
        if self.block.len() - self.len < count {
            self.grow(count)?;
        }
        Ok(&mut self.block[self.len..])
    }

    #[inline(always)]
    pub fn keep(&mut self, count: usize) {
        self.len += count;
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<(), Stop> {
        let capacity = (self.len + count).max(2 * self.block.len()).max(32);
        let mut larger = BudgetSlice::from_pool(capacity, &self.block.reservation.pool)?;
        larger[..self.len].copy_from_slice(self);
        self.block = larger;
        Ok(())
    }
}

impl<T> Deref for BudgetVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.block[..self.len]
    }
}

impl<T> DerefMut for BudgetVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.block[..self.len]
    }
}
