//! A list of bitboards that grows a page at a time, so that none is ever copied.

use std::ops::{Index, IndexMut};

use super::bitboard::Rows;
use crate::search::{Budget, BudgetSlice, Stop};

const PAGE: usize = 32;

#[derive(Default)]
pub struct Pages(Vec<BudgetSlice<Rows>>);

impl Pages {
    /// Makes room for `index`, which is at most one past the last. A new bitboard is empty.
    #[inline(always)]
    pub fn grow_to(&mut self, index: usize, budget: &Budget) -> Result<(), Stop> {
        if index / PAGE == self.0.len() {
            self.0.push(BudgetSlice::new(PAGE, budget)?);
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rows> {
        self.0.iter().flat_map(|page| page.iter())
    }
}

impl Index<usize> for Pages {
    type Output = Rows;

    #[inline(always)]
    fn index(&self, index: usize) -> &Rows {
        &self.0[index / PAGE][index % PAGE]
    }
}

impl IndexMut<usize> for Pages {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut Rows {
        &mut self.0[index / PAGE][index % PAGE]
    }
}
