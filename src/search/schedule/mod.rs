//! Solving is several searches that take turns, since no one search suits every level.
//!
//! A [`Search`](super::Search) can be paused and resumed. An [`Entrant`] adds its role and cost,
//! and the [`Scheduler`] gives the entrants turns, in shares that the [`Mode`] sets. Turns are
//! counted in work and never in seconds, so that a limit on states gives the same outcome on every
//! machine.

mod entrant;
mod scheduler;

pub use scheduler::Mode;

pub(crate) use entrant::{Entrant, Role};
pub(crate) use scheduler::{Scheduler, Wanted};
