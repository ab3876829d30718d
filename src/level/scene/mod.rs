//! How a puzzle describes a position, so that renderers need know no puzzle.

use super::{Cell, Move, Size};
use crate::search::Rules;

/// A position as a grid of symbols.
pub struct Scene<'a> {
    pub size: Size,
    pub symbol: Box<dyn Fn(Cell) -> char + 'a>,
}

pub trait Draw: Rules {
    fn scene<'a>(&'a self, state: &'a Self::State) -> Scene<'a>;

    /// Shows what lies between `state` and the position after `mv`, such as a pursuer's steps.
    fn film(&self, _state: &Self::State, _mv: Move, _show: &mut dyn FnMut(Scene<'_>)) {}
}
