//! From scenes to a screen or a file. Nothing here knows a puzzle.
//!
//! A [`Story`] replays moves as scenes. `terminal` turns a scene into text, and `picture` turns it
//! into vector marks, the one description that every file `format` is written from.

pub mod terminal;

mod format;
mod picture;
mod story;
mod trail;

pub use format::{Format, Options};
pub use story::{Highlight, Moment, Story, title};

/// A number in at most six characters: exact if it fits, and else cut short, as in `1.2e17`.
fn brief(number: u64) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=6 => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..2], length - 1),
    }
}
