//! The one text layer that all puzzles read through: bytes, then lines, then fields.
//!
//! Every accepted way of saving or typing a level is undone here, so a puzzle's reader sees only
//! clean lines and doesn't have to be tolerant itself.

pub mod run_length;

#[cfg(feature = "cli")]
mod blocks;
mod decode;
mod fast_numbers;
mod fields;
mod lines;
mod load;
mod plain_lines;
#[cfg(feature = "cli")]
mod stream;

pub use decode::Text;
pub use fields::{Layout, field_count, quote};
pub use lines::{Line, Lines, Span};
#[cfg(feature = "cli")]
pub use {
    blocks::Blocks,
    load::{LoadError, load},
    stream::LineStream,
};
