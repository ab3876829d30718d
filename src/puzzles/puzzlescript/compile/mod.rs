//! Compiles a parsed game into a [`CompiledGame`], whose rules hold for any level and leave nothing
//! to infer.
//!
//! [`expand`] turns each written rule into concrete variants, and [`lower`] restates each variant
//! in terms of collision layers.

mod checks;
mod expand;
mod game;
mod layers;
mod lower;
mod rule;

pub use self::game::{Block, CompiledGame, Group, ObjectPlanes};
pub use self::layers::{Layers, Occupant, OccupantSet};
pub use self::rule::{Cell, Draw, Rule, Term};
