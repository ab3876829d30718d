//! An exact solver for turn-based grid puzzles.

pub mod search;

mod level;

mod puzzles;
