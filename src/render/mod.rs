//! Draws levels in a terminal or as files. Nothing here knows a puzzle: it sees only scenes, which
//! are what a puzzle says a position looks like.
//!
//! A [`Replay`] plays moves and yields their scenes. `terminal` turns a scene into text. `picture`
//! turns it into drawing primitives, from which `format` writes every kind of file. `report` makes
//! one page of many levels.
//!
//! Whatever grows with a picture, a board or a replay is reserved from the budget first.

pub mod terminal;

mod allowance;
mod caption;
mod format;
mod picture;
mod piece_path;
mod replay;
mod report;
mod storyboard;
mod theme;

pub use caption::{of_moves, of_position, of_verdict};
pub use format::{DrawOptions, Image, ImageFormat, draw, rgb};
pub use replay::{FrameSelection, Replay, Timestamp, title};
pub use report::{ReportPage, words};
