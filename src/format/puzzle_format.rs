//! How one puzzle's levels are written in a file.

use std::sync::Arc;

use super::text::Lines;
use super::{Fault, ReadError, RuleOption, Settings};
use crate::model::AnyPuzzle;
use crate::search::Budget;

/// All that reading a file needs to know about one puzzle.
pub struct PuzzleFormat {
    pub name: &'static str,
    pub options: &'static [RuleOption],
    pub reader: Reader,
}

pub type ReadResult = Result<Arc<dyn AnyPuzzle>, ReadError>;

pub enum Reader {
    Sectioned(Sectioned),
    WholeFile(WholeFile),
}

/// Levels in the shared file format: a header and a body each, with `===` between them.
pub struct Sectioned {
    /// The letters that boards use, in upper case. A word made only of them isn't a title.
    pub letters: &'static str,
    /// Whether a body looks like this puzzle's, even if it has faults.
    pub detect: fn(Lines) -> bool,
    /// For a body that holds many cases after an optional count: skips one case.
    pub skip_case: Option<fn(&mut Lines)>,
    /// Reads a body, or one case of it, to its end.
    pub read: fn(Lines, &Settings, &Budget) -> ReadResult,
}

/// A file format of the puzzle's own.
pub struct WholeFile {
    pub detect: fn(&str) -> bool,
    /// Gives each level with its title, or else a fault that affects the whole file.
    pub read: fn(&str, &Budget) -> Result<Vec<WholeFileLevel>, ReadError>,
}

pub type WholeFileLevel = Result<(Option<String>, Arc<dyn AnyPuzzle>), Fault>;
