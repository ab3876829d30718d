//! Everything that differs between systems: the clock, threads, large allocations and prefetching.
//!
//! The rest of the library reaches these only through this module, which is what lets it run on
//! wasm32. There, `std`'s clock panics, there is one thread, and memory can't be mapped.

mod allocation;
mod prefetch;
mod threads;

pub use allocation::ZeroedSlice;
pub use prefetch::prefetch;
#[cfg(feature = "cli")]
pub use threads::start_helper_threads;
pub use threads::{MAX_THREADS, chunks, core_count, for_each_parallel};
/// `std::time::Instant`, or on wasm32 the host's `performance.now()`.
pub use web_time::Instant;
