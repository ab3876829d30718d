//! Random testing of another program: generating inputs, shrinking one that it fails on, and
//! inferring from its answers which rules it follows. Running the program is left to the caller.
//!
//! A *rule variant* is the puzzle with some of its rule options set to other values.
//!
//! Every choice depends only on the seed and on limits on search states, never on the clock or the
//! platform, so a failure can be reproduced anywhere.

mod board;
mod oracle;
mod sequence;
mod variant_finder;

pub use super::test_input::{EdgeCase, TestInput, TestInputs};
pub use board::{Board, bands};
pub use oracle::{Oracle, SolvedInput, is_decided_within};
pub use sequence::{Shrinker, input_sequence};
pub use variant_finder::{RuleVariantFinder, VariantMatch};
