//! A random walk from the original level, which favours high scores.

use std::collections::HashMap;

use super::rate::Rated;
use super::varier::{Varier, hash};
use crate::generate::{Dice, Rating};
use crate::model::Move;
use crate::model::draft::Draft;
use crate::search::{Budget, Reservation, Stop};

/// The ratings are forgotten once there are this many.
const MAX_REMEMBERED: usize = 1 << 16;
const BYTES_PER_RATING: usize = 64;

pub struct Chain<'a> {
    varier: &'a Varier<'a>,
    dice: Dice,
    pub draft: Draft,
    pub rated: Rated,
    /// By the hash of each draft. Mutations often come back to one, and solving it again is dear.
    ratings: HashMap<u64, Rating>,
    memory: Reservation,
    /// How many drafts it has solved.
    pub solved: u64,
    /// For a thread of its own.
    budget: Budget,
}

impl<'a> Chain<'a> {
    pub fn new(varier: &'a Varier, stream: u64, budget: &Budget) -> Result<Self, Stop> {
        let ((draft, rated), dice) = (varier.original.clone(), Dice::new(varier.spec.seed, stream));
        let (ratings, memory) = (HashMap::new(), budget.reserve(0)?);
        Ok(Self {
            varier,
            dice,
            draft,
            rated,
            ratings,
            memory,
            solved: 0,
            budget: budget.clone().threads(1),
        })
    }

    pub fn score(&self) -> u64 {
        self.varier.rater.score(self.rated.rating)
    }

    /// Tries one mutation, and tells whether it is kept. See
    /// [`Dice::floor`] for the temperature.
    pub fn step(&mut self, temperature: u64) -> Result<bool, Stop> {
        self.budget.poll()?;
        // Without any solution to guide it, the walk would only stray from the original.
        if self.score() == 0 && self.dice.percent(20) {
            (self.draft, self.rated) = self.varier.original.clone();
        }
        let floor = self.dice.floor(self.score(), temperature);
        let Some(draft) = self.mutated()? else { return Ok(false) };
        let (rater, key) = (&self.varier.rater, hash(&draft));
        if self.ratings.get(&key).is_some_and(|&rating| rater.score(rating) < floor) {
            return Ok(false);
        }
        self.solved += u64::from(!self.ratings.contains_key(&key));
        let rated = match rater.rate(&draft, &self.rated.moves, floor, &self.budget) {
            Err(Stop::States | Stop::Chance) => Some(Rated::UNUSABLE),
            rated => rated?,
        };
        // Of one that was rejected early, only a bound is known.
        let bound = Rating { length: floor.saturating_sub(1) >> 8, flaws: 0 };
        self.remember(key, rated.as_ref().map_or(bound, |it| it.rating))?;
        let Some(rated) = rated.filter(|it| rater.score(it.rating) >= floor) else {
            return Ok(false);
        };
        if rated.rating.flaws == 0 {
            self.varier.record_length(rated.moves.len() as u64, &self.budget);
        }
        (self.draft, self.rated) = (draft, rated);
        Ok(true)
    }

    fn mutated(&mut self) -> Result<Option<Draft>, Stop> {
        let (Varier { mutator, variation, .. }, mut draft) = (self.varier, self.draft.clone());
        // Some changes pay only together, such as a wall that closes one way and a gap elsewhere.
        let mut is_valid = mutator.mutate(&mut draft, &mut self.dice).is_some();
        while is_valid && self.dice.percent(25) {
            is_valid = mutator.mutate(&mut draft, &mut self.dice).is_some();
        }
        if is_valid && variation.level.puzzle.has_goal_position() {
            let Some(level) = variation.level.with_draft(&draft, &self.budget)? else {
                return Ok(None);
            };
            let moves = self.changed_moves(level.puzzle.moves());
            draft = level.puzzle.with_goal_after(&moves).unwrap_or(draft);
        }
        Ok((is_valid && draft != self.draft && mutator.keeps_locked(&draft, &self.draft))
            .then_some(draft))
    }

    /// The solution so far, with a new end.
    fn changed_moves(&mut self, allowed: &[Move]) -> Vec<Move> {
        let mut moves = self.rated.moves.clone();
        moves.truncate(moves.len().saturating_sub(self.dice.index(2)));
        moves.extend((0..=self.dice.index(3)).map(|_| self.dice.pick(allowed)));
        moves
    }

    fn remember(&mut self, key: u64, rating: Rating) -> Result<(), Stop> {
        if self.ratings.len() == MAX_REMEMBERED {
            self.ratings.clear();
        }
        self.memory.grow_to((self.ratings.len() + 1) * BYTES_PER_RATING)?;
        self.ratings.insert(key, rating);
        Ok(())
    }
}
