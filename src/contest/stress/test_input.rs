//! What a puzzle supplies for stress testing: inputs as structured values, not text, so that they
//! stay valid while they are shrunk.

use crate::format::Settings;
use crate::generate::Dice;
use crate::model::Size;

/// The input generators of one contest. Every input is in its format and within its limits.
pub struct TestInputs {
    /// The side of the contest's largest square board.
    pub max_side: u32,
    /// Small inputs that each test one clause of the rules, the smallest first.
    pub edge_cases: fn() -> Vec<Box<dyn TestInput>>,
    /// A random input of about this size.
    pub random: fn(&mut Dice, Size) -> Box<dyn TestInput>,
}

/// One input, in a form that is easy to simplify.
pub trait TestInput {
    fn text(&self, settings: &Settings) -> String;

    /// Simplified versions of this input, the largest reductions first. Repeated simplification
    /// must terminate.
    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_>;

    fn boxed(self) -> Box<dyn TestInput>
    where
        Self: Sized + 'static,
    {
        Box::new(self)
    }
}
