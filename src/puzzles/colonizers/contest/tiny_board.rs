//! The flood fill for a tiny board, with each set of cells as a bitboard of one word. It gives only
//! the verdict.
//!
//! Each round goes through the cells in order, and clears every frontier cell that can be cleared.
//! Trying the others again next round costs less than keeping them in a priority queue.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::model::{Move, Size};
use crate::puzzles::colonizers::rules::Colonizers;

/// The strengths of this many cells add up without overflowing a `u64`.
pub const MAX_CELLS: usize = 16;

/// The layout of the last board, which the next is likely to share.
#[derive(Default)]
pub struct TinyFill {
    size: Size,
    /// For each cell, its neighbours as a bitboard.
    neighbours: [u32; MAX_CELLS],
    /// For each cell, where each step leads. A step off the board stays where it is.
    steps: [[u8; 4]; MAX_CELLS],
}

impl TinyFill {
    /// Whether the mine can be taken, with walking back, from a start that is not on it.
    #[inline(always)]
    pub fn can_take_mine(&mut self, level: &Colonizers) -> bool {
        if level.size != self.size {
            self.lay_out(level.size);
        }
        match level.strengths.len() {
            ..=4 => self.fill::<4>(level),
            5..=9 => self.fill::<9>(level),
            _ => self.fill::<MAX_CELLS>(level),
        }
    }

    /// For a board of up to `CELLS`, so that the loops unroll. Any further cells are never reached.
    #[inline(always)]
    fn fill<const CELLS: usize>(&self, level: &Colonizers) -> bool {
        let (start, mine) = (level.size.index(level.start), level.size.index(level.mine));
        let free = if level.options.mine_is_free { mine } else { MAX_CELLS };
        let strengths = &*level.strengths;
        let mut enemies = [0; MAX_CELLS + 1];
        for (cell, enemy) in enemies[..CELLS].iter_mut().enumerate() {
            *enemy = strengths.get(cell).copied().unwrap_or(0);
        }
        enemies[free] = 0;
        let required: [u64; CELLS] = from_fn(|cell| {
            let around = self.steps[cell].map(|next| enemies[usize::from(next) % MAX_CELLS]);
            let (own, strongest) = (enemies[cell], around.into_iter().fold(0, u64::max));
            select_unpredictable(cell == free, 0, (own + 1).max(strongest.saturating_sub(own)))
        });
        let (mut cleared, mut reached) = (1u32 << start, self.neighbours[start]);
        let mut strength = enemies[start];
        loop {
            for cell in 0..CELLS {
                let falls = ((reached & !cleared) >> cell & 1 == 1) & (strength >= required[cell]);
                cleared |= u32::from(falls) << cell;
                reached |= select_unpredictable(falls, self.neighbours[cell], 0);
                strength += select_unpredictable(falls, enemies[cell], 0);
            }
            let is_taken = cleared >> mine & 1 == 1;
            // The next round would do nothing unless some frontier cell is weak enough by now.
            let weak_enough = (0..CELLS).map(|cell| u32::from(strength >= required[cell]) << cell);
            if is_taken | (weak_enough.sum::<u32>() & reached & !cleared == 0) {
                return is_taken;
            }
        }
    }

    #[inline(never)]
    fn lay_out(&mut self, size: Size) {
        self.size = size;
        for (index, cell) in size.cells().enumerate() {
            let step = |mv| size.index(size.step(cell, mv).unwrap_or(cell)) as u8;
            self.steps[index] = Move::STEPS.map(step);
            self.neighbours[index] = self.steps[index].iter().fold(0, |all, next| all | 1 << next);
        }
    }
}
