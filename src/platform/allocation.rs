//! Allocations that can fail without ending the program.
//!
//! Large ones are mapped straight from the operating system, where there is one. They are returned
//! the moment they are dropped, and they can have huge pages, without which a big hash table spends
//! much of its time on address translation.

use std::mem::needs_drop;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

const CAN_MAP: bool = cfg!(any(unix, windows));
const MIN_MAPPING: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

/// An owned slice that starts as all zeros.
pub struct ZeroedSlice<T> {
    items: NonNull<[T]>,
    /// Owns the items of a mapped slice. Those of any other are a leaked `Box`.
    mapping: Option<MmapMut>,
}

// SAFETY: it is the only owner of its items, as a `Box<[T]>` is.
unsafe impl<T: Send> Send for ZeroedSlice<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for ZeroedSlice<T> {}

impl<T: Zeroable> ZeroedSlice<T> {
    /// `None` if the system has no memory for it.
    pub fn new(len: usize) -> Option<Self> {
        const { assert!(!needs_drop::<T>() && align_of::<T>() <= 4096) };
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes < usize::MAX / 2)?;
        if bytes < MIN_MAPPING || !CAN_MAP {
            let items = NonNull::from(Box::leak(bytemuck::try_zeroed_slice_box(len).ok()?));
            return Some(Self { items, mapping: None });
        }
        // The system aligns a mapping for huge pages only if its length is a multiple of them.
        let mapped = if bytes < HUGE_PAGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) };
        let mut mapping = MmapMut::map_anon(mapped).ok()?;
        // This is only a hint. If it is refused, ordinary pages work too.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise_range(memmap2::Advice::HugePage, 0, bytes / HUGE_PAGE * HUGE_PAGE);
        let items = NonNull::slice_from_raw_parts(NonNull::from(&mut mapping[..]).cast(), len);
        Some(Self { items, mapping: Some(mapping) })
    }
}

impl<T> Deref for ZeroedSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are aligned, valid as zeros, and live as long as `self`.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for ZeroedSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and nothing else refers to the items.
        unsafe { self.items.as_mut() }
    }
}

impl<T> Drop for ZeroedSlice<T> {
    fn drop(&mut self) {
        if self.mapping.is_none() {
            // SAFETY: without a mapping, the items came from `Box::leak`.
            drop(unsafe { Box::from_raw(self.items.as_ptr()) });
        }
    }
}
