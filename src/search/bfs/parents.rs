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

    /// Does [`Self::push`] for each of `parents` whose child `is_new`, without branching on that.
    pub fn extend_where(&mut self, parents: &[usize], is_new: &[bool]) -> Result<(), Stop> {
        let end = parents.last().map_or(0, |last| self.children + parents.len() + last);
        while self.bits.len() <= end / 64 {
            self.bits.push(0)?;
        }
        let (bits, mut children) = (&mut *self.bits, self.children);
        for (&parent, &is_new) in parents.iter().zip(is_new) {
            bits[(children + parent) / 64] |= u64::from(is_new) << ((children + parent) % 64);
            children += usize::from(is_new);
        }
        self.children = children;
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
