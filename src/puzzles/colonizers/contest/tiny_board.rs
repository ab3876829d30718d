//! The flood fill for a tiny board, with each set of cells as a bitboard of one word. It gives only
//! the verdict.
//!
//! Each round clears every frontier cell that can be cleared. Trying the others again next round
//! costs less than keeping them in a priority queue.

use crate::model::ones;
use crate::puzzles::colonizers::rules::Colonizers;

/// The strengths of this many cells add up without overflowing a `u64`.
pub const MAX_CELLS: usize = 16;

/// Whether the mine can be taken, with walking back, from a start that is not on it.
#[inline(always)]
pub fn can_take_mine(level: &Colonizers) -> bool {
    let (size, strengths) = (level.size, &*level.strengths);
    let (all, mine) = ((1u64 << strengths.len()) - 1, 1 << size.index(level.mine));
    let first_column = u64::from(all as u32 / ((1 << size.cols) - 1));
    let neighbours = |cells: u64| {
        let sideways = (cells & !first_column) >> 1 | cells << 1 & !first_column;
        (sideways | cells << size.cols | cells >> size.cols) & all
    };
    let enemies = if level.options.mine_is_free { !mine } else { !0 };
    let (mut cleared, mut strength) =
        (1 << size.index(level.start), level.strength_at(level.start));
    loop {
        let before = cleared;
        for nth in ones(neighbours(cleared) & !cleared) {
            let (cell, own) = (1 << nth, strengths[nth as usize]);
            let adjacent_strengths =
                ones(neighbours(cell) & enemies).map(|nth| strengths[nth as usize]);
            let is_clearable = (strength > own)
                & (strength + own >= adjacent_strengths.fold(0, u64::max))
                | (cell & enemies == 0);
            cleared |= u64::from(is_clearable) * cell;
            strength += u64::from(is_clearable) * own;
        }
        if cleared == before || cleared & mine != 0 {
            return cleared != before;
        }
    }
}
