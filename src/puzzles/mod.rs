//! The puzzles: a folder each, and one table that lists them.

mod chase;
mod colonizers;
mod fishy;
mod kitten;
mod maze;
mod puzzlescript;

use crate::level::Kind;

pub const TABLE: &[&Kind] =
    &[&kitten::KIND, &fishy::KIND, &colonizers::KIND, &maze::KIND, &puzzlescript::KIND];

pub fn named(name: &str) -> Option<&'static Kind> {
    TABLE.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests;
