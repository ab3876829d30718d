//! The flood fill for a wide board, which works on a *strip* of 64 cells of a row at a time. It
//! gives only the verdict.
//!
//! Strengths are compared with SIMD, and the fill spreads along a strip by bit operations. The
//! terms, and the argument that it is exact, are those of `solve::flood_fill`.

use fearless_simd::{Level as SimdLevel, Simd, dispatch, i64x8, prelude::*};

use crate::model::{Cell, ones};
use crate::platform::prefetch;
use crate::puzzles::colonizers::parse::MAX_STRENGTH;
use crate::puzzles::colonizers::rules::Colonizers;
use crate::puzzles::colonizers::solve::blocked_queue::BlockedQueue;
use crate::search::{Budget, BudgetSlice, BudgetVec, Stop};

/// From this many columns on, this is faster than filling cell by cell.
pub const MIN_COLS: u32 = 24;

/// Up to 64 cells of a row, one bit each.
#[derive(Clone, Copy)]
struct Strip {
    /// Those that have ever joined the frontier, whether or not they are now cleared.
    discovered: u64,
    /// Those among them that have not been tried yet.
    untried: u64,
    /// Those that were too strong when tried, and are not in the blocked queue yet.
    postponed: u64,
    cleared: u64,
    /// Cells that were found clearable, and the strength that they were compared with.
    clearable: u64,
    compared_with: u64,
}

// SAFETY: it is only words.
unsafe impl bytemuck::Zeroable for Strip {}

struct WideFill<'a> {
    level: &'a Colonizers,
    budget: &'a Budget,
    /// Capped at a value that beats every cell, so that no sum overflows.
    strength: u64,
    strips_per_row: usize,
    strips: BudgetSlice<Strip>,
    /// The strips with untried cells.
    stack: BudgetVec<usize>,
    /// The strips with postponed cells. Those move to `blocked` only if the stack runs out.
    postponed: BudgetVec<usize>,
    blocked: BlockedQueue,
}

/// Whether the mine can be taken, with walking back, from a start that is not on it.
pub fn can_take_mine(
    level: &Colonizers,
    simd_level: SimdLevel,
    budget: &Budget,
) -> Result<bool, Stop> {
    let strips_per_row = level.size.cols.div_ceil(64) as usize;
    let mut fill = WideFill {
        level,
        budget,
        strength: 0,
        strips_per_row,
        strips: BudgetSlice::new(level.size.rows as usize * strips_per_row, budget)?,
        stack: BudgetVec::new(budget)?,
        postponed: BudgetVec::new(budget)?,
        blocked: BlockedQueue::new(budget)?,
    };
    dispatch!(simd_level, simd => fill.run(simd))
}

