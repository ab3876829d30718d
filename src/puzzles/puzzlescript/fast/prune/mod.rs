//! What a level's rules prove about a position: that it is lost, or that a win is far away.
//!
//! `live_rules` asks questions of the rules, and `travel` turns them into the ways that some
//! objects can get about. `requirements` says where the win conditions need them. From those come
//! `deadlocks`, and the two parts of `lower_bound`: `journeys` of objects to their targets, and
//! `visits` of the player to cells that only it can put right.
//!
//! None of it allows for `restart`, so `restarts` tells from where it may be used.

mod deadlocks;
mod journeys;
mod live_rules;
mod lower_bound;
mod requirements;
mod restarts;
mod travel;
mod visits;

pub use deadlocks::Deadlocks;
pub use live_rules::LiveRules;
pub use lower_bound::LowerBound;
pub use restarts::Restarts;
