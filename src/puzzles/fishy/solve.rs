//! Choosing an engine for a fishy level, and explaining a level without a solution.

use super::parse;
use super::rules::Fishy;
use crate::level::Puzzle;

impl Puzzle for Fishy {
    fn text(&self) -> String {
        parse::write(self)
    }
}
