//! Generating levels, for any puzzle.
//!
//! A puzzle supplies a [`Candidate`]: a random level that can be mutated and rated. Simulated
//! annealing improves a candidate until it meets the [`Spec`]. The level is then read back from its
//! text and solved like any other, so a wrong rating can't produce a wrong level.
//!
//! [`vary`] begins with a level that exists, and needs no candidates.

pub mod hardest;
pub mod jobs;
pub mod vary;

mod anneal;
mod candidate;
mod dice;
mod evaluator;
mod goal_picker;
mod level_generator;
mod single_pursuer;
mod spec;
mod symmetry;
mod verify;
mod visited;

pub use candidate::{Candidate, Generator, Rating, SearchSpace};
pub use dice::Dice;
pub use evaluator::{Coverage, Evaluator};
pub use goal_picker::{Effect, GoalPicker};
pub use level_generator::{LevelGenerator, Shortfall};
pub use single_pursuer::{PursuitRules, SinglePursuerSearch};
pub use spec::Spec;
pub use symmetry::fingerprint;
pub use verify::GeneratedLevel;
pub use visited::{Arrival, VisitedStates};
