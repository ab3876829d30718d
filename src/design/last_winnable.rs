//! Finding the move after which a level could no longer be won.

use crate::format::Level;
use crate::model::{Check, Mode, Move};
use crate::search::{Budget, Stop, Stopped};

/// The most moves after which a win was still possible, or `None` if it never was.
///
/// A position that can't be won leads only to others that can't, so a binary search finds it.
pub fn last_winnable(
    level: &Level,
    moves: &[Move],
    budget: &Budget,
) -> Result<Option<usize>, Stopped> {
    let stopped = |stop: Stop| stop.at_least(0);
    let end = level.after(moves, budget).map_err(stopped)?;
    let mut unwinnable = end.played() as usize;
    if end.can_win(Mode::Any, level.request.engine, budget)? {
        return Ok(Some(unwinnable));
    }
    let mut winnable = level.start(budget).map_err(stopped)?;
    if unwinnable == 0 || !winnable.can_win(Mode::Any, level.request.engine, budget)? {
        return Ok(None);
    }
    // The very last move is the likeliest to be the fatal one, so it is tried first.
    let mut guess = unwinnable - 1;
    while guess > winnable.played() as usize {
        let mut position = winnable.fork();
        Check::within(&mut *position, &moves[winnable.played() as usize..guess], budget)
            .map_err(stopped)?;
        if position.can_win(Mode::Any, level.request.engine, budget)? {
            winnable = position;
        } else {
            unwinnable = guess;
        }
        guess = unwinnable.midpoint(winnable.played() as usize);
    }
    Ok(Some(guess))
}
