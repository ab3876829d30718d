//! Reading an answer as a person or a language model writes it.
//!
//! A string of move letters always means just that. Of any other text, [`reply`] finds the part
//! that is the answer, [`tokens`] turns that into moves and counts, and [`counts`] repeats the
//! moves. An unknown word in that part makes the answer unreadable, and is never skipped.

mod counts;
mod reply;
mod tokens;

pub use tokens::{Dialect, Unreadable};

use super::ReadError;
use crate::model::Move;
use crate::search::{Budget, Reservation, Stop};

/// The longest answer that is more than move letters.
pub const MAX_BYTES: usize = 2 << 20;
/// Move letters are read this many bytes at a time, between polls.
const PIECE_BYTES: usize = 1 << 16;
/// At most this many copies of a reply are held at once, such as one in lower case.
const COPIES: usize = 4;

#[derive(Debug)]
pub struct Moves {
    pub list: Vec<Move>,
    /// Whether a letter `W` was read as a wait, with no compass letter to show that it means west.
    pub has_lone_w: bool,
    memory: Reservation,
}

/// Gives `None` for a claim that there is no solution.
pub fn read(
    text: &str,
    dialect: Dialect,
    budget: &Budget,
) -> Result<Option<Moves>, ReadError<Unreadable>> {
    if let Some(moves) = read_letters(text, budget)? {
        return Ok(Some(moves));
    }
    if text.len() > MAX_BYTES {
        return Err(Unreadable::new("an answer of over 2 MiB may hold only move letters").into());
    }
    let _copies = budget.reserve(COPIES * text.len())?;
    let mut first_fault = None;
    for part in reply::candidates(text, budget)? {
        match read_part(part, dialect, budget) {
            Err(ReadError::Bad(fault)) => _ = first_fault.get_or_insert(fault),
            // A limit ends the reading too, since a later part might give another answer.
            result => return result,
        }
    }
    Err(first_fault.expect("there is always a candidate").into())
}

/// Gives `None` unless all of `text` is move letters.
fn read_letters(text: &str, budget: &Budget) -> Result<Option<Moves>, Stop> {
    let mut moves = Moves { list: Vec::new(), has_lone_w: false, memory: budget.reserve(0)? };
    let mut rest = text;
    loop {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        let Ok(more) = Result::<Vec<_>, _>::from_iter(Move::of_letters(piece)) else {
            return Ok(None);
        };
        moves.memory.grow_to(text.len())?;
        moves.list.reserve_exact(text.len() - moves.list.len());
        moves.has_lone_w |= more.contains(&Move::Wait);
        moves.list.extend(more);
        if rest.is_empty() {
            return Ok(Some(moves));
        }
        budget.poll()?;
    }
}

fn read_part(
    text: &str,
    dialect: Dialect,
    budget: &Budget,
) -> Result<Option<Moves>, ReadError<Unreadable>> {
    if reply::claims_no_solution(text) {
        return Ok(None);
    }
    let mut memory = budget.reserve(0)?;
    let is_lurd = |it: char| "udlrUDLR()\r\n".contains(it) || it.is_ascii_digit();
    let tokens = match dialect.has_lurd && text.chars().all(is_lurd) {
        true => tokens::read(&text.replace(['\r', '\n'], ""), dialect, &mut memory, budget)?,
        false => tokens::read(text, dialect, &mut memory, budget)?,
    };
    let list = counts::expand(&tokens, &mut memory)?;
    if list.is_empty() && !text.contains("[]") {
        return Err(Unreadable::new("the answer has no moves").into());
    }
    let has_lone_w = tokens.iter().any(tokens::Token::is_lone_w);
    Ok(Some(Moves { memory: budget.reserve(list.capacity())?, list, has_lone_w }))
}
