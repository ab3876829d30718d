//! The one text layer that all puzzles read through: bytes, then lines, then fields.
//!
//! Every accepted way of saving or typing a level is undone here, so a puzzle's reader sees only
//! clean lines and needs no leniency of its own.

mod clean;
mod decode;
mod fields;
mod lines;

pub use decode::{LoadError, Text};
pub use fields::{Layout, field_count, quote};
pub use lines::{Line, Lines, Span};
