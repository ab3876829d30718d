//! Numbering the dogs of one tile.
//!
//! This is the flood's innermost look-up. A dog and its number fit in one slot, so it takes one load
//! where the general map takes three.

use crate::model::Cell;
use crate::search::{Budget, BudgetSlice, Stop};

pub struct Dogs {
    /// Open addressing, at most half full: a dog's code and its number. No code is 0.
    slots: BudgetSlice<(u32, u32)>,
    len: usize,
}

impl Dogs {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { slots: BudgetSlice::new(8, budget)?, len: 0 })
    }

    /// A new dog gets the next number.
    #[inline(always)]
    pub fn number(&mut self, dog: Cell, budget: &Budget) -> Result<usize, Stop> {
        let code = (dog.row << 16 | dog.col) ^ 1 << 31;
        let slot = find(&mut self.slots, code);
        if slot.0 == code {
            return Ok(slot.1 as usize);
        }
        *slot = (code, self.len as u32);
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            self.grow(budget)?;
        }
        Ok(self.len - 1)
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let factor = if self.len < 1000 { 4 } else { 2 };
        let mut larger = BudgetSlice::new(factor * self.slots.len(), budget)?;
        for &slot in self.slots.iter().filter(|slot| slot.0 != 0) {
            *find(&mut larger, slot.0) = slot;
        }
        self.slots = larger;
        Ok(())
    }
}

/// The slot that has `code`, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &mut [(u32, u32)], code: u32) -> &mut (u32, u32) {
    let hash = u64::from(code.wrapping_mul(0x9E37_79B9));
    let mut at = ((hash * slots.len() as u64) >> 32) as usize;
    while slots[at].0 != code && slots[at].0 != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    &mut slots[at]
}
