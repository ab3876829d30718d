//! Level files: finding each level, its header and its puzzle.
//!
//! Finding a level is cheap and reading its body may not be, so the two are separate steps. A batch
//! finds its levels in order, and reads each on whichever thread solves it.

mod cases;
mod header;
mod levels;
mod sections;

pub use cases::Cases;
pub use levels::{UnreadLevel, find_levels};
pub use sections::{Overrides, Section, Sections, no_level, split_at_separator};
