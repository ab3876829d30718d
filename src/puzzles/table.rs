//! The list of the built-in puzzles. A new puzzle is one more row.

use std::sync::LazyLock;

use super::kind::PuzzleKind;
use super::{colonizers, fishy, kitten, maze, puzzlescript, sokoban};
use crate::contest::Contest;
use crate::format::PuzzleFormat;

pub static TABLE: &[&PuzzleKind] = &[
    &kitten::KIND,
    &fishy::KIND,
    &colonizers::KIND,
    &maze::KIND,
    &puzzlescript::KIND,
    &sokoban::KIND,
];

/// These aren't part of the rows, so that a program which judges nothing links none of their code.
static CONTESTS: &[(&PuzzleKind, &Contest)] = &[
    (&kitten::KIND, &kitten::contest::CONTEST),
    (&fishy::KIND, &fishy::contest::CONTEST),
    (&colonizers::KIND, &colonizers::contest::CONTEST),
];

/// The part of each row that reading a file needs.
pub static FORMATS: LazyLock<Vec<&PuzzleFormat>> =
    LazyLock::new(|| TABLE.iter().map(|kind| &kind.format).collect());

pub fn contest_of(puzzle: &PuzzleKind) -> Option<&'static Contest> {
    CONTESTS.iter().find(|(kind, _)| kind.format.name == puzzle.format.name).map(|it| it.1)
}

pub fn named(name: &str) -> Option<&'static PuzzleKind> {
    TABLE.iter().copied().find(|kind| kind.format.name.eq_ignore_ascii_case(name))
}
