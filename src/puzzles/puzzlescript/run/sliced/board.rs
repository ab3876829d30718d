//! A board for each lane, and the matching and writing of patterns on them.

use std::ops::Range;

use super::lanes::Lanes;
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::run::board::{Board, straddling};
use crate::puzzles::puzzlescript::run::program::{Literal, ObjectQuery, Pattern, Program, Write};

pub struct SlicedBoard {
    /// For each bit of a plain board, the lanes that have it.
    bits: Box<[Lanes]>,
    /// A plain board of the bits that any lane has. Positions that are searched together are much
    /// alike, so this rules out most cells.
    pub union: Box<[u64]>,
}

impl SlicedBoard {
    /// The first `words` of `board`, in every lane.
    pub fn new(board: &Board, words: usize) -> Self {
        let bits = (0..64 * words).map(|at| Lanes::all_if(board.bit(at))).collect();
        Self { bits, union: board.words[..words].into() }
    }

    #[inline(always)]
    pub fn bit(&self, at: usize) -> Lanes {
        self.bits[at]
    }

    #[inline(always)]
    pub fn flip(&mut self, at: usize, lanes: Lanes) {
        self.bits[at] ^= lanes;
        let (word, is_set) = (&mut self.union[at / 64], !self.bits[at].is_empty());
        *word = *word & !(1 << (at % 64)) | u64::from(is_set) << (at % 64);
    }

    /// Clears a bit, and gives the lanes that had it.
    #[inline(always)]
    pub fn take(&mut self, at: usize) -> Lanes {
        self.union[at / 64] &= !(1 << (at % 64));
        std::mem::take(&mut self.bits[at])
    }

    /// The cells of one word of a plane at which `pattern` may match in some lane.
    #[inline(always)]
    pub fn candidates(&self, pattern: &Pattern, word: usize) -> u64 {
        let may_hold = |literal: &Literal| {
            let (start, shift) = (literal.at as usize / 64 + word, literal.at % 64);
            straddling(self.union[start], self.union[start + 1], shift)
                | u64::from(literal.value).wrapping_sub(1)
        };
        let [one, two] = &pattern.guard;
        let (mut cells, mut clause) =
            (pattern.start_cells[word] & may_hold(one) & may_hold(two), 0);
        for literal in &pattern.literals {
            if cells == 0 {
                break;
            }
            clause |= may_hold(literal);
            if literal.ends_clause {
                cells &= std::mem::take(&mut clause);
            }
        }
        cells
    }

    /// Those of `lanes` in which `pattern` matches at `cell`, which is one of its start cells.
    #[inline(always)]
    pub fn matches(&self, pattern: &Pattern, cell: usize, mut lanes: Lanes) -> Lanes {
        let holds = |literal: &Literal| {
            self.bit(literal.at as usize + cell) ^ Lanes::all_if(!literal.value)
        };
        lanes &= holds(&pattern.guard[0]) & holds(&pattern.guard[1]);
        if lanes.is_empty() {
            return lanes;
        }
        let mut clause = Lanes::NONE;
        for literal in &pattern.literals {
            clause |= holds(literal);
            if literal.ends_clause {
                lanes &= std::mem::take(&mut clause);
            }
        }
        lanes
    }

    /// Applies `writes` at `cell` in `lanes`. Gives those in which a bit changed.
    #[inline(always)]
    pub fn write(&mut self, writes: &[Write], cell: usize, lanes: Lanes) -> Lanes {
        let mut changed = Lanes::NONE;
        for write in writes {
            let at = write.at as usize + cell;
            let flips = lanes & (self.bit(at) ^ Lanes::all_if(write.value));
            self.flip(at, flips);
            changed |= flips;
        }
        changed
    }

    /// The lanes in which `query` finds something at `cell`.
    #[inline(always)]
    pub fn query(&self, query: &ObjectQuery, cell: usize) -> Lanes {
        let planes = query.starts.iter().map(|start| self.bit(64 * start + cell));
        if query.needs_all {
            planes.fold(Lanes::all_if(true), |all, next| all & next)
        } else {
            planes.fold(Lanes::NONE, |any, next| any | next)
        }
    }

    /// The cells at which `query` may find something in some lane.
    pub fn cells(&self, program: &Program, query: &ObjectQuery) -> impl Iterator<Item = usize> {
        (0..program.grid.words()).flat_map(move |word| {
            ones(query.cells(&self.union, word)).map(move |bit| 64 * word + bit)
        })
    }

    /// Calls `visit` with the bits of `words` that may differ from those of `other`, and the lanes
    /// in which each does.
    #[inline(always)]
    pub fn compare(&self, other: &Self, words: Range<usize>, mut visit: impl FnMut(usize, Lanes)) {
        for word in words {
            for at in ones(self.union[word] | other.union[word]).map(|bit| 64 * word + bit) {
                visit(at, self.bits[at] ^ other.bits[at]);
            }
        }
    }

    /// Copies `words` of `other`.
    pub fn copy_from(&mut self, other: &Self, words: Range<usize>) {
        for word in words {
            for at in ones(self.union[word] | other.union[word]).map(|bit| 64 * word + bit) {
                self.bits[at] = other.bits[at];
            }
            self.union[word] = other.union[word];
        }
    }

    /// Likewise, but only in `lanes`.
    pub fn copy_lanes_from(&mut self, other: &Self, words: Range<usize>, lanes: Lanes) {
        for word in words {
            for at in ones(self.union[word] | other.union[word]).map(|bit| 64 * word + bit) {
                self.flip(at, (self.bits[at] ^ other.bits[at]) & lanes);
            }
        }
    }
}
