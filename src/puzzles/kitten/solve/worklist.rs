//! One thread's worklist: the states of a tile that are yet to be expanded, as a bitboard of cats
//! for each dog.
//!
//! It is a bucket queue on the dog's distance from the tile, farthest first. A dog only ever comes
//! nearer to a tile's cats, so this order lets all the cats that draw a dog to one cell collect in
//! one bitboard before any of them is expanded.

use fearless_simd::Simd;

use super::bitboard::{Bitboard, Rows, SIDE};

use crate::model::{Cell, Size};
use crate::search::{Budget, BudgetSlice, BudgetVec, Stop};

/// It is reused from tile to tile. In between it is empty, with `cats` and `heads` all zeros.
#[repr(align(128))] // so that those of two threads never share a cache line
pub struct Worklist {
    /// By dog index: the queued cats.
    cats: BudgetVec<Rows>,
    /// By dog index: the dog's row and column, and the next dog in its bucket.
    links: BudgetVec<(u16, u16, Link)>,
    /// By distance from the tile: the first dog in that bucket.
    heads: BudgetSlice<Link>,
    /// No bucket past this one has a dog.
    farthest: usize,
    /// The number of dogs queued.
    len: usize,
}

/// A dog index plus one, or 0 for none.
type Link = u32;

impl Worklist {
    pub fn new(board: Size, budget: &Budget) -> Result<Self, Stop> {
        let heads = BudgetSlice::new((board.rows + board.cols) as usize, budget)?;
        Ok(Self {
            cats: BudgetVec::new(budget)?,
            links: BudgetVec::new(budget)?,
            heads,
            farthest: 0,
            len: 0,
        })
    }

    /// Queues `cats` with `dog`, for the tile at `origin`.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        (dog_index, dog): (usize, Cell),
        origin: Cell,
        cats: Bitboard<S>,
    ) -> Result<(), Stop> {
        while self.cats.len() <= dog_index {
            self.cats.push(Rows::default())?;
            self.links.push((0, 0, 0))?;
        }
        let queued = Bitboard::load(simd, &self.cats[dog_index]);
        self.cats[dog_index] = (queued | cats).rows();
        if queued.is_empty() {
            let distance_outside = |dog: u32, start: u32| {
                start.saturating_sub(dog) + dog.saturating_sub(start + SIDE - 1)
            };
            let distance = (distance_outside(dog.row, origin.row)
                + distance_outside(dog.col, origin.col)) as usize;
            let distance = distance.min(self.heads.len() - 1);
            let next = std::mem::replace(&mut self.heads[distance], dog_index as Link + 1);
            self.links[dog_index] = (dog.row as u16, dog.col as u16, next);
            self.farthest = self.farthest.max(distance);
            self.len += 1;
        }
        Ok(())
    }

    /// Removes the farthest dog. Returns its index, its cell and its cats.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> Option<(usize, Cell, Bitboard<S>)> {
        self.len = self.len.checked_sub(1)?;
        while self.heads[self.farthest] == 0 {
            self.farthest -= 1;
        }
        let dog_index = self.heads[self.farthest] as usize - 1;
        let (row, col, next) = self.links[dog_index];
        self.heads[self.farthest] = next;
        let cats = Bitboard::load(simd, &std::mem::take(&mut self.cats[dog_index]));
        Some((dog_index, Cell::new(row.into(), col.into()), cats))
    }
}
