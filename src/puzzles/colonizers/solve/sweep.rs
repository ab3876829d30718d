//! The verdict alone, for a wide board: the conquest again, but 64 cells of a row at a time.

use fearless_simd::{Level as Vectors, Simd, dispatch, i64x4, prelude::*};

use super::waiting::Waiting;
use crate::model::{Cell, ones};
use crate::puzzles::colonizers::parse::MAX_STRENGTH;
use crate::puzzles::colonizers::rules::Colonizers;
use crate::search::{Budget, BudgetSlice, BudgetVec, Stop};

/// Up to 64 cells of a row, a bit each.
#[derive(Clone, Copy)]
struct Strip {
    /// Those that have joined the border, whether or not they fell.
    met: u64,
    /// Those among them that have not been tried yet.
    fresh: u64,
    taken: u64,
}

// SAFETY: it is only words.
unsafe impl bytemuck::Zeroable for Strip {}

struct Sweep<'a> {
    level: &'a Colonizers,
    budget: &'a Budget,
    /// Held at a value that beats every cell, so that no sum overflows.
    strength: u64,
    strips_a_row: usize,
    strips: BudgetSlice<Strip>,
    /// The strips with fresh cells.
    stack: BudgetVec<usize>,
    /// Strips with cells that were tried in vain. They are sorted only if the stack runs out.
    postponed: BudgetVec<(usize, u64)>,
    waiting: Waiting,
}

/// Whether the mine can be taken, with walking back, from a start that is not on it.
pub fn mine_falls(level: &Colonizers, vectors: Vectors, budget: &Budget) -> Result<bool, Stop> {
    let strips_a_row = level.size.cols.div_ceil(64) as usize;
    let mut sweep = Sweep {
        level,
        budget,
        strength: 0,
        strips_a_row,
        strips: BudgetSlice::new(level.size.rows as usize * strips_a_row, budget)?,
        stack: BudgetVec::new(budget)?,
        postponed: BudgetVec::new(budget)?,
        waiting: Waiting::new(budget)?,
    };
    dispatch!(vectors, simd => sweep.run(simd))
}

impl Sweep<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) -> Result<bool, Stop> {
        let mine_needs = self.level.needs(self.level.mine);
        let (mut strip, mut fallen) = self.place(self.level.start);
        for round in 1.. {
            self.budget.poll_periodically(round)?;
            self.budget.check_states(round as u64)?;
            self.take(strip, fallen)?;
            if self.strength >= mine_needs && self.reaches_mine() {
                return Ok(true);
            }
            (strip, fallen) = match self.stack.pop() {
                Some(strip) => (strip, self.attack(simd, strip)?),
                None => match self.wake()? {
                    Some(cell) => self.place(cell),
                    None => break,
                },
            };
        }
        Ok(false)
    }

    /// A strong mine's revenge holds back its neighbours, so they aren't left to wait their turn.
    fn reaches_mine(&self) -> bool {
        let is_met = |cell| {
            let (strip, bit) = self.place(cell);
            self.strips[strip].met & bit != 0
        };
        let falls = |cell| is_met(cell) && self.strength >= self.level.needs(cell);
        is_met(self.level.mine) || self.level.size.neighbours(self.level.mine).any(falls)
    }

    /// The fresh cells of a strip that fall, with all that fall beside them.
    #[inline(always)]
    fn attack<S: Simd>(&mut self, simd: S, strip: usize) -> Result<u64, Stop> {
        let fresh = std::mem::take(&mut self.strips[strip].fresh);
        let weak = self.weak(simd, strip) & !self.strips[strip].taken;
        if fresh & !weak != 0 {
            self.postponed.push((strip, fresh & !weak))?;
        }
        let (mut fallen, mut before) = (fresh & weak, 0);
        while fallen != before {
            // A carry runs up through a whole stretch of weak cells; downwards, go two at a time.
            before = fallen;
            fallen |= (weak.wrapping_add(fallen) ^ weak) & weak;
            fallen |= fallen >> 1 & weak;
            fallen |= fallen >> 1 & weak;
        }
        Ok(fallen)
    }

    /// Cells of a strip that would fall now. It may miss some at the board's edge or beside a free
    /// mine, where it sees an enemy that isn't there; [`Sweep::wake`] looks at those exactly.
    #[inline(always)]
    fn weak<S: Simd>(&self, simd: S, strip: usize) -> u64 {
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
            let falls = |&bit: &u32| self.strength >= self.level.needs(self.cell(strip, bit));
            return ones(inside).filter(falls).map(|bit| 1 << bit).sum();
        };
        let (strength, mut safe) = (i64x4::splat(simd, self.strength as i64), 0);
        for lane in (0..64).step_by(4) {
            let [own, left, right, above, below] = [own, left, right, above, below].map(
                #[inline(always)]
                |cells| i64x4::from_slice(simd, &cells[lane..lane + 4]),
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

    #[inline(always)]
    fn take(&mut self, strip: usize, cells: u64) -> Result<(), Stop> {
        let (size, first) = (self.level.size, self.cell(strip, 0));
        let strengths = &self.level.strengths[size.index(first)..];
        let gained: u128 = ones(cells).map(|bit| u128::from(strengths[bit as usize])).sum();
        self.strength =
            (gained + u128::from(self.strength)).min(2 * u128::from(MAX_STRENGTH)) as u64;
        self.strips[strip].taken |= cells;
        self.strips[strip].met |= cells;
        let inside = u64::MAX >> 64u32.saturating_sub(size.cols - first.col);
        self.meet(strip, (cells << 1 | cells >> 1) & inside)?;
        if first.row > 0 {
            self.meet(strip - self.strips_a_row, cells)?;
        }
        if first.row + 1 < size.rows {
            self.meet(strip + self.strips_a_row, cells)?;
        }
        if first.col > 0 {
            self.meet(strip - 1, cells << 63)?;
        }
        if first.col + 64 < size.cols {
            self.meet(strip + 1, cells >> 63)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn meet(&mut self, index: usize, cells: u64) -> Result<(), Stop> {
        let strip = &mut self.strips[index];
        let new = cells & !strip.met;
        self.stack.spare(1)?[0] = index;
        self.stack.keep(usize::from(strip.fresh == 0 && new != 0));
        strip.met |= new;
        strip.fresh |= new;
        Ok(())
    }

    /// A cell that had to wait, and now can fall.
    fn wake(&mut self) -> Result<Option<Cell>, Stop> {
        while let Some((strip, cells)) = self.postponed.pop() {
            for bit in ones(cells & !self.strips[strip].taken) {
                let cell = self.cell(strip, bit);
                let needs = self.level.needs(cell);
                if self.strength >= needs {
                    self.postponed.push((strip, cells & u64::MAX << bit))?;
                    return Ok(Some(cell));
                }
                self.waiting.push(cell, needs, self.budget)?;
            }
        }
        while let Some(cell) = self.waiting.pop(self.strength) {
            let (strip, bit) = self.place(cell);
            if self.strips[strip].taken & bit == 0 {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn place(&self, cell: Cell) -> (usize, u64) {
        (cell.row as usize * self.strips_a_row + cell.col as usize / 64, 1 << (cell.col % 64))
    }

    #[inline(always)]
    fn cell(&self, strip: usize, bit: u32) -> Cell {
        let (strip, across) = (strip as u32, self.strips_a_row as u32);
        Cell::new(strip / across, strip % across * 64 + bit)
    }
}
