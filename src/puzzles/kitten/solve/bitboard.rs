//! A set of cells in a square of 32×32, held in two SIMD vectors with a lane per row.
//!
//! A *line* is a row or a column. A set of lines is a `u32` with a bit for each.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::{Simd, mask32x16, prelude::*, u32x16};

use crate::model::Move;
use crate::platform::prefetch;

pub const SIDE: u32 = 32;

/// A bitboard as it is stored in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))] // so that it takes two cache lines, and not three
pub struct Rows([[u32; 16]; 2]);

// SAFETY: it is only words.
unsafe impl bytemuck::Zeroable for Rows {}

impl Rows {
    pub fn from_fn(row: impl Fn(u32) -> u32) -> Self {
        Self([0, 16].map(|first| std::array::from_fn(|nth| row(first + nth as u32))))
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.0[0]);
        prefetch(&self.0[1]);
    }

    pub fn row(&self, row: u32) -> u32 {
        self.0.as_flattened()[row as usize]
    }
}

/// The upper and the lower half.
#[derive(Clone, Copy)]
pub struct Bitboard<S: Simd>(u32x16<S>, u32x16<S>);

impl<S: Simd> Bitboard<S> {
    #[inline(always)]
    pub fn load(simd: S, Rows([upper, lower]): &Rows) -> Self {
        Self(u32x16::load_array_ref(simd, upper), u32x16::load_array_ref(simd, lower))
    }

    #[inline(always)]
    pub fn rows(self) -> Rows {
        Rows([self.0.to_array(), self.1.to_array()])
    }

    /// The cells that are both in one of `rows` and in one of `cols`.
    #[inline(always)]
    pub fn from_lines(simd: S, rows: u32, cols: u32) -> Self {
        let (cols, none) = (u32x16::splat(simd, cols), u32x16::splat(simd, 0));
        let upper = mask32x16::from_bitmask(simd, (rows & 0xFFFF).into());
        let lower = mask32x16::from_bitmask(simd, (rows >> 16).into());
        Self(upper.select(cols, none), lower.select(cols, none))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.0 | self.1).simd_eq(0).all_true()
    }

    /// A bit for each row that has a cell.
    #[inline(always)]
    pub fn used_rows(self) -> u32 {
        !(self.0.simd_eq(0).to_bitmask() | self.1.simd_eq(0).to_bitmask() << 16) as u32
    }

    /// A bit for each column that has a cell.
    #[inline(always)]
    pub fn used_cols(self) -> u32 {
        (self.0 | self.1).to_array().into_iter().fold(0, |all, row| all | row)
    }

    /// The cells that are one step from one of these.
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        let Self(upper, lower) = self;
        Self(
            upper << 1 | upper >> 1 | upper.shift_elements_right::<1>(0) | upper.slide::<1>(lower),
            lower << 1 | lower >> 1 | upper.slide::<15>(lower) | lower.shift_elements_left::<1>(0),
        )
    }

    /// The cells from which `step` leaves the square, as a bit for each cell along that edge.
    #[inline(always)]
    pub fn edge(self, step: Move) -> u32 {
        match step {
            Move::Up => self.0[0],
            Move::Down => self.1[15],
            Move::Left => Self(self.0 & 1, self.1 & 1).used_rows(),
            _ => Self(self.0 >> (SIDE - 1), self.1 >> (SIDE - 1)).used_rows(),
        }
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        (self.0.count_ones() + self.1.count_ones()).reduce_sum().into()
    }
}

/// The rows and columns in which cats arrive when they `step` in from the `edge` of the next
/// square.
#[inline(always)]
pub fn entry_lines(step: Move, edge: u32) -> (u32, u32) {
    let (first, last) = (1, 1 << (SIDE - 1));
    match step {
        Move::Up => (last, edge),
        Move::Down => (first, edge),
        Move::Left => (edge, last),
        _ => (edge, first),
    }
}

impl<S: Simd> BitAnd for Bitboard<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl<S: Simd> BitOr for Bitboard<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
}

impl<S: Simd> Sub for Bitboard<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0, self.1 & !other.1)
    }
}
