//! One thread's worklist: the states of a tile that are yet to be expanded, as a bitboard of cats
//! for each dog.
//!
//! It is a bucket queue on the dog's distance from the tile, farthest first. A dog only ever comes
//! nearer to a tile's cats, so this order lets all the cats that draw a dog to one cell collect in
//! one bitboard before any of them is expanded.

use fearless_simd::Simd;

use super::bitboard::{Bitboard, Rows, SIDE};
use super::dog_moves::CatGroup;

use crate::model::{Cell, Size};
use crate::search::{Budget, BudgetSlice, BudgetVec, Stop};

/// It is reused from tile to tile. In between it is empty, with `places` and `heads` all zeros.
#[repr(align(128))] // so that those of two threads never share a cache line
pub struct Worklist {
    /// By dog index: its entry, if it is queued.
    places: BudgetVec<Link>,
    /// By entry: the queued cats. Entries are reused, so that few are ever in the cache.
    cats: BudgetVec<Rows>,
    /// By entry: the dog's index, row and column, and the next entry of its bucket or of `free`.
    entries: BudgetVec<(u32, u16, u16, Link)>,
    free: Link,
    /// By distance from the tile: the first entry in that bucket.
    heads: BudgetSlice<Link>,
    /// No bucket past this one has a dog.
    farthest: usize,
    /// The number of dogs queued.
    len: usize,
    /// Scratch space for incoming cats, each group with the index of its dog.
    pub arrivals: Vec<(CatGroup, usize)>,
}

/// An entry's index plus one, or 0 for none.
type Link = u32;

impl Worklist {
    pub fn new(board: Size, budget: &Budget) -> Result<Self, Stop> {
        let heads = BudgetSlice::new((board.rows + board.cols) as usize, budget)?;
        Ok(Self {
            cats: BudgetVec::new(budget)?,
            places: BudgetVec::new(budget)?,
            entries: BudgetVec::new(budget)?,
            free: 0,
            arrivals: Vec::new(),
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
        while self.places.len() <= dog_index {
            self.places.push(0)?;
        }
        if let Some(entry) = (self.places[dog_index] as usize).checked_sub(1) {
            self.cats[entry] = (Bitboard::load(simd, &self.cats[entry]) | cats).rows();
            return Ok(());
        }
        if self.free == 0 {
            self.cats.push(Rows::default())?;
            self.entries.push((0, 0, 0, 0))?;
            self.free = self.entries.len() as Link;
        }
        let outside =
            |dog: u32, start: u32| start.saturating_sub(dog) + dog.saturating_sub(start + SIDE - 1);
        let distance = (outside(dog.row, origin.row) + outside(dog.col, origin.col)) as usize;
        let distance = distance.min(self.heads.len() - 1);
        let (link, entry) = (self.free, self.free as usize - 1);
        self.free = self.entries[entry].3;
        let next = std::mem::replace(&mut self.heads[distance], link);
        self.entries[entry] = (dog_index as u32, dog.row as u16, dog.col as u16, next);
        (self.places[dog_index], self.cats[entry]) = (link, cats.rows());
        self.farthest = self.farthest.max(distance);
        self.len += 1;
        Ok(())
    }

    /// Removes the farthest dog. Returns its index, its cell and its cats.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> Option<(usize, Cell, Bitboard<S>)> {
        self.len = self.len.checked_sub(1)?;
        while self.heads[self.farthest] == 0 {
            self.farthest -= 1;
        }
        let (link, entry) = (self.heads[self.farthest], self.heads[self.farthest] as usize - 1);
        let (dog_index, row, col, next) = self.entries[entry];
        self.heads[self.farthest] = next;
        self.entries[entry].3 = std::mem::replace(&mut self.free, link);
        self.places[dog_index as usize] = 0;
        let dog = Cell::new(row.into(), col.into());
        Some((dog_index as usize, dog, Bitboard::load(simd, &self.cats[entry])))
    }
}
