//! Test suites that only right programs pass, by mutation testing.
//!
//! A *mutant* is a plain solver with one mistake, and a test *rejects* it if it answers wrongly.
//! Slow programs and small arrays can't be run that way, so they are told by a test's measures,
//! such as its number of states. A suite is strong when it rejects every mutant.
//!
//! A puzzle supplies an [`Examiner`]. [`Coverage`] follows what some tests reject, and [`Builder`]
//! makes more. Every choice depends only on the seed, never on the clock or the platform.

mod builder;
mod coverage;
mod examiner;

pub use builder::{Builder, Draft, MAX_TESTS, Purpose};
pub use coverage::{Coverage, Reach};
pub use examiner::{Examiner, Limit, Made, Mistake, Recipe, move_orders};
