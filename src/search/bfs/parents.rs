//! Each state's parent, in two bits a state.
//!
//! Breadth-first search numbers children in the order of their parents, so parents never decrease
//! and can be written in unary: the `n`th set bit stands at `n` plus the parent of state `n + 1`.

use crate::search::{Budget, BudgetVec, Stop};

pub struct ParentIndex {
    bits: BudgetVec<u64>,
    /// The number of states other than the start, which is state 0.
    children: usize,
}

impl ParentIndex {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { bits: BudgetVec::new(budget)?, children: 0 })
    }

    /// Records the parent of the next state.
    #[inline(always)]
    pub fn push(&mut self, parent: usize) -> Result<(), Stop> {
        let bit = self.children + parent;
        while self.bits.len() <= bit / 64 {
            self.bits.push(0)?;
        }
        self.bits[bit / 64] |= 1 << (bit % 64);
        self.children += 1;
        Ok(())
    }

    /// `state`, its parent, and so on back to the start.
    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> {
        let (mut word, mut set_before) = (self.bits.len(), self.children);
        std::iter::successors(Some(state), move |&state| {
            let nth = state.checked_sub(1)?;
            while set_before > nth {
                word -= 1;
                set_before -= self.bits[word].count_ones() as usize;
            }
            let rest = (set_before..nth).fold(self.bits[word], |bits, _| bits & (bits - 1));
            Some(64 * word + rest.trailing_zeros() as usize - nth)
        })
    }
}
