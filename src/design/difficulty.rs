//! How hard a level is, as the effort that a search needs to solve it.

use crate::format::Level;
use crate::search::{Budget, Stop};

/// The binary logarithm of [`Position::effort`](crate::model::Position::effort), to one decimal.
/// `None` if there is no solution.
pub fn difficulty(level: &Level, budget: &Budget) -> Result<Option<f64>, Stop> {
    let effort = level.start(budget)?.effort(budget)?;
    Ok(effort.map(|states| (10.0 * (states as f64).log2()).round() / 10.0))
}
