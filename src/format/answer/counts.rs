//! Repeating moves. A count may come before its move or its brackets, as in `2R`, or after them, as
//! in `R2`.

use super::tokens::{Gap, Kind, Token, Unreadable};
use crate::format::ReadError;
use crate::format::text::run_length;
use crate::model::Move;
use crate::search::Reservation;

/// The most moves that counts may stand for.
const MAX_MOVES: usize = 1_000_000;
/// A move while it is repeated, in a vector that has up to twice the room that it needs.
const MOVE_BYTES: usize = 2 * size_of::<(u32, char)>();

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Before,
    After,
}

pub fn expand(
    tokens: &[Token],
    memory: &mut Reservation,
) -> Result<Vec<Move>, ReadError<Unreadable>> {
    let places = (0..tokens.len()).map(|nth| evident_place(tokens, nth));
    let is_used = |place| places.clone().any(|it| it == Ok(Some(place)));
    // A count between two moves goes as the answer's other counts do, or else with the second.
    let usual = match (is_used(Place::Before), is_used(Place::After)) {
        (true, true) => None,
        (false, true) => Some(Place::After),
        (_, false) => Some(Place::Before),
    };
    // Each move and bracket with its count, and where the last move or whole group begins.
    let (mut symbols, mut last) = (Vec::<(Option<u32>, char)>::new(), 0);
    let (mut opened, mut pending) = (Vec::new(), None);
    for (token, place) in tokens.iter().zip(places) {
        match token.kind {
            Kind::Count(count) => {
                let place = place?.or(usual);
                match place.ok_or(Unreadable::new("a count may belong to either of two moves"))? {
                    Place::Before => pending = Some(count),
                    Place::After if symbols[last].0.replace(count).is_none() => {}
                    Place::After => return Err(Unreadable::new("a move has two counts").into()),
                }
            }
            Kind::Move(mv, _) => {
                last = symbols.len();
                symbols.push((pending.take(), mv.letter()));
            }
            Kind::Open => {
                opened.push(symbols.len());
                symbols.push((pending.take(), '('));
            }
            Kind::Close => {
                last = opened.pop().ok_or(Unreadable::new("a `)` has no `(`"))?;
                symbols.push((None, ')'));
            }
        }
    }
    memory.grow(length(&symbols).min(MAX_MOVES) * MOVE_BYTES)?;
    let mut coded = String::new();
    for (count, symbol) in symbols {
        coded.extend(count.map(|count| count.to_string()));
        coded.push(symbol);
    }
    let decoded = run_length::decode(&coded, MAX_MOVES)
        .map_err(|bad| Unreadable::new(format!("the moves can't be expanded: {}", bad.cause)))?;
    Ok(decoded.iter().filter_map(|&(_, letter)| Move::of_letter(letter)).collect())
}

/// How many moves `symbols` stand for.
fn length(symbols: &[(Option<u32>, char)]) -> usize {
    // How often each open group is played.
    let mut groups = Vec::new();
    let mut length = 0_usize;
    for &(count, symbol) in symbols {
        let times = groups.last().unwrap_or(&1_u32).saturating_mul(count.unwrap_or(1));
        match symbol {
            '(' => groups.push(times),
            ')' => _ = groups.pop(),
            _ => length = length.saturating_add(times as usize),
        }
    }
    length
}

/// Where a count stands to the move that is nearer to it, if one is.
fn evident_place(tokens: &[Token], nth: usize) -> Result<Option<Place>, Unreadable> {
    let Token { kind: Kind::Count(count), gap } = tokens[nth] else { return Ok(None) };
    let follows = tokens[..nth].last().filter(|it| matches!(it.kind, Kind::Move(..) | Kind::Close));
    let leads = tokens.get(nth + 1).filter(|it| matches!(it.kind, Kind::Move(..) | Kind::Open));
    let behind = follows.map_or(Gap::Punctuation, |_| gap);
    let ahead = leads.map_or(Gap::Punctuation, |next| next.gap);
    if behind.min(ahead) == Gap::Punctuation {
        return Err(Unreadable::new(format!("the count {count} has no move to repeat")));
    }
    Ok((behind != ahead).then_some(if ahead < behind { Place::Before } else { Place::After }))
}
