//! How near a win came: the nearest miss of a level that has no solution, and the last position of
//! some moves that could still be won.

use crate::format::Level;
use crate::model::{Check, Mode, Move, Verdict};
use crate::search::{Budget, Stop, Stopped};

/// The most positions that are compared where only a verdict was asked for.
const QUICK_STATES: u64 = 1 << 17;

/// The verdict is already proven, so it stands even if a limit leaves no nearest miss.
pub fn with_closest(level: &Level, mut verdict: Verdict, budget: &Budget) -> Verdict {
    if let Verdict::Unsolvable(why) = &mut verdict {
        why.closest = level.puzzle.closest(&budget.renewed()).ok().map(Box::new);
    }
    verdict
}

/// Likewise, after a short search, and only for a puzzle whose reasons say little without it.
/// Under a limit on moves, the level may well have a longer solution.
pub fn explained(level: &Level, verdict: Verdict, budget: &Budget) -> Verdict {
    let has_goal = !matches!(&verdict, Verdict::Unsolvable(why) if why.kind() == "no-goal");
    if has_goal && level.puzzle.is_explained_by_closest() && budget.max_moves() == u64::MAX {
        return with_closest(level, verdict, &budget.within_states(QUICK_STATES));
    }
    verdict
}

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
