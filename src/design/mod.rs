//! What a designer, a player or a grader asks about a level, beyond its solution.

pub mod paint;

mod closest;
mod hint;
mod needless;
mod report;
mod shortest;
mod simplify;

pub use closest::{explained, last_winnable};
pub use hint::{Hint, Outlook};
pub use report::{DesignReport, NeedlessRule, PlacedObject, RuleSummary, Undecided};
pub use shortest::{other_shortest, shortest};
pub use simplify::Simplifier;
