//! The contest's limits.

pub const MAX_SIDE: u32 = 60;
pub const MAX_MOVES: u64 = 100_000;
