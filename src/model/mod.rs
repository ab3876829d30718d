//! What every puzzle shares: moves, boards, scenes and verdicts.
//!
//! A puzzle implements [`Puzzle`]. The layers after this one use it through [`AnyPuzzle`] and
//! [`Position`], so they never need to know which puzzle they have.

pub mod draft;
pub mod scene;

mod any_puzzle;
pub(crate) mod anytime;
mod brush;
mod check;
mod closest;
mod grid;
mod moves;
mod planes;
mod position;
mod puzzle;
mod verdict;
mod warning;
mod words;

#[cfg(test)]
mod tests;

pub use any_puzzle::{AnyPuzzle, Design, Rebuilt, RuleLine, rebuilt};
pub use brush::{Brush, Paint, Spot};
pub use check::{Check, Ending};
pub use closest::{Closest, list_cells};
pub use grid::{Axis, Cell, CellSet, Size, ones};
pub use moves::{BadMove, Move};
pub use planes::{Marker, Observe, Plane};
pub use position::Position;
pub use puzzle::{Engine, Mode, Puzzle};
pub use verdict::{Fewest, RandomReplays, Route, Solution, Verdict, Why};
pub use warning::Warning;
#[cfg(feature = "render")]
pub use words::grouped;
pub use words::{plural, printable};
