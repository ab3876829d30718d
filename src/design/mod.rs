//! What a designer, a player or a grader asks about a level, beyond its solution.

mod grade;
mod hint;
mod last_winnable;

pub use grade::shortest_length;
pub use hint::{Hint, Outlook};
pub use last_winnable::last_winnable;
