//! Random choices that depend on the seed alone.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::level::{Cell, Size};

/// Every choice takes one word of the stream, whatever the width of `usize`.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number from 0 to `most`.
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * (u128::from(most) + 1)) >> 64) as u64
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.up_to((most - least).into()) as u32
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.up_to(99) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.up_to(choices.len() as u64 - 1) as usize]
    }

    pub fn cell(&mut self, size: Size) -> Cell {
        Cell::new(self.between(0, size.rows - 1), self.between(0, size.cols - 1))
    }

    /// A size that fits in `size`.
    pub fn within(&mut self, size: Size) -> Size {
        Size::new(self.between(1, size.rows), self.between(1, size.cols))
    }
}
