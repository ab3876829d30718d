//! The dog's reply to a whole tile of cats at once.
//!
//! Its two steps depend only on the cat's offset from it, clamped to ±2 on each axis. That cuts the
//! board into at most 25 rectangles, and all the cats in one of them draw the dog to the same cell.

use super::patch::SIDE;
use crate::model::{Cell, Move};
use crate::puzzles::chase::{HORIZONTAL_FIRST, pursue};
use crate::puzzles::kitten::rules::Kitten;
use crate::search::{Budget, BudgetSlice, Stop};

/// Stands in for a dog that isn't there: off every board, and walled in.
pub const NO_DOG: Cell = Cell::new(u16::MAX as u32, u16::MAX as u32);

/// The cats in some rows and columns of a tile, a bit a line, and where they draw the dog.
#[derive(Clone, Copy)]
pub struct Reply {
    pub rows: u16,
    pub cols: u16,
    pub dog: Cell,
}

pub struct Replies {
    /// For each cell, a bit for each step that is open.
    exits: BudgetSlice<u8>,
    cols: usize,
    /// The dog's step down and right, by its cell's exits and the signs of the cat's offset.
    steps: [[[(i8, i8); 4]; 4]; 16],
}

impl Replies {
    pub fn new(level: &Kitten, budget: &Budget) -> Result<Self, Stop> {
        let size = level.size();
        let mut exits = BudgetSlice::<u8>::new(size.area(), budget)?;
        for (index, cell) in size.cells().enumerate() {
            budget.poll_periodically(index)?;
            let is_open = |mv| size.step(cell, mv).is_some_and(|next| !level.walls.contains(next));
            exits[index] = Move::STEPS.iter().map(|&mv| u8::from(is_open(mv)) << mv as u8).sum();
        }
        let step = |exits: usize, row: usize, col: usize| {
            let (dog, cat) = (Cell::new(1, 1), Cell::new(row as u32, col as u32));
            let next = pursue(dog, cat, HORIZONTAL_FIRST, |_, mv| exits >> mv as u8 & 1 == 1);
            (next.row as i8 - 1, next.col as i8 - 1)
        };
        use std::array::from_fn;
        let steps = from_fn(|exits| from_fn(|row| from_fn(|col| step(exits, row, col))));
        Ok(Self { exits, cols: size.cols as usize, steps })
    }

    /// The rows and columns of the tile at `corner` in which a cat leaves the dog where it is.
    #[inline(always)]
    pub fn stuck(&self, dog: Cell, corner: Cell) -> (u16, u16) {
        let blocked = |mv: Move| u16::from(self.exits(dog) >> mv as u8 & 1).wrapping_sub(1);
        let lines = |dog: i32, back: Move, forth: Move| {
            (!before(dog) | blocked(back)) & (before(dog + 1) | blocked(forth))
        };
        let (row, col) = offset(corner, dog);
        (lines(row, Move::Up, Move::Down), lines(col, Move::Left, Move::Right))
    }

    /// Covers some rows and columns of the tile at `corner` with replies.
    #[inline(always)]
    pub fn each(
        &self,
        dog: Cell,
        corner: Cell,
        (rows, cols): (u16, u16),
        mut take: impl FnMut(Reply) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (dog_row, dog_col) = offset(corner, dog);
        for (cols, right) in bands(cols, dog_col) {
            let mut reply = Reply { rows: 0, cols, dog };
            let mut bands = bands(rows, dog_row);
            // Neighbouring bands often draw the dog to one cell, and then make one reply.
            loop {
                let band = bands.next();
                let next = band.map_or(NO_DOG, |(_, down)| self.chase(dog, down, right));
                if reply.rows != 0 && (band.is_none() || next != reply.dog) {
                    take(reply)?;
                    reply.rows = 0;
                }
                let Some((rows, _)) = band else { break };
                reply = Reply { rows: reply.rows | rows, cols, dog: next };
            }
        }
        Ok(())
    }

    /// Where the dog ends up, for a cat that is so far down and to the right of it.
    #[inline(always)]
    fn chase(&self, mut dog: Cell, mut down: i32, mut right: i32) -> Cell {
        for _ in 0..2 {
            let side = |offset: i32| (offset.signum() + 1) as usize & 3;
            let (rows, cols) =
                self.steps[usize::from(self.exits(dog)) & 15][side(down)][side(right)];
            let (rows, cols) = (i32::from(rows), i32::from(cols));
            dog = Cell::new(dog.row.wrapping_add_signed(rows), dog.col.wrapping_add_signed(cols));
            (down, right) = (down - rows, right - cols);
        }
        dog
    }

    #[inline(always)]
    fn exits(&self, dog: Cell) -> u8 {
        self.exits.get(dog.row as usize * self.cols + dog.col as usize).copied().unwrap_or(0)
    }
}

#[inline(always)]
fn offset(from: Cell, to: Cell) -> (i32, i32) {
    (to.row as i32 - from.row as i32, to.col as i32 - from.col as i32)
}

/// A bit for each line of a tile that comes before `line`, which may be outside it.
#[inline(always)]
fn before(line: i32) -> u16 {
    ((1u32 << line.clamp(0, SIDE as i32)) - 1) as u16
}

/// Groups `lines` by their clamped offset from the dog's line.
#[inline(always)]
fn bands(mut lines: u16, dog: i32) -> impl Iterator<Item = (u16, i32)> {
    std::iter::from_fn(move || {
        let offset = ((lines != 0).then(|| lines.trailing_zeros())? as i32 - dog).clamp(-2, 2);
        let band = if offset == 2 { lines } else { lines & before(dog + offset + 1) };
        lines &= !band;
        Some((band, offset))
    })
}
