//! Breadth-first search, one layer at a time.
//!
//! The store numbers states in the order they are found, so it is the queue too: a layer is a range
//! of indices. `search` has the main loop, `batch` expands a few states, `parallel` shares a wide
//! layer among threads, and `parents` remembers the way back.

mod batch;
mod parallel;
mod parents;
mod results;
mod search;

pub(super) use batch::{Batch, Successor};
pub(crate) use results::BatchResults;
pub(crate) use search::BreadthFirst;
