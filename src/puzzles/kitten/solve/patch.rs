//! A set of cells in a square of 16×16: one vector, with a lane a row.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::{Simd, mask16x16, prelude::*, u16x16};

use crate::model::Move;

pub const SIDE: u32 = 16;

/// A patch at rest.
pub type Rows = [u16; SIDE as usize];

#[derive(Clone, Copy)]
pub struct Patch<S: Simd>(u16x16<S>);

impl<S: Simd> Patch<S> {
    #[inline(always)]
    pub fn load(simd: S, rows: &Rows) -> Self {
        Self(u16x16::load_array_ref(simd, rows))
    }

    #[inline(always)]
    pub fn rows(self) -> Rows {
        self.0.to_array()
    }

    /// The cells that are in one of `rows` and in one of `cols`, each given as a bit a line.
    #[inline(always)]
    pub fn crossing(simd: S, rows: u16, cols: u16) -> Self {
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
        let quads =
            bytemuck::cast::<Rows, [u64; 4]>(self.rows()).iter().fold(0, |all, quad| all | quad);
        let pairs = quads | quads >> 32;
        (pairs | pairs >> 16) as u16
    }

    /// The cells that are one step from one of these.
    #[inline(always)]
    pub fn spread(self) -> Self {
        let rows = self.0;
        Self(
            rows << 1
                | rows >> 1
                | rows.shift_elements_left::<1>(0)
                | rows.shift_elements_right::<1>(0),
        )
    }

    /// The line of cells from which `step` leaves the patch.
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
            .map(|quad| u64::from(quad.count_ones()))
            .sum()
    }
}

/// The rows and the columns on which cats land when they `step` in from the `edge` of another patch.
#[inline(always)]
pub fn landing(step: Move, edge: u16) -> (u16, u16) {
    let (first, last) = (1, 1 << (SIDE - 1));
    match step {
        Move::Up => (last, edge),
        Move::Down => (first, edge),
        Move::Left => (edge, last),
        _ => (edge, first),
    }
}

impl<S: Simd> BitAnd for Patch<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Patch<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Sub for Patch<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
