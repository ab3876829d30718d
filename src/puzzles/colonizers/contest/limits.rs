//! The contest's limits, beside that on a strength, which holds for any level.

/// On the total cells of all the cases of an input.
pub const MAX_CELLS: u64 = 1_000_000;
