//! The limits in the contest's statement.

pub const MAX_SIDE: u32 = 8;
pub const MAX_DAYS: u64 = 8;
