//! From scenes to a screen or a file. Nothing here knows a puzzle.
//!
//! A [`Replay`] replays moves as scenes. `terminal` turns a scene into text, and `picture` turns it
//! into vector marks, the one description that every file `format` is written from.

pub mod terminal;

mod caption;
mod format;
mod picture;
mod replay;
mod trail;

pub use caption::{of_moves, of_verdict};
pub use format::{Format, Options};
pub use replay::{Highlight, Moment, Replay, title};

/// A number in at most six characters: exact if it fits, and else cut short, as in `1.2e17`.
fn brief(number: u64) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=6 => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..2], length - 1),
    }
}
