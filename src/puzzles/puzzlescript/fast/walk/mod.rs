//! Walking without playing turns.
//!
//! In most games, most moves only carry the player one cell. For a board with one player, this
//! finds those moves for every cell at once, so that a search plays turns only for the others.
//!
//! Take the player off the board, and play a turn with no input. Suppose that it ends with the
//! board as it was. A real turn differs from that one in two bits: the player's, and its motion's.
//! If no rule that reads or writes those bits can match on any board that the turn passes through,
//! every rule does just what it did without the player. The turn then ends with the board as it
//! was, but for the player's step.
//!
//! `triggers` lists the ways that a rule can involve the player, `map` tests them on one board, and
//! `flood` walks the result.

mod flood;
mod map;
mod triggers;

pub use flood::Flood;
pub use map::WalkMap;
pub use triggers::Walker;
