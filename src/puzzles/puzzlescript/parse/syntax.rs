//! The parts of a rule as its author wrote it.

use std::ops::{BitOr, BitOrAssign};

use super::names::Name;
use crate::puzzles::puzzlescript::grid::Motion::{self, Action, Down, Left, Right, Up};

#[derive(Default)]
pub struct Rule {
    pub line: usize,
    /// The line of the first rule of its `+` group.
    pub group: usize,
    /// Empty if the rule names none.
    pub directions: Vec<Motion>,
    pub late: bool,
    pub rigid: bool,
    pub brackets: Vec<Vec<Cell<Item>>>,
    /// False if only commands follow the arrow.
    pub rewrites: bool,
    pub commands: Commands,
}

/// A cell of the left-hand side, with the one that replaces it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell<T> {
    /// Whether `...` comes just before it.
    pub after_gap: bool,
    pub before: Vec<T>,
    pub after: Vec<T>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Item {
    pub modifier: Modifier,
    pub name: Name,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Modifier {
    Plain,
    No,
    Stationary,
    Go(Motion),
    /// `>`, `v`, `<` or `^`: so many clockwise quarter turns from the rule's direction.
    Turn(u8),
    Any(Spread),
}

impl Modifier {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "no" => Self::No,
            "stationary" => Self::Stationary,
            "up" => Self::Go(Up),
            "down" => Self::Go(Down),
            "left" => Self::Go(Left),
            "right" => Self::Go(Right),
            "action" => Self::Go(Action),
            ">" => Self::Turn(0),
            "v" => Self::Turn(1),
            "<" => Self::Turn(2),
            "^" => Self::Turn(3),
            "horizontal" => Self::Any(Spread::Horizontal),
            "vertical" => Self::Any(Spread::Vertical),
            "orthogonal" => Self::Any(Spread::Orthogonal),
            "moving" => Self::Any(Spread::Moving),
            "parallel" => Self::Any(Spread::Parallel),
            "perpendicular" => Self::Any(Spread::Perpendicular),
            _ => return None,
        })
    }

    /// Whether its meaning depends on the rule's direction.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Turn(_) | Self::Any(Spread::Parallel | Spread::Perpendicular))
    }
}

/// A word that stands for several motions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spread {
    Horizontal,
    Vertical,
    Orthogonal,
    Moving,
    Parallel,
    Perpendicular,
}

impl Spread {
    /// Its motions in a rule that runs `forward`, in the order in which they are tried.
    pub fn motions(self, forward: Motion) -> &'static [Motion] {
        match (self, forward.is_horizontal()) {
            (Self::Horizontal, _) | (Self::Parallel, true) | (Self::Perpendicular, false) => {
                &[Left, Right]
            }
            (Self::Vertical | Self::Parallel | Self::Perpendicular, _) => &[Up, Down],
            (Self::Orthogonal, _) => &[Up, Down, Left, Right],
            (Self::Moving, _) => &[Up, Down, Left, Right, Action],
        }
    }
}

/// A set of the commands that affect play.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Commands(u8);

impl Commands {
    pub const NONE: Self = Self(0);
    pub const AGAIN: Self = Self(1);
    pub const CANCEL: Self = Self(2);
    pub const CHECKPOINT: Self = Self(4);
    pub const RESTART: Self = Self(8);
    pub const WIN: Self = Self(16);

    pub fn has(self, command: Self) -> bool {
        self.0 & command.0 != 0
    }
}

impl BitOr for Commands {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Commands {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
