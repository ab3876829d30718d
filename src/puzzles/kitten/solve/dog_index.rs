//! Numbers the dog cells that occur in one tile, in order of first appearance.
//!
//! This is the flood fill's innermost look-up, so it has a hash table of its own. A cell and its
//! index fit in one slot, so a look-up takes one load where `StateMap` takes three.

use crate::model::Cell;
use crate::platform::prefetch;
use crate::search::{Budget, BudgetSlice, Stop};

pub struct DogIndex {
    /// Open addressing, at most half full. A slot holds a cell's code and its index. No code is 0,
    /// which marks an empty slot.
    slots: BudgetSlice<(u32, u32)>,
    len: usize,
}

impl DogIndex {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { slots: BudgetSlice::new(8, budget)?, len: 0 })
    }

    /// The index of the dog's cell. A new cell gets the next index.
    #[inline(always)]
    pub fn get_or_insert(&mut self, dog: Cell, budget: &Budget) -> Result<usize, Stop> {
        let code = code(dog);
        let slot = find_slot(&mut self.slots, code);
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

    /// Starts to load the slot of `dog`.
    #[inline(always)]
    pub fn prefetch(&self, dog: Cell) {
        prefetch(&self.slots[home(&self.slots, code(dog))]);
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let factor = if self.len < 1000 { 4 } else { 2 };
        let mut larger = BudgetSlice::new(factor * self.slots.len(), budget)?;
        for &slot in self.slots.iter().filter(|slot| slot.0 != 0) {
            *find_slot(&mut larger, slot.0) = slot;
        }
        self.slots = larger;
        Ok(())
    }
}

/// The slot that has `code`, or else the empty one where it belongs.
#[inline(always)]
fn find_slot(slots: &mut [(u32, u32)], code: u32) -> &mut (u32, u32) {
    let mut at = home(slots, code);
    while slots[at].0 != code && slots[at].0 != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    &mut slots[at]
}

#[inline(always)]
fn code(dog: Cell) -> u32 {
    (dog.row << 16 | dog.col) ^ 1 << 31
}

/// The first slot in which `code` is looked for.
#[inline(always)]
fn home(slots: &[(u32, u32)], code: u32) -> usize {
    ((u64::from(code.wrapping_mul(0x9E37_79B9)) * slots.len() as u64) >> 32) as usize
}
