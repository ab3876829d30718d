//! A row of the table of puzzles.

use std::sync::Arc;

use super::contest::Contest;
use super::generate::Generator;
use super::text::Lines;
use super::{AnyPuzzle, Fault, ReadError, RuleOption, Settings};
use crate::search::Budget;

/// All that the rest of the program knows about one kind of puzzle.
pub struct Kind {
    pub name: &'static str,
    /// The rules and the legend, as `outwit rules` prints them.
    pub rules: &'static str,
    pub example: &'static str,
    pub options: &'static [RuleOption],
    pub format: Format,
    pub contest: Option<&'static Contest>,
    pub generator: Option<&'static Generator>,
}

pub type ReadResult = Result<Arc<dyn AnyPuzzle>, ReadError>;

pub enum Format {
    Sectioned(Sectioned),
    WholeFile(WholeFile),
}

/// Levels in the shared file format: a header and a body each, with `===` between them.
pub struct Sectioned {
    /// The letters that boards use, in upper case. A word made of them is no title.
    pub letters: &'static str,
    /// Whether a body looks like one of these, even a faulty one.
    pub fits: fn(Lines) -> bool,
    /// For a body that holds many cases after an optional count: passes over one case.
    pub skip_case: Option<fn(&mut Lines)>,
    /// Reads a body, or one case of it, to its end.
    pub read: fn(Lines, &Settings, &Budget) -> ReadResult,
}

/// A file format of the puzzle's own.
pub struct WholeFile {
    pub fits: fn(&str) -> bool,
    /// Gives each level with its title, or the fault that spoils them all.
    pub read: fn(&str, &Budget) -> Result<Vec<WholeFileLevel>, ReadError>,
}

pub type WholeFileLevel = Result<(Option<String>, Arc<dyn AnyPuzzle>), Fault>;
