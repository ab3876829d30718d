//! The one text layer that all puzzles read through: bytes, then lines, then fields.
//!
//! Every accepted way of saving or typing a level is undone here, so a puzzle's reader sees only
//! clean lines and doesn't have to be tolerant itself.

pub mod run_length;

mod blocks;
mod decode;
mod fast_numbers;
mod fields;
mod lines;
mod load;
mod markdown;
mod plain_lines;
mod stream;

pub use blocks::Blocks;
pub use decode::Text;
pub use fields::{Layout, field_count, quote};
pub use lines::{Line, Lines, Span};
pub use load::{LoadError, load};
pub use markdown::fenced_blocks;
pub use stream::LineStream;
