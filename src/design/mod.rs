//! What a designer, a player or a grader asks about a level, beyond its solution.

mod last_winnable;

pub use last_winnable::{LastWinnable, last_winnable};
