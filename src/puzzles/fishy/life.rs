//! Conway's Life, bit-parallel: each bit of a word is a cell, and neighbours are counted by adders
//! made of bitwise operations.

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

/// A count from 0 to 3 for every cell, as two bit planes.
#[derive(Clone, Copy, Default)]
pub struct Count<T> {
    pub ones: T,
    pub twos: T,
}

/// For every cell, how many of `a`, `b` and `c` have it set.
#[inline(always)]
pub fn full_adder<T: Bits>(a: T, b: T, c: T) -> Count<T> {
    Count { ones: a ^ b ^ c, twos: (a & b) | (c & (a ^ b)) }
}

/// Life's rule as two tests: a cell has a fish next day if it is `populated` and not `overcrowded`.
/// Both are monotone (adding fish never unsets either), which lets a search bound future boards.
pub struct Thresholds<T> {
    /// At least three fish are in the cell's 3×3 block.
    pub populated: T,
    /// At least four of the cell's eight neighbours have a fish.
    pub overcrowded: T,
}

/// Takes the board, and the number of fish in each of the three rows of every cell's 3×3 block.
#[inline(always)]
pub fn thresholds<T: Bits>(fish: T, [above, middle, below]: [Count<T>; 3]) -> Thresholds<T> {
    let low = full_adder(above.ones, middle.ones, below.ones);
    let high = full_adder(above.twos, middle.twos, below.twos);
    let (ones, twos, carry) = (low.ones, low.twos ^ high.ones, low.twos & high.ones);
    let (four_or_more, eight_or_more) = (high.twos | carry, high.twos & carry);
    Thresholds {
        populated: four_or_more | (ones & twos),
        overcrowded: four_or_more & (!fish | ones | twos | eight_or_more),
    }
}

#[inline(always)]
pub fn next_generation<T: Bits>(fish: T, row_counts: [Count<T>; 3]) -> T {
    let Thresholds { populated, overcrowded } = thresholds(fish, row_counts);
    populated & !overcrowded
}

/// Advances a square board, held as one word per row, by one generation.
#[inline]
pub fn step(rows: &mut [u64]) {
    let row_mask = u64::MAX >> (64 - rows.len());
    let count_row = |row: u64| full_adder(row << 1, row, row >> 1);
    let (mut above, mut middle) = (Count::default(), count_row(rows[0]));
    for nth in 0..rows.len() {
        let below = count_row(rows.get(nth + 1).copied().unwrap_or(0));
        rows[nth] = next_generation(rows[nth], [above, middle, below]) & row_mask;
        (above, middle) = (middle, below);
    }
}
