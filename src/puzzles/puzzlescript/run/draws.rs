//! The outcomes of chance.

use crate::generate::Dice;

/// By default every draw has its first outcome, so that a move depends on the position alone.
#[derive(Clone, Default)]
pub struct Draws(Option<Box<Dice>>);

impl Draws {
    pub fn random(seed: u64) -> Self {
        Self(Some(Box::new(Dice::new(seed, 0))))
    }

    pub fn are_random(&self) -> bool {
        self.0.is_some()
    }

    /// One of `count` outcomes, from 0.
    pub fn pick(&mut self, count: usize) -> usize {
        self.0.as_mut().map_or(0, |dice| (dice.word() % count as u64) as usize)
    }

    /// One of several outcomes, each as likely as its weight.
    pub fn pick_weighted(&mut self, weights: &[f64]) -> usize {
        let fraction = self.pick(1 << 30) as f64 / f64::from(1 << 30);
        let mut left = fraction * weights.iter().sum::<f64>();
        let is_picked = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_picked).unwrap_or(0)
    }
}
