//! A row of the table of puzzles.

use crate::format::{PuzzleFormat, Settings};
use crate::generate::Generator;

/// One of the built-in puzzles, such as `kitten`.
pub struct PuzzleKind {
    pub(crate) format: PuzzleFormat,
    /// Its name, and then the rules and the legend that some settings make.
    pub(crate) rules: fn(&Settings) -> String,
    pub(crate) example: &'static str,
    pub(crate) generator: Option<&'static Generator>,
}
