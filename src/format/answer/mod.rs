//! Reading an answer as a person or a language model writes it.
//!
//! A string of move letters always means just that. Of any other text, [`reply`] finds the part
//! that is the answer, [`tokens`] turns that into moves and counts, and [`counts`] repeats the
//! moves. An unknown word in that part makes the answer unreadable, and is never skipped.

mod counts;
mod reply;
mod tokens;

pub use tokens::{Dialect, Unreadable};

use crate::model::Move;

/// The longest answer that is more than move letters.
const MAX_BYTES: usize = 2 << 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    /// `None` if it claims that there is no solution.
    pub moves: Option<Vec<Move>>,
    /// Whether a letter `W` was read as a wait, with no compass letter to show that it means west.
    pub has_lone_w: bool,
}

pub fn read(text: &str, dialect: Dialect) -> Result<Answer, Unreadable> {
    if let Ok(moves) = Move::parse(text) {
        return Ok(Answer { has_lone_w: moves.contains(&Move::Wait), moves: Some(moves) });
    }
    if text.len() > MAX_BYTES {
        return Err(Unreadable::new("an answer of over 2 MiB may hold only move letters"));
    }
    let mut readings = reply::candidates(text).map(|part| read_part(part, dialect));
    let first = readings.next().expect("there is always a candidate");
    first.or_else(|unreadable| readings.find_map(Result::ok).ok_or(unreadable))
}

fn read_part(text: &str, dialect: Dialect) -> Result<Answer, Unreadable> {
    if reply::claims_no_solution(text) {
        return Ok(Answer { moves: None, has_lone_w: false });
    }
    let is_lurd = |it: char| "udlrUDLR()\r\n".contains(it) || it.is_ascii_digit();
    let tokens = match dialect.has_lurd && text.chars().all(is_lurd) {
        true => tokens::read(&text.replace(['\r', '\n'], ""), dialect)?,
        false => tokens::read(text, dialect)?,
    };
    let moves = counts::expand(&tokens)?;
    if moves.is_empty() && !text.contains("[]") {
        return Err(Unreadable::new("the answer has no moves"));
    }
    Ok(Answer { moves: Some(moves), has_lone_w: tokens.iter().any(tokens::Token::is_lone_w) })
}
