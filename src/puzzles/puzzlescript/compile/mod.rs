//! Compile.

mod expand;
mod game;
mod layers;
mod lower;
mod rule;

pub use self::game::{Block, CompiledGame, ObjectPlanes};
pub use self::layers::{Layers, Occupant, OccupantSet};
pub use self::rule::{Cell, Rule, Term};
