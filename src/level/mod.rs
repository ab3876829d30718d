//! What every puzzle shares: moves, boards, the text layer, and the interface that commands see.
//!
//! A puzzle implements [`Puzzle`] and fills in a [`Kind`]. Everything else here is written once
//! against those two, so nothing past this module needs to know which puzzle it has.

pub mod contest;
pub mod file;
pub mod generate;
pub mod scene;
pub mod text;

mod any;
mod check;
mod dice;
mod fault;
mod game;
mod grid;
mod kind;
mod moves;
mod puzzle;
mod settings;
mod verdict;

pub use any::{AnyPuzzle, Level};
pub use check::{Check, Ending, LastWinnable};
pub use dice::Dice;
pub use fault::{Fault, ReadError, plural, printable};
pub use game::Game;
pub use grid::{Axis, Cell, CellSet, Size, ones};
pub use kind::{Format, Kind, Sectioned, WholeFile, WholeFileLevel};
pub use moves::{BadMove, Move};
pub use puzzle::{Engine, Puzzle};
pub use settings::{RuleOption, Settings, Values};
pub use verdict::{Route, Solution, Verdict, Why};
