//! Compile.

mod expand;
mod game;
mod layers;
mod lower;
mod rule;

pub use self::game::{Block, Game, Picture};
pub use self::layers::{Layers, Thing};
pub use self::rule::{Cell, Rule, Term};