impl WideFill<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) -> Result<bool, Stop> {
        let mine_requirement = self.level.required_strength(self.level.mine);
        let (mut strip, mut to_clear) = self.locate(self.level.start);
        for round in 1.. {
            self.budget.poll_periodically(round)?;
            self.budget.check_states(round as u64)?;
            self.clear(strip, to_clear)?;
            if self.strength >= mine_requirement && self.reaches_mine() {
                return Ok(true);
            }
            (strip, to_clear) = match self.stack.pop() {
                Some(strip) => (strip, self.fill_strip(simd, strip)?),
                None => match self.next_unblocked()? {
                    Some(cell) => {
                        let (strip, bit) = self.locate(cell);
                        self.strips[strip].compared_with = 0;
                        (strip, bit)
                    }
                    None => break,
                },
            };
        }
        Ok(false)
    }

    /// Whether the mine is on the frontier, or next to a frontier cell that can be cleared. A
    /// strong mine's revenge blocks its neighbours, which would otherwise be among the last to be
    /// retried.
    fn reaches_mine(&self) -> bool {
        let is_discovered = |cell| {
            let (strip, bit) = self.locate(cell);
            self.strips[strip].discovered & bit != 0
        };
        let is_clearable =
            |cell| is_discovered(cell) && self.strength >= self.level.required_strength(cell);
        is_discovered(self.level.mine)
            || self.level.size.neighbours(self.level.mine).any(is_clearable)
    }

    /// The untried cells of a strip that can be cleared, with the runs of such cells beside them.
    #[inline(always)]
    fn fill_strip<S: Simd>(&mut self, simd: S, strip: usize) -> Result<u64, Stop> {
        let untried = std::mem::take(&mut self.strips[strip].untried);
        // A strip is visited several times in quick succession, with much the same strength.
        if self.strength / 2 >= self.strips[strip].compared_with {
            self.strips[strip].clearable = self.clearable_cells(simd, strip);
            self.strips[strip].compared_with = self.strength;
        }
        let clearable = self.strips[strip].clearable & !self.strips[strip].cleared;
        let (postponed, too_strong) = (&mut self.strips[strip].postponed, untried & !clearable);
        self.postponed.push_if((*postponed == 0) & (too_strong != 0), strip)?;
        *postponed |= too_strong;
        let (mut to_clear, mut before) = (untried & clearable, 0);
        while to_clear != before {
            // An addition's carry fills a whole run towards the high bits. Towards the low bits,
            // shifts fill two cells per round.
            before = to_clear;
            to_clear |= (clearable.wrapping_add(to_clear) ^ clearable) & clearable;
            to_clear |= to_clear >> 1 & clearable;
            to_clear |= to_clear >> 1 & clearable;
        }
        Ok(to_clear)
    }

    /// Cells of a strip that the present strength would clear. It may miss some, as it counts two
    /// enemies that aren't there: a free mine, and at the board's edge the far end of the adjacent
    /// row. [`WideFill::next_unblocked`] tests the missed cells exactly.
    #[inline(always)]
    fn clearable_cells<S: Simd>(&self, simd: S, strip: usize) -> u64 {
        let (size, first) = (self.level.size, self.cell(strip, 0));
        let inside = u64::MAX >> 64u32.saturating_sub(size.cols - first.col);
        let strengths: &[i64] = bytemuck::cast_slice(&self.level.strengths);
        let at = |offset: isize| {
            strengths.get(size.index(first).checked_add_signed(offset)?..)?.first_chunk::<64>()
        };
        let cols = size.cols as isize;
        let (Some(own), Some(left), Some(right), Some(above), Some(below)) =
            (at(0), at(-1), at(1), at(-cols), at(cols))
        else {
            let is_clearable =
                |&bit: &u32| self.strength >= self.level.required_strength(self.cell(strip, bit));
            return ones(inside).filter(is_clearable).map(|bit| 1 << bit).sum();
        };
        // The fill is likely to go on up or down, which the processor doesn't foresee.
        for lane in (0..=64).step_by(8) {
            prefetch(above.as_ptr().wrapping_offset(lane - cols));
            prefetch(below.as_ptr().wrapping_offset(lane + cols));
        }
        let (strength, mut safe) = (i64x8::splat(simd, self.strength as i64), 0);
        for lane in (0..64).step_by(8) {
            let [own, left, right, above, below] = [own, left, right, above, below].map(
                #[inline(always)]
                |cells| i64x8::from_slice(simd, &cells[lane..lane + 8]),
            );
            let after = strength + own;
            let revenge = left.simd_gt(after)
                | right.simd_gt(after)
                | above.simd_gt(after)
                | below.simd_gt(after);
            safe |= (strength.simd_gt(own) & !revenge).to_bitmask() << lane;
        }
        safe & inside
    }

    /// Clears `cells` of a strip, and discovers their neighbours.
    #[inline(always)]
    fn clear(&mut self, strip: usize, cells: u64) -> Result<(), Stop> {
        let (size, first) = (self.level.size, self.cell(strip, 0));
        let strengths = &self.level.strengths[size.index(first)..];
        let gained: u128 = ones(cells).map(|bit| u128::from(strengths[bit as usize])).sum();
        self.strength =
            (gained + u128::from(self.strength)).min(2 * u128::from(MAX_STRENGTH)) as u64;
        self.strips[strip].cleared |= cells;
        self.strips[strip].discovered |= cells;
        let inside = u64::MAX >> 64u32.saturating_sub(size.cols - first.col);
        self.discover(strip, (cells << 1 | cells >> 1) & inside)?;
        if first.row > 0 {
            self.discover(strip - self.strips_per_row, cells)?;
        }
        if first.row + 1 < size.rows {
            self.discover(strip + self.strips_per_row, cells)?;
        }
        if first.col > 0 {
            self.discover(strip - 1, cells << 63)?;
        }
        if first.col + 64 < size.cols {
            self.discover(strip + 1, cells >> 63)?;
        }
        Ok(())
    }

    /// Adds those of `cells` that are new to the frontier, and pushes their strip if need be.
    #[inline(always)]
    fn discover(&mut self, index: usize, cells: u64) -> Result<(), Stop> {
        let strip = &mut self.strips[index];
        let new = cells & !strip.discovered;
        self.stack.push_if((strip.untried == 0) & (new != 0), index)?;
        strip.discovered |= new;
        strip.untried |= new;
        Ok(())
    }

    /// A cell that was too strong when tried, and can now be cleared.
    fn next_unblocked(&mut self) -> Result<Option<Cell>, Stop> {
        while let Some(&index) = self.postponed.last() {
            let Strip { postponed, cleared, .. } = self.strips[index];
            for bit in ones(postponed & !cleared) {
                let cell = self.cell(index, bit);
                let required = self.level.required_strength(cell);
                if self.strength >= required {
                    self.strips[index].postponed &= u64::MAX << bit;
                    return Ok(Some(cell));
                }
                self.blocked.push(cell, required, self.budget)?;
            }
            self.strips[index].postponed = 0;
            self.postponed.pop();
        }
        while let Some(cell) = self.blocked.pop(self.strength) {
            let (strip, bit) = self.locate(cell);
            if self.strips[strip].cleared & bit == 0 {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// The index of the strip that holds `cell`, and the mask of its bit.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, u64) {
        (cell.row as usize * self.strips_per_row + cell.col as usize / 64, 1 << (cell.col % 64))
    }

    #[inline(always)]
    fn cell(&self, strip: usize, bit: u32) -> Cell {
        let (strip, per_row) = (strip as u32, self.strips_per_row as u32);
        Cell::new(strip / per_row, strip % per_row * 64 + bit)
    }
}
