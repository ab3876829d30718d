//! One thread's work list: the cats of a tile that have not moved yet, by dog.
//!
//! A dog only ever comes nearer to a tile's cats. Taking the farthest dog first therefore lets all
//! the cats that will draw a dog to one cell gather there before any of them moves on.

use fearless_simd::Simd;

use super::patch::{Patch, Rows, SIDE};
use crate::model::{Cell, Size};
use crate::search::{Budget, BudgetSlice, BudgetVec, Stop};

/// Between two tiles it is empty, and all zeros.
#[repr(align(128))] // so that those of two threads never share a cache line
pub struct Pending {
    /// By a dog's number in the tile.
    cats: BudgetVec<Rows>,
    /// Likewise: the dog's row and column, and the next dog at its distance.
    links: BudgetVec<(u16, u16, Link)>,
    /// By distance from the tile.
    first: BudgetSlice<Link>,
    farthest: usize,
    len: usize,
}

/// A dog's number plus one, or 0 for none.
type Link = u32;

impl Pending {
    pub fn new(board: Size, budget: &Budget) -> Result<Self, Stop> {
        let first = BudgetSlice::new((board.rows + board.cols) as usize, budget)?;
        Ok(Self {
            cats: BudgetVec::new(budget)?,
            links: BudgetVec::new(budget)?,
            first,
            farthest: 0,
            len: 0,
        })
    }

    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        (number, dog): (usize, Cell),
        corner: Cell,
        cats: Patch<S>,
    ) -> Result<(), Stop> {
        while self.cats.len() <= number {
            self.cats.push(Rows::default())?;
            self.links.push((0, 0, 0))?;
        }
        let waiting = Patch::load(simd, &self.cats[number]);
        self.cats[number] = (waiting | cats).rows();
        if waiting.is_empty() {
            let outside = |dog: u32, first: u32| {
                first.saturating_sub(dog) + dog.saturating_sub(first + SIDE - 1)
            };
            let distance = (outside(dog.row, corner.row) + outside(dog.col, corner.col)) as usize;
            let distance = distance.min(self.first.len() - 1);
            let next = std::mem::replace(&mut self.first[distance], number as Link + 1);
            self.links[number] = (dog.row as u16, dog.col as u16, next);
            self.farthest = self.farthest.max(distance);
            self.len += 1;
        }
        Ok(())
    }

    /// The farthest dog's number and cell, and its cats.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S) -> Option<(usize, Cell, Patch<S>)> {
        self.len = self.len.checked_sub(1)?;
        while self.first[self.farthest] == 0 {
            self.farthest -= 1;
        }
        let number = self.first[self.farthest] as usize - 1;
        let (row, col, next) = self.links[number];
        self.first[self.farthest] = next;
        let cats = Patch::load(simd, &std::mem::take(&mut self.cats[number]));
        Some((number, Cell::new(row.into(), col.into()), cats))
    }
}
