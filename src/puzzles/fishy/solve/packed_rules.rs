//! The rules of one level on bitboards, applied to a batch of boards at a time.
//!
//! The loops use no intrinsics. `dispatch!` compiles them once for each SIMD instruction set, and
//! the compiler vectorises them.

use fearless_simd::{Level as SimdLevel, dispatch};

use super::board::Board;
use crate::puzzles::fishy::life;
use crate::puzzles::fishy::rules::Fishy;

/// How many one-word boards are bounded side by side: enough to keep several vectors in flight.
const LANES: usize = 32;

pub struct PackedRules<const WORDS: usize> {
    pub target: Board<WORDS>,
    /// The level's cells. The bitboard may be larger.
    inside: Board<WORDS>,
    /// All the level's cells if the urchin may wait, and otherwise none.
    wait_mask: Board<WORDS>,
    simd_level: SimdLevel,
}

impl<const WORDS: usize> PackedRules<WORDS> {
    pub fn new(level: &Fishy, simd_level: SimdLevel) -> Self {
        let inside = Board::from_rows(&vec![u64::MAX >> (64 - level.side()); level.side()]);
        let wait_mask = if level.options.may_wait { inside } else { Board::EMPTY };
        Self { target: Board::from_rows(&level.target), inside, wait_mask, simd_level }
    }

    /// Where the urchin can be a day after it is on one of `cells`.
    #[inline(always)]
    pub fn destinations(&self, cells: Board<WORDS>) -> Board<WORDS> {
        (cells.neighbours() & self.inside) | (cells & self.wait_mask)
    }

    /// Moves the urchin from any of `urchins`, and empties its cell of `stepped`, a board after
    /// Life's step. Calls `visit` with each different result and the urchin's cells that give it.
    /// Every move onto water gives the same board.
    #[inline(always)]
    pub fn for_each_successor(
        &self,
        stepped: Board<WORDS>,
        urchins: Board<WORDS>,
        mut visit: impl FnMut(Board<WORDS>, Board<WORDS>),
    ) {
        let reachable = self.destinations(urchins);
        if !(reachable & !stepped).is_empty() {
            visit(stepped, reachable & !stepped);
        }
        (reachable & stepped).for_each_single(|fish| visit(stepped ^ fish, fish));
    }

    /// Steps each board by Life.
    pub fn step_life(&self, boards: &mut [Board<WORDS>]) {
        dispatch!(self.simd_level, _ => for fish in boards {
            *fish = life::next_generation(*fish, fish.row_counts()) & self.inside;
        });
    }

    /// Empties the `urchins` of each board that can't match the target on any of the next `days`.
    ///
    /// It steps two bounds that enclose every possible future board: the lower has the cells that
    /// surely have a fish, and the upper those that may. The urchin is assumed to be able to erase
    /// every cell that it could have got to. A board is pruned only if the target lies outside the
    /// bounds on every day, so no solution is lost.
    pub fn prune(&self, stepped: &[Board<WORDS>], urchins: &mut [Board<WORDS>], days: u64) {
        dispatch!(self.simd_level, _ => {
            let lanes = if WORDS == 1 { LANES } else { 1 };
            for (stepped, urchins) in stepped.chunks(lanes).zip(urchins.chunks_mut(lanes)) {
                if WORDS == 1 {
                    self.prune_lanes::<LANES>(stepped, urchins, days);
                } else {
                    self.prune_lanes::<1>(stepped, urchins, days);
                }
            }
        });
    }

    #[inline(always)]
    fn prune_lanes<const N: usize>(
        &self,
        stepped: &[Board<WORDS>],
        urchins: &mut [Board<WORDS>],
        days: u64,
    ) {
        let (mut lower_bound, mut reachable) = ([self.target; N], [Board::EMPTY; N]);
        lower_bound[..stepped.len()].copy_from_slice(stepped);
        reachable[..urchins.len()].copy_from_slice(urchins);
        let (mut upper_bound, mut prune_mask) = (lower_bound, [u64::MAX; N]);
        for days_after in (0..days).rev() {
            let mut any_pruned = 0;
            for nth in 0..N {
                reachable[nth] = self.destinations(reachable[nth]);
                lower_bound[nth] = lower_bound[nth] & !reachable[nth];
                let out_of_bounds =
                    (lower_bound[nth] & !self.target) | (self.target & !upper_bound[nth]);
                prune_mask[nth] &= u64::from(out_of_bounds.is_empty()).wrapping_sub(1);
                any_pruned |= prune_mask[nth];
            }
            if any_pruned == 0 {
                return;
            }
            if days_after == 0 {
                break;
            }
            for nth in 0..N {
                let (lower, upper) = (
                    life::thresholds(lower_bound[nth], lower_bound[nth].row_counts()),
                    life::thresholds(upper_bound[nth], upper_bound[nth].row_counts()),
                );
                lower_bound[nth] = lower.populated & !upper.overcrowded & self.inside;
                upper_bound[nth] = upper.populated & !lower.overcrowded & self.inside;
            }
        }
        for (urchins, prune_mask) in urchins.iter_mut().zip(prune_mask) {
            *urchins = *urchins & Board([!prune_mask; WORDS]);
        }
    }
}
