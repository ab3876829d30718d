//! The bits of a position, and which rules may have something to do on it.

use std::ops::Range;

use super::super::bits::Bits;
use super::super::compile::Picture;
use super::program::{Address, Probe, Program, Wakes, Write};

#[derive(Clone)]
pub struct Board {
    pub words: Vec<u64>,
    /// A bit for each rule that may match, then one for each lane in which something may move.
    pub awake: Vec<u64>,
}

impl Board {
    pub fn new(program: &Program, picture: &Picture) -> Self {
        let mut words = vec![0; program.layout.words];
        for (cells, plane) in picture.iter().zip(&program.layout.objects) {
            if let Some(plane) = plane {
                words[plane * program.grid.words()..][..program.grid.words()]
                    .copy_from_slice(cells.words());
            }
        }
        Self { words, awake: program.wakes.at_rest.clone() }
    }

    pub fn picture(&self, program: &Program) -> Picture {
        let words = program.grid.words();
        let cells = |plane: &Option<usize>| {
            Bits::from_words(&self.words[plane.unwrap_or(0) * words..][..words])
        };
        program.layout.objects.iter().map(cells).collect()
    }

    /// The 64 bits from `at` on.
    #[inline(always)]
    fn window(&self, at: usize) -> u64 {
        let pair = &self.words[at / 64..at / 64 + 2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (at % 64)) as u64
    }

    /// Of the 64 cells from `first` on, those among `cells` at which `probe` matches.
    #[inline(always)]
    fn sift(&self, probe: &Probe, first: usize, mut cells: u64) -> u64 {
        let mut clause = 0;
        for literal in &probe.literals {
            if cells == 0 {
                break;
            }
            clause |=
                self.window(literal.at as usize + first) ^ u64::from(literal.value).wrapping_sub(1);
            if literal.ends_clause {
                cells &= std::mem::take(&mut clause);
            }
        }
        cells
    }

    /// Fills the plane `found` with the matches of `probe`, and tells whether there are any.
    #[inline(always)]
    pub fn find(&self, probe: &Probe, found: &mut [u64]) -> bool {
        let mut any = 0;
        for (word, (found, &sites)) in found.iter_mut().zip(&probe.sites).enumerate() {
            *found = self.sift(probe, word * 64, sites);
            any |= *found;
        }
        any != 0
    }

    /// Whether `probe`, which matched at `cell`, still does.
    #[inline]
    pub fn still_matches(&self, probe: &Probe, cell: usize) -> bool {
        self.sift(probe, cell, 1) != 0
    }

    /// Makes `write` for each of `cells`, which count from `first`. Tells whether a bit changed.
    #[inline(always)]
    pub fn write(&mut self, wakes: &Wakes, write: Write, first: usize, cells: u64) -> bool {
        let at = write.at as usize + first;
        let flips = cells & (self.window(at) ^ u64::from(write.value).wrapping_neg());
        if flips != 0 {
            let spread = u128::from(flips) << (at % 64);
            self.words[at / 64] ^= spread as u64;
            self.words[at / 64 + 1] ^= (spread >> 64) as u64;
            self.wake(wakes, write.plane as usize, write.value);
        }
        flips != 0
    }

    #[inline(always)]
    pub fn flip(&mut self, at: Address) {
        self.words[at as usize / 64] ^= 1 << (at % 64);
    }

    /// Notes that a bit of `plane` has turned to `value`.
    #[inline(always)]
    pub fn wake(&mut self, wakes: &Wakes, plane: usize, value: bool) {
        let set = &wakes.sets[(2 * plane + usize::from(value)) * wakes.words..];
        self.awake.iter_mut().zip(set).for_each(|(awake, woken)| *awake |= woken);
    }

    #[inline(always)]
    pub fn sleep(&mut self, index: usize) {
        self.awake[index / 64] &= !(1 << (index % 64));
    }

    /// Brings the rules up to date after all motions were cleared.
    #[inline]
    pub fn come_to_rest(&mut self, wakes: &Wakes) {
        for ((awake, at_rest), shy) in
            self.awake.iter_mut().zip(&wakes.at_rest).zip(&wakes.motion_shy)
        {
            *awake = *awake & at_rest | shy;
        }
    }

    /// The first of `range` that is awake.
    #[inline(always)]
    pub fn next_awake(&self, Range { mut start, end }: Range<usize>) -> Option<usize> {
        while start < end {
            let rest = self.awake[start / 64] >> (start % 64);
            if rest != 0 {
                return Some(start + rest.trailing_zeros() as usize).filter(|&index| index < end);
            }
            start = (start | 63) + 1;
        }
        None
    }

    /// Takes on the position of `other`. Neither may have anything in motion.
    #[inline]
    pub fn copy_from(&mut self, other: &Self, program: &Program) {
        let changing = program.layout.changing.clone();
        self.words[changing.clone()].copy_from_slice(&other.words[changing]);
        self.awake.copy_from_slice(&other.awake);
    }

    #[inline]
    pub fn same_position(&self, other: &Self, program: &Program) -> bool {
        let changing = program.layout.changing.clone();
        self.words[changing.clone()] == other.words[changing]
    }
}
