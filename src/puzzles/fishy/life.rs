//! Conway's Life on many cells at once: each bit of a word is a cell.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A word, or a vector of words.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// A count from 0 to 3 in every cell.
#[derive(Clone, Copy, Default)]
pub struct Count<T> {
    pub ones: T,
    pub twos: T,
}

#[inline(always)]
pub fn add<T: Bits>(a: T, b: T, c: T) -> Count<T> {
    Count { ones: a ^ b ^ c, twos: (a & b) | (c & (a ^ b)) }
}

/// Life's rule in two halves: a cell has a fish next day if it is fed and not crowded. More fish
/// can only add to either half, which is what lets a search bound the future.
pub struct Fate<T> {
    /// At least three fish are in the cell's 3×3 block.
    pub fed: T,
    /// At least four are around it.
    pub crowded: T,
}

/// From the fish in each of the three rows of every cell's block.
#[inline(always)]
pub fn fate<T: Bits>(fish: T, [above, level, below]: [Count<T>; 3]) -> Fate<T> {
    let low = add(above.ones, level.ones, below.ones);
    let high = add(above.twos, level.twos, below.twos);
    let (ones, twos, carry) = (low.ones, low.twos ^ high.ones, low.twos & high.ones);
    let (four_or_more, eight_or_more) = (high.twos | carry, high.twos & carry);
    Fate {
        fed: four_or_more | (ones & twos),
        crowded: four_or_more & (!fish | ones | twos | eight_or_more),
    }
}

#[inline(always)]
pub fn survivors<T: Bits>(fish: T, blocks: [Count<T>; 3]) -> T {
    let Fate { fed, crowded } = fate(fish, blocks);
    fed & !crowded
}

/// One step of a square board held as a word a row.
#[inline]
pub fn step(rows: &mut [u64]) {
    let inside = u64::MAX >> (64 - rows.len());
    let across = |row: u64| add(row << 1, row, row >> 1);
    let (mut above, mut level) = (Count::default(), across(rows[0]));
    for nth in 0..rows.len() {
        let below = across(rows.get(nth + 1).copied().unwrap_or(0));
        rows[nth] = survivors(rows[nth], [above, level, below]) & inside;
        (above, level) = (level, below);
    }
}
