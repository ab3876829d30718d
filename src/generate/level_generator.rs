//! A spec that has been checked against its puzzle, and what the threads share while they meet it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Candidate, Dice, Generator, SearchSpace, Spec};
use crate::model::plural;
use crate::search::{Budget, Stop};

pub struct LevelGenerator {
    pub spec: Spec,
    pub(super) space: SearchSpace,
    puzzle: &'static Generator,
    longest: AtomicU64,
}

/// Why fewer levels were generated than were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortfall {
    /// A limit of the budget was reached.
    Stopped(Stop),
    /// The board seems to have no more such levels: many times more were tried than it can hold.
    Exhausted,
    /// A limit was reached before the level that was to be varied had been solved.
    OriginalUnsolved(Stop),
}

impl LevelGenerator {
    /// Fails, with the reason, for a spec that plainly no level meets.
    pub fn new(spec: Spec, puzzle: &'static Generator) -> Result<Self, String> {
        let (name, least) = (spec.format.name, spec.min_length.unwrap_or(0));
        if spec.pieces.is_some() && puzzle.pieces.is_none() {
            return Err(format!("{name} has no choice of pieces"));
        }
        let cells = spec.format.options.iter().filter(|option| option.names_cells());
        if let Some(key) = cells.map(|o| o.name).find(|name| spec.settings.all(name).count() > 0) {
            return Err(format!(
                "`{key}` can't be set here: the generator chooses that cell itself"
            ));
        }

        if spec.unsolvable && spec.needs_shortest() {
            return Err(
                "an unsolvable level has no solution whose length or uniqueness could be set"
                    .into(),
            );
        }
        spec.check_lengths()?;
        let space = (puzzle.space)(&spec)?;
        if spec.constrains_length() && space.longest < least.max(1) {
            let (size, longest) = (spec.size, plural(space.longest, "move"));
            return Err(format!("no such {size} {name} level can take more than {longest}"));
        }
        Ok(Self { spec, space, puzzle, longest: AtomicU64::new(0) })
    }

    /// The generator of one level that meets the spec, but needn't be the hardest.
    pub(super) fn ordinary(&self) -> Self {
        let spec = Spec { hardest: None, count: 1, ..self.spec.clone() };
        Self::new(spec, self.puzzle).expect("the spec asks for no more than before")
    }

    /// The greatest length of any flawless candidate so far.
    pub fn longest(&self) -> u64 {
        self.longest.load(Relaxed)
    }

    pub(super) fn record_length(&self, length: u64, budget: &Budget) {
        self.longest.fetch_max(length, Relaxed);
        budget.report_length(length);
    }

    pub(super) fn candidate(
        &self,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Box<dyn Candidate>, Stop> {
        (self.puzzle.candidate)(&self.spec, dice, budget)
    }
}
