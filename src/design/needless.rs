//! The rules and the pieces that a level can do without.
//!
//! Each is a question that a search answers. They are all asked with few states at first, and the
//! open ones again with more, so that one hard question doesn't take the time of the easy ones.

use std::sync::Mutex;

use super::shortest::same_length;
use crate::format::Level;
use crate::model::draft::{Draft, Placement};
use crate::model::{Mode, Move, Request, Verdict};
use crate::platform::for_each_parallel;
use crate::search::{Budget, Stop};

const FIRST_STATES: u64 = 1 << 12;
const GROWTH: u64 = 8;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// The rule on this line.
    Rule(usize),
    Piece(&'a Draft, Placement),
}

/// A solution without some part, or `None` if that part is needed.
pub type Answer = Result<Option<Vec<Move>>, Stop>;

/// The answer for each of `parts`. `solution` wins `level`, and for pieces it must be a shortest.
pub fn without_each(
    level: &Level,
    solution: &[Move],
    parts: &[Part],
    budget: &Budget,
) -> Vec<Answer> {
    let answers = Vec::from_iter(parts.iter().map(|_| Mutex::new(Err(Stop::States))));
    let mut workers = vec![(); budget.available_threads()];
    let mut states = FIRST_STATES;
    loop {
        let is_open = |answer: &Mutex<Answer>| *answer.lock().unwrap() == Err(Stop::States);
        let open = parts.iter().zip(&answers).filter(|(_, answer)| is_open(answer));
        for_each_parallel(&mut workers, open, |(), (&part, answer)| {
            let budget = &budget.renewed().threads(1).within_states(states);
            let found = budget.poll().and_then(|()| match part {
                Part::Rule(line) => without_rule(level, line, solution, budget),
                Part::Piece(draft, piece) => without_piece(level, draft, piece, solution, budget),
            });
            *answer.lock().unwrap() = found;
        });
        if states >= budget.max_states() || !answers.iter().any(is_open) {
            return answers.into_iter().map(|answer| answer.into_inner().unwrap()).collect();
        }
        states = states.saturating_mul(GROWTH);
    }
}

/// A rule is needless if the level can be won without it, in any number of moves.
fn without_rule(level: &Level, line: usize, solution: &[Move], budget: &Budget) -> Answer {
    // Only a rule of chance can leave a level that is refused.
    let level = level.without_rule(line, budget)?.ok_or(Stop::Chance)?;
    if let Some(length) = level.wins_after(solution, budget)? {
        return Ok(Some(solution[..length].to_vec()));
    }
    match level.solve_as(Request::new(Mode::Any, level.request.engine), budget) {
        Verdict::Solved(found) => Ok(found.moves().map(<[Move]>::to_vec)),
        Verdict::Unsolvable(_) => Ok(None),
        Verdict::Unknown(stopped) => Err(stopped.by),
    }
}

/// A piece is needless if the shortest solution is just as long without it.
fn without_piece(
    level: &Level,
    draft: &Draft,
    piece: Placement,
    shortest: &[Move],
    budget: &Budget,
) -> Answer {
    let mut answer = Ok(None);
    for removal in removals(draft, piece) {
        budget.poll()?;
        let Some(level) = level.with_draft(&draft.without(&removal), budget)? else { continue };
        match same_length(&level, shortest, budget) {
            Ok(None) => {}
            Ok(found) => return Ok(found),
            Err(stop) => answer = Err(stop),
        }
    }
    answer
}

/// The ways to remove `piece`: alone, or with any one of its partners, the nearest first.
pub fn removals(draft: &Draft, piece: Placement) -> Vec<Vec<Placement>> {
    let Some(object) = draft.object(piece).partner else { return vec![vec![piece]] };
    let mut cells = Vec::from_iter(draft.cells_of(object));
    cells.sort_by_key(|&cell| piece.cell.distance(cell));
    cells.into_iter().map(|cell| vec![piece, Placement { cell, object }]).collect()
}
