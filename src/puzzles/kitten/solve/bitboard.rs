//! A set of cells in a square of 16×16, held in one SIMD vector with a lane per row.
//!
//! A *line* is a row or a column. A set of lines is a `u16` with a bit for each.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::{Simd, mask16x16, prelude::*, u16x16};

use crate::model::Move;

pub const SIDE: u32 = 16;

/// A bitboard as it is stored in memory.
pub type Rows = [u16; SIDE as usize];

#[derive(Clone, Copy)]
pub struct Bitboard<S: Simd>(u16x16<S>);

impl<S: Simd> Bitboard<S> {
    #[inline(always)]
    pub fn load(simd: S, rows: &Rows) -> Self {
        Self(u16x16::load_array_ref(simd, rows))
    }

    #[inline(always)]
    pub fn rows(self) -> Rows {
        self.0.to_array()
    }

    /// The cells that are both in one of `rows` and in one of `cols`.
    #[inline(always)]
    pub fn from_lines(simd: S, rows: u16, cols: u16) -> Self {
        let rows = mask16x16::from_bitmask(simd, rows.into());
        Self(rows.select(u16x16::splat(simd, cols), u16x16::splat(simd, 0)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.simd_eq(0).all_true()
    }

    /// A bit for each row that has a cell.
    #[inline(always)]
    pub fn used_rows(self) -> u16 {
        !self.0.simd_eq(0).to_bitmask() as u16
    }

    /// A bit for each column that has a cell.
    #[inline(always)]
    pub fn used_cols(self) -> u16 {
        let merged =
            bytemuck::cast::<Rows, [u64; 4]>(self.rows()).iter().fold(0, |all, word| all | word);
        let halves = merged | merged >> 32;
        (halves | halves >> 16) as u16
    }

    /// The cells that are one step from one of these.
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        let rows = self.0;
        Self(
            rows << 1
                | rows >> 1
                | rows.shift_elements_left::<1>(0)
                | rows.shift_elements_right::<1>(0),
        )
    }

    /// The cells from which `step` leaves the square, as a bit for each cell along that edge.
    #[inline(always)]
    pub fn edge(self, step: Move) -> u16 {
        match step {
            Move::Up => self.0[0],
            Move::Down => self.0[SIDE as usize - 1],
            Move::Left => Self(self.0 & 1).used_rows(),
            _ => Self(self.0 >> (SIDE - 1)).used_rows(),
        }
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        bytemuck::cast::<Rows, [u64; 4]>(self.rows())
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }
}

/// The rows and columns in which cats arrive when they `step` in from the `edge` of the next
/// square.
#[inline(always)]
pub fn entry_lines(step: Move, edge: u16) -> (u16, u16) {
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
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Bitboard<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Sub for Bitboard<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
