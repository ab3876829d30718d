//! Simulated annealing over the drafts of any puzzle.

use super::{Dice, Evaluator, Pattern};
use crate::search::Stop;

/// A level that is being worked on. Only `body` and `pattern` may allocate every time.
pub trait Candidate {
    /// Makes a small random change.
    fn mutate(&mut self, dice: &mut Dice);

    /// Takes the last tweak back. The goal is stale until the draft is rated again.
    fn undo(&mut self);

    /// Moves the goal to where it suits the order best, and rates the level so made. It may stop
    /// at any rating that scores under `floor`.
    fn rate(&mut self, evaluator: &mut Evaluator, floor: u64) -> Result<Rating, Stop>;

    /// The level, as its reader takes it.
    fn body(&self) -> String;

    fn pattern(&self) -> Pattern;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    /// Of the shortest solution. For an unsolvable level, how long the player can struggle.
    pub length: u64,
    /// How many of the marks of a level worth playing it lacks.
    pub flaws: u32,
}

impl Rating {
    /// For a draft that no goal makes the format of level ordered.
    pub const USELESS: Self = Self { length: 0, flaws: 1 };

    /// Length counts until it is `enough`, and each flaw costs an eighth.
    pub fn score(self, target_length: u64) -> u64 {
        (0..self.flaws).fold(self.length.min(target_length) << 8, |score, _| score - score / 8)
    }
}

/// A random walk among drafts that favours high scores.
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

    /// Tries one tweak, and gives the new rating if it is kept.
    ///
    /// A tweak that loses `heat` millionths of the score is kept half of the time. Being a share,
    /// one heat suits short levels and long ones alike.
    pub fn step(&mut self, temperature: u64) -> Result<Option<Rating>, Stop> {
        let tolerance = temperature * self.dice.neg_log2_uniform() / 256;
        let floor = self.score * 1_000_000 / (1_000_000 + tolerance);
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

    /// The heat at which a board stays fluid and yet keeps most of what it has gained. A larger
    /// board has more ways to get worse, so it has to be cooler.
    pub fn working_temperature(&self) -> u64 {
        1_100_000 / (self.evaluator.spec.size.area() as u64).max(16)
    }
}
