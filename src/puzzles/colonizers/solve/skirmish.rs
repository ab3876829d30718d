//! The verdict alone, for a tiny board: the conquest again, with each set of cells in one word.
//!
//! A round takes every border cell that can fall. Trying the others again costs less than keeping
//! them in order.

use crate::model::ones;
use crate::puzzles::colonizers::rules::Colonizers;

/// The strengths of so many cells add up within a word.
pub const MAX_CELLS: usize = 16;

/// Whether the mine can be taken, with walking back, from a start that is not on it.
#[inline(always)]
pub fn mine_falls(level: &Colonizers) -> bool {
    let (size, strengths) = (level.size, &*level.strengths);
    let (all, mine) = ((1u64 << strengths.len()) - 1, 1 << size.index(level.mine));
    let first_column = u64::from(all as u32 / ((1 << size.cols) - 1));
    let around = |cells: u64| {
        let sideways = (cells & !first_column) >> 1 | cells << 1 & !first_column;
        (sideways | cells << size.cols | cells >> size.cols) & all
    };
    let enemies = if level.options.mine_is_free { !mine } else { !0 };
    let (mut taken, mut strength) = (1 << size.index(level.start), level.strength_at(level.start));
    loop {
        let before = taken;
        for nth in ones(around(taken) & !taken) {
            let (cell, own) = (1 << nth, strengths[nth as usize]);
            let avengers = ones(around(cell) & enemies).map(|nth| strengths[nth as usize]);
            let falls = (strength > own) & (strength + own >= avengers.fold(0, u64::max))
                | (cell & enemies == 0);
            taken |= u64::from(falls) * cell;
            strength += u64::from(falls) * own;
        }
        if taken == before || taken & mine != 0 {
            return taken != before;
        }
    }
}
