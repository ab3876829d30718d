//! The fast engine of `solve`: searches over fewer positions.
//!
//! It first checks whether the level's bounds rule out every way to win. If not, `merge` treats
//! positions that differ only in decoration as one, and `prune` skips those that are lost. A small
//! level is then searched breadth-first. On a larger one, `walk` finds the moves that only carry
//! the player about, `prune` gives a lower bound, and `space` offers both to the best-first
//! searches, with an `estimate` for those that need one.

mod breadth_first;
mod cells;
mod estimate;
mod merge;
mod prune;
mod reduced;
mod solve;
mod space;
mod walk;

pub use estimate::meeting_condition;
pub use reduced::ReducedLevel;
pub use solve::FastSearch;
#[cfg(test)]
pub use walk::WalkMap;
