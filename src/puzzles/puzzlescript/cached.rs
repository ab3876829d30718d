//! Building something on first use, within a budget.

use std::sync::OnceLock;

use crate::search::Stop;

/// A failure isn't kept, so a later call with a larger budget tries again.
pub fn cached<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(built) => Ok(built),
        None => build().map(|built| cell.get_or_init(|| built)),
    }
}
