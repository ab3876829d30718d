//! Randomness that is the same on every platform.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::model::{Cell, CellSet, Move, Size};

/// A seeded random number generator. Libraries may change their distributions between versions,
/// and only the cipher's raw output is stable, so every roll is derived from that in integers.
#[derive(Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut cipher = ChaCha8Rng::seed_from_u64(seed);
        cipher.set_stream(stream);
        Self(cipher)
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    pub fn up_to(&mut self, most: u64) -> u64 {
        self.below(most + 1)
    }

    pub fn between(&mut self, least: u64, most: u64) -> u64 {
        least + self.up_to(most - least)
    }

    /// A number of rows or columns.
    pub fn side(&mut self, least: u32, most: u32) -> u32 {
        self.between(least.into(), most.into()) as u32
    }

    /// A size that fits in `size`.
    pub fn within(&mut self, size: Size) -> Size {
        Size::new(self.side(1, size.rows), self.side(1, size.cols))
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    pub fn cell(&mut self, size: Size) -> Cell {
        size.cell(self.index(size.area()))
    }

    /// `count` different cells.
    pub fn cells(&mut self, size: Size, count: usize) -> Vec<Cell> {
        let mut taken = CellSet::new(size);
        std::iter::repeat_with(|| self.cell(size))
            .filter(|&c| taken.insert(c))
            .take(count)
            .collect()
    }

    /// A new cell for a piece at `from`: half of the time a neighbour, and otherwise any.
    pub fn nearby_or_any_cell(&mut self, size: Size, from: Cell) -> Cell {
        let neighbour = size.step(from, self.pick(&Move::STEPS)).filter(|_| self.percent(50));
        neighbour.unwrap_or_else(|| self.cell(size))
    }

    /// The lowest score that annealing accepts this time, after `score`.
    ///
    /// A mutation that loses `temperature` millionths of the score is kept half of the time.
    /// Because that is a fraction, one temperature suits short levels and long ones alike.
    pub fn floor(&mut self, score: u64, temperature: u64) -> u64 {
        let tolerance = temperature * self.neg_log2_uniform() / 256;
        score * 1_000_000 / (1_000_000 + tolerance)
    }

    /// About `-log2` of a uniform fraction, in 256ths. It is interpolated linearly between powers
    /// of two.
    pub fn neg_log2_uniform(&mut self) -> u64 {
        let word = self.word() | 1;
        let halvings = word.leading_zeros();
        256 * u64::from(halvings + 1) - (word << halvings << 1 >> 56)
    }

    /// Calls `open` with each step of a random depth-first tree that spans the board: a labyrinth
    /// of long corridors.
    pub fn labyrinth(&mut self, size: Size, mut open: impl FnMut(Cell, Move)) {
        let mut stack = vec![self.cell(size)];
        let mut visited = CellSet::of(size, [stack[0]]);
        while let Some(&from) = stack.last() {
            let is_fresh = |mv: &Move| size.step(from, *mv).is_some_and(|to| !visited.contains(to));
            let mut fresh = Move::STEPS.into_iter().filter(is_fresh);
            let nth = self.index(fresh.clone().count());
            let Some(mv) = fresh.nth(nth) else {
                stack.pop();
                continue;
            };
            open(from, mv);
            visited.insert(from.moved(mv));
            stack.push(from.moved(mv));
        }
    }
}
