//! Inputs to test another program with: drawing them, shrinking one that it fails on, and telling
//! from its answers which rules it follows. Running the program is left to the caller.
//!
//! Every choice rests on the seed and on limits of states, never on the clock or the platform.

mod board;
mod inquest;
mod jury;
mod series;
mod shrink;

use crate::format::Settings;
use crate::generate::Dice;
use crate::model::Size;

pub use board::{Board, bands};
pub use inquest::{Inquest, Match};
pub use jury::{Jury, Trial, is_decided_within};
pub use series::series;
pub use shrink::Shrinker;

/// Where one contest's inputs come from. All are within its format and its limits.
pub struct TestInputs {
    /// The side of the contest's largest square board.
    pub max_side: u32,
    /// Small inputs that each turn on one clause of the rules, the smallest first.
    pub edge_cases: fn() -> Vec<Box<dyn TestInput>>,
    /// A random input of about this size.
    pub random: fn(&mut Dice, Size) -> Box<dyn TestInput>,
}

/// One input, in a form that is easy to simplify.
pub trait TestInput {
    fn text(&self, settings: &Settings) -> String;

    /// Inputs like this one with something taken away, the boldest cuts first. No chain of them may
    /// go on for ever.
    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_>;

    fn boxed(self) -> Box<dyn TestInput>
    where
        Self: Sized + 'static,
    {
        Box::new(self)
    }
}
