//! Chance: `random` rule groups, `random` objects and `randomdir`.
//!
//! A search always plays with every draw fixed to its first outcome, which [`fix`] builds into the
//! rules. If [`influence()`] finds no way for a draw to affect play, every outcome plays alike and
//! the answer is exact. Otherwise a solution is only a guess, and [`replay()`] tries it with real
//! draws.

mod fix;
mod influence;

pub use self::fix::{has_chance, replay, with_fixed_draws};
pub use self::influence::influence;
