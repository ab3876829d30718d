//! The puzzles: a folder each, and one table that lists them.

mod chase;
mod colonizers;
mod fishy;
mod kind;
mod kitten;
mod maze;
mod puzzlescript;
mod sokoban;
mod table;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

pub use kind::PuzzleKind;
pub use table::{FORMATS, TABLE, contest_of, named};
