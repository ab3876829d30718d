//! Making levels to order.
//!
//! A puzzle supplies a [`Candidate`]: a random level that can be tweaked and rated. The rest is written
//! once. Annealing improves a draft until it fills the [`Spec`], and the level is then read back
//! from its text and solved like any other, so nothing that a draft claims is trusted.

mod anneal;
mod dice;
mod evaluator;
mod goal_picker;
mod hardest;
mod jobs;
mod single_pursuer;
mod spec;
mod symmetry;
mod verify;
mod visited;

use std::sync::atomic::AtomicU64;

pub use anneal::{Candidate, Rating};
pub use dice::Dice;
pub use evaluator::{Coverage, Evaluator};
pub use goal_picker::{Effect, GoalPicker};
pub use single_pursuer::{PursuitRules, SinglePursuerSearch};
pub use spec::Spec;
pub use symmetry::Pattern;
pub use verify::GeneratedLevel;
pub use visited::{Arrival, VisitedStates};

use crate::model::{Engine, Size};
use crate::search::{Budget, Stop};

/// What a puzzle that can be generated adds to its row of the table.
pub struct Generator {
    /// For an order that names none.
    pub size: Size,
    /// The same, if the puzzle has a choice of pieces.
    pub pieces: Option<&'static str>,
    /// Sizes up an order, or says why it can't be filled.
    pub space: fn(&Spec) -> Result<SearchSpace, String>,
    /// A random level, for an order that `scope` accepted.
    pub candidate: NewCandidate,
}

type NewCandidate = fn(&Spec, &mut Dice, &Budget) -> Result<Box<dyn Candidate>, Stop>;

#[derive(Clone, Copy)]
pub struct SearchSpace {
    /// No shortest solution has more moves.
    pub longest: u64,
    /// At least the number of different drafts, unless that passes 64 bits.
    pub candidate_count: u64,
    /// Whether drafts are so slow to rate that only an order which needs it is worth a search.
    pub is_huge: bool,
    /// The states after which the survey of a draft is cut short.
    pub max_explored: usize,
}

/// Why an order was not filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Stopped(Stop),
    /// Far more drafts were tried than there are, and none was new and good.
    Exhausted,
}

/// An order that is ready to be filled.
pub struct LevelGenerator<'a> {
    spec: &'a Spec,
    generator: &'static Generator,
    space: SearchSpace,
    engine: Engine,
    /// The longest shortest solution of any flawless draft so far, for another thread to read.
    pub longest: AtomicU64,
}

impl<'a> LevelGenerator<'a> {
    /// Fails, with the reason, for an order that plainly can't be filled.
    pub fn new(
        spec: &'a Spec,
        generator: &'static Generator,
        engine: Engine,
    ) -> Result<Self, String> {
        let space = spec.space(generator)?;
        Ok(Self { spec, generator, space, engine, longest: AtomicU64::new(0) })
    }

    /// Hands over each level as soon as it is verified.
    pub fn fill(
        &self,
        budget: &Budget,
        mut deliver: impl FnMut(GeneratedLevel) + Send,
    ) -> Result<(), Shortfall> {
        match self.spec.hardest {
            Some(time) => hardest::fill(self, time, budget, &mut deliver),
            None => jobs::fill(self, budget, &mut deliver),
        }
    }
}
