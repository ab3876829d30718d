//! Cells and motions. Cells are numbered down each column in turn, which is the order in which
//! PuzzleScript resolves movement.

use bitflags::bitflags;

use super::bitboard::{Bitboard, ones};

use crate::model::Move;

/// The words that the matcher takes at once from a long plane. A plane at least this long is padded
/// to a multiple of it.
pub const CHUNK: usize = 4;

fn plane_words(cells: usize) -> usize {
    let words = cells.div_ceil(64);
    if words < CHUNK { words } else { words.next_multiple_of(CHUNK) }
}

/// What the occupant of one layer of one cell is trying to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    Action,
    Stationary,
}

impl Motion {
    pub const ALL: [Self; 6] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Action, Self::Stationary];
    pub const DIRECTIONS: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    /// What PuzzleScript calls `moving`: all but `Stationary`. These are also the possible inputs,
    /// and the motions that have a plane on the board.
    pub const MOVING: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Action];

    /// The motion that a move gives to the player. Waiting is a tick, which gives none.
    pub fn from_move(mv: Move) -> Self {
        match mv {
            Move::Up => Self::Up,
            Move::Down => Self::Down,
            Move::Left => Self::Left,
            Move::Right => Self::Right,
            Move::Action => Self::Action,
            Move::Wait => Self::Stationary,
        }
    }

    pub fn as_move(self) -> Move {
        [Move::Up, Move::Down, Move::Left, Move::Right, Move::Action, Move::Wait][self as usize]
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub fn rotated(self, clockwise_quarters: u8) -> Self {
        (0..clockwise_quarters).fold(self, |motion, _| match motion {
            Self::Up => Self::Right,
            Self::Right => Self::Down,
            Self::Down => Self::Left,
            Self::Left => Self::Up,
            other => other,
        })
    }
}

bitflags! {
    /// A set of motions.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Motions: u8 {
        const UP = 1 << Motion::Up as u8;
        const DOWN = 1 << Motion::Down as u8;
        const LEFT = 1 << Motion::Left as u8;
        const RIGHT = 1 << Motion::Right as u8;
        const ACTION = 1 << Motion::Action as u8;
        const STATIONARY = 1 << Motion::Stationary as u8;
    }
}

impl Motions {
    pub fn only(motion: Motion) -> Self {
        Self::from_bits_retain(1 << motion as u8)
    }

    pub fn has(self, motion: Motion) -> bool {
        self.contains(Self::only(motion))
    }

    pub fn members(self) -> impl Iterator<Item = Motion> {
        ones(self.bits().into()).map(|index| Motion::ALL[index])
    }
}

#[derive(Clone)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    words: usize,
    pub all_cells: Bitboard,
    /// For each direction, the cells that have a neighbour that way.
    has_neighbour: [Bitboard; 4],
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        let cells = width * height;
        let mut grid = Self {
            width,
            height,
            words: plane_words(cells),
            all_cells: Bitboard::of(cells, 0..cells),
            has_neighbour: std::array::from_fn(|_| Bitboard::empty(0)),
        };
        grid.has_neighbour = Motion::DIRECTIONS.map(|direction| {
            Bitboard::of(cells, (0..cells).filter(|&cell| grid.steps_to_edge(cell, direction) > 0))
        });
        grid
    }

    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    /// The length of a plane on a board, in words.
    pub fn words(&self) -> usize {
        self.words
    }

    pub fn no_cells(&self) -> Bitboard {
        Bitboard::empty(self.cells())
    }

    pub fn cell(&self, row: usize, column: usize) -> usize {
        column * self.height + row
    }

    /// `cells` padded to the full length of a plane.
    pub fn plane(&self, cells: &Bitboard) -> Box<[u64]> {
        cells.words().iter().copied().chain(std::iter::repeat(0)).take(self.words).collect()
    }

    /// What one step adds to a cell's number.
    pub fn stride(&self, motion: Motion) -> isize {
        match motion {
            Motion::Up => -1,
            Motion::Down => 1,
            Motion::Left => -self.height.cast_signed(),
            Motion::Right => self.height.cast_signed(),
            Motion::Action | Motion::Stationary => 0,
        }
    }

    /// How many steps fit between `cell` and the edge.
    #[inline]
    pub fn steps_to_edge(&self, cell: usize, direction: Motion) -> usize {
        match direction {
            Motion::Up => cell % self.height,
            Motion::Down => self.height - 1 - cell % self.height,
            Motion::Left => cell / self.height,
            _ => self.width - 1 - cell / self.height,
        }
    }

    /// The cells from which one step in `direction` lands on one of `targets`.
    pub fn predecessors(&self, targets: &Bitboard, direction: Motion) -> Bitboard {
        let mut sources = targets.shifted(-self.stride(direction));
        sources &= &self.has_neighbour[direction as usize];
        sources
    }
}
