//! Making levels by varying one that exists, for any puzzle.
//!
//! `mutate` makes small changes to the level's draft, `rate` solves the results, and `chain`
//! anneals from the original. Rating takes a whole search, so a run tries thousands of levels where
//! one from a random board tries millions.

mod chain;
mod hardest;
mod jobs;
mod mutate;
mod rate;
mod variation;
mod varier;

pub use variation::{Measure, Variation};

use super::{GeneratedLevel, Shortfall, Spec};
use crate::search::Budget;
use varier::Varier;
pub use varier::check;

/// Makes the levels of a spec that [`check`] has accepted. Gives the greatest length that came up.
pub fn generate(
    spec: &Spec,
    variation: &Variation,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> (u64, Result<(), Shortfall>) {
    let budget = &spec.hardest.map_or(budget.clone(), |time| budget.within_time(time));
    let varier = match Varier::new(spec, variation, budget) {
        Ok(varier) => varier,
        Err(shortfall) => return (0, Err(shortfall)),
    };
    let end = match spec.hardest {
        Some(_) => hardest::generate(&varier, budget, deliver),
        None => jobs::generate(&varier, budget, deliver),
    };
    (varier.longest(), end)
}
