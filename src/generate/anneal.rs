//! Simulated annealing over the candidate levels of any puzzle.

use super::{Candidate, Dice, Evaluator, Rating};
use crate::search::Stop;

/// A random walk among candidates that favours high scores.
pub struct Annealer<'a> {
    pub candidate: Box<dyn Candidate>,
    pub evaluator: Evaluator<'a>,
    pub dice: Dice,
    score: u64,
}

impl<'a> Annealer<'a> {
    pub fn new(candidate: Box<dyn Candidate>, evaluator: Evaluator<'a>, dice: Dice) -> Self {
        Self { candidate, evaluator, dice, score: 0 }
    }

    /// Tries one mutation, and gives the new rating if it is kept. See [`Dice::floor`] for the
    /// temperature.
    pub fn step(&mut self, temperature: u64) -> Result<Option<Rating>, Stop> {
        let floor = self.dice.floor(self.score, temperature);
        self.candidate.mutate(&mut self.dice);
        self.evaluator.spend(1)?;
        let rating = self.candidate.rate(&mut self.evaluator, floor)?;
        let score = rating.score(self.evaluator.spec.target_length());
        if score < floor {
            self.candidate.undo();
            return Ok(None);
        }
        self.score = score;
        Ok(Some(rating))
    }

    /// A temperature at which a board keeps changing and yet holds most of its score. A larger
    /// board has more ways to get worse, so it needs a lower one.
    pub fn working_temperature(&self) -> u64 {
        1_100_000 / (self.evaluator.spec.size.area() as u64).max(16)
    }
}
