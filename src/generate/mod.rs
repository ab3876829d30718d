//! Generating levels for any puzzle, with one annealer and two sources of levels.
//!
//! `scratch` begins with a random board, and [`vary`] with a level that exists. Each supplies a
//! random walk, which `anneal` steers. `jobs` runs walks until enough levels meet the [`Spec`], and
//! `hardest` runs them until the time is up.

pub mod vary;

mod anneal;
mod candidate;
mod dice;
mod evaluator;
mod goal_picker;
mod hardest;
mod jobs;
mod scratch;
mod single_pursuer;
mod spec;
mod symmetry;
mod verify;

pub use candidate::{Candidate, Generator, Rating, SearchSpace};
pub use dice::Dice;
pub use evaluator::{Arrival, Coverage, Evaluator, VisitedStates};
pub use goal_picker::{Effect, GoalPicker};
pub use scratch::LevelGenerator;
pub use single_pursuer::{PursuitRules, SinglePursuerSearch};
pub use spec::Spec;
pub use symmetry::fingerprint;
pub use verify::GeneratedLevel;

use crate::search::Stop;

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

impl From<Stop> for Shortfall {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
