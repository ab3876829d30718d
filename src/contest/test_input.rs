//! Inputs as structured values, which stay valid while they are shrunk.

use crate::format::Settings;
use crate::generate::Dice;
use crate::model::Size;

/// The input generators of one contest. Every input is in its format and within its limits.
pub struct TestInputs {
    /// The side of the contest's largest square board.
    pub max_side: u32,
    /// Small inputs that each test one clause of the rules, the smallest first.
    pub edge_cases: fn() -> Vec<EdgeCase>,
    /// A random input of about this size.
    pub random: fn(&mut Dice, Size) -> Box<dyn TestInput>,
}

pub struct EdgeCase {
    pub name: &'static str,
    /// A sentence that holds under any rule options.
    pub about: &'static str,
    pub input: Box<dyn TestInput>,
}

pub trait TestInput {
    fn text(&self, settings: &Settings) -> String;

    /// The cells of all its boards.
    fn cells(&self) -> usize;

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
