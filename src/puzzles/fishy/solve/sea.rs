//! The rules of one level on packed boards, for many positions at a time.
//!
//! The loops here are plain, and are compiled once for each set of vector instructions.

use fearless_simd::{Level as Vectors, dispatch};

use super::board::Board;
use crate::model::Cell;
use crate::puzzles::fishy::life;
use crate::puzzles::fishy::rules::Fishy;

/// How many boards are forecast side by side: enough to fill two vectors of four small ones.
const ABREAST: usize = 8;

pub struct Sea<const WORDS: usize> {
    pub target: Board<WORDS>,
    inside: Board<WORDS>,
    /// Everywhere if the urchin may wait, and else nowhere.
    resting: Board<WORDS>,
    vectors: Vectors,
}

impl<const WORDS: usize> Sea<WORDS> {
    pub fn new(level: &Fishy, vectors: Vectors) -> Self {
        let inside = Board::of_rows(&vec![u64::MAX >> (64 - level.side()); level.side()]);
        let resting = if level.options.may_wait { inside } else { Board::EMPTY };
        Self { target: Board::of_rows(&level.target), inside, resting, vectors }
    }

    /// Where the urchin can be a day after it is on one of `cells`.
    #[inline(always)]
    pub fn reach(&self, cells: Board<WORDS>) -> Board<WORDS> {
        (cells.spread() & self.inside) | (cells & self.resting)
    }

    /// Shows `day` each different board that the urchin can leave of `grown`, with the cells on
    /// which it does so. Wherever it lands on water, it leaves the same one.
    #[inline(always)]
    pub fn erase(
        &self,
        grown: Board<WORDS>,
        urchins: Board<WORDS>,
        mut day: impl FnMut(Board<WORDS>, Board<WORDS>),
    ) {
        let reach = self.reach(urchins);
        if !(reach & !grown).is_empty() {
            day(grown, reach & !grown);
        }
        (reach & grown).cells().map(Board::only).for_each(|fish| day(grown ^ fish, fish));
    }

    /// Steps each board by Life.
    pub fn grow(&self, boards: &mut [Board<WORDS>]) {
        dispatch!(self.vectors, _ => for fish in boards {
            *fish = life::survivors(*fish, fish.blocks()) & self.inside;
        });
    }

    /// Empties the `urchins` of each board that can't reach the target in any of the next `days`.
    ///
    /// It follows two boards that enclose every possible future: the cells that surely have a fish,
    /// and those that may. The urchin is taken to be everywhere that it could have got to.
    pub fn forecast(&self, grown: &[Board<WORDS>], urchins: &mut [Board<WORDS>], days: u64) {
        dispatch!(self.vectors, _ => {
            let abreast = if WORDS == 1 { ABREAST } else { 1 };
            for (grown, urchins) in grown.chunks(abreast).zip(urchins.chunks_mut(abreast)) {
                if WORDS == 1 {
                    self.forecast_abreast::<ABREAST>(grown, urchins, days);
                } else {
                    self.forecast_abreast::<1>(grown, urchins, days);
                }
            }
        });
    }

    #[inline(always)]
    fn forecast_abreast<const N: usize>(
        &self,
        grown: &[Board<WORDS>],
        urchins: &mut [Board<WORDS>],
        days: u64,
    ) {
        let (mut sure, mut reach) = ([self.target; N], [Board::EMPTY; N]);
        sure[..grown.len()].copy_from_slice(grown);
        reach[..urchins.len()].copy_from_slice(urchins);
        let (mut maybe, mut hopeless) = (sure, [u64::MAX; N]);
        for _ in 0..days {
            for nth in 0..N {
                reach[nth] = self.reach(reach[nth]);
                let (least, most) = (sure[nth] & !reach[nth], maybe[nth]);
                let misfits = (least & !self.target) | (self.target & !most);
                hopeless[nth] &= u64::from(misfits.is_empty()).wrapping_sub(1);
                let (least, most) =
                    (life::fate(least, least.blocks()), life::fate(most, most.blocks()));
                sure[nth] = least.fed & !most.crowded & self.inside;
                maybe[nth] = most.fed & !least.crowded & self.inside;
            }
            if hopeless.iter().fold(0, |any, flag| any | flag) == 0 {
                return;
            }
        }
        for (urchins, hopeless) in urchins.iter_mut().zip(hopeless) {
            *urchins = *urchins & Board([!hopeless; WORDS]);
        }
    }
}

/// Any one of the cells of a board that has some.
pub fn any_cell<const WORDS: usize>(board: Board<WORDS>) -> Cell {
    board.cells().next().expect("a board with a cell")
}
