//! Questions about the shortest solutions of a level.

use crate::format::Level;
use crate::model::{Mode, Move, Position, Request, Solution, Verdict};
use crate::search::{Budget, Step, Stop, Stopped};

/// A shortest solution, or `None` if there is no solution.
pub fn shortest(level: &Level, budget: &Budget) -> Result<Option<Vec<Move>>, Stopped> {
    match level.solve_proven(budget) {
        Verdict::Solved(solution) if !solution.is_shortest() => Err(Stop::Chance.at_least(0)),
        Verdict::Solved(solution) => Ok(solution.moves().map(<[Move]>::to_vec)),
        Verdict::Unsolvable(_) => Ok(None),
        Verdict::Unknown(stopped) => Err(stopped),
    }
}

/// A solution of `level`, if its shortest is exactly as long as `known`. That is a solution of some
/// similar level, and trying it first saves most searches.
pub fn same_length(
    level: &Level,
    known: &[Move],
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    let within = |moves: usize| shortest(level, &budget.within_moves(moves as u64));
    let found = match level.wins_after(known, budget)? {
        Some(0) if known.is_empty() => Ok(Some(Vec::new())),
        Some(length) if length < known.len() => Ok(None),
        Some(length) => within(length - 1).map(|it| it.is_none().then(|| known.to_vec())),
        None => within(known.len()).map(|it| it.filter(|it| it.len() == known.len())),
    };
    found.map_err(|stopped| stopped.by)
}

/// Passes each further shortest solution to `visit`, until that returns false. `first` is a
/// shortest one.
///
/// It backtracks from the end of the last solution, and asks the level's own engine whether another
/// move there still wins in time. So it reaches every level that can be solved at all.
pub fn other_shortest(
    level: &Level,
    first: &[Move],
    budget: &Budget,
    mut visit: impl FnMut(&[Move]) -> bool,
) -> Result<(), Stop> {
    let (mut moves, mut memory) = (first.to_vec(), budget.reserve(0)?);
    // For each move of the last solution: the position before it, and the moves yet to try there.
    let mut choices: Vec<(Box<dyn Position>, Vec<Move>)> = Vec::new();
    let mut position = level.start(budget)?;
    memory.grow(first.len().saturating_mul(CHOICE_BYTES + position.scene().size.area() / 8))?;
    loop {
        for &mv in &moves[choices.len()..] {
            let others = level.puzzle.moves().iter().rev().copied().filter(|&it| it != mv);
            choices.push((position.fork(), others.collect()));
            position.step(mv, budget)?;
        }
        position = loop {
            budget.poll()?;
            let left = (first.len() - choices.len()) as u64;
            let Some((before, untried)) = choices.last_mut() else { return Ok(()) };
            let Some(mv) = untried.pop() else {
                choices.pop();
                continue;
            };
            let mut after = before.fork();
            if !matches!(after.step(mv, budget)?, Step::On | Step::Won) {
                continue;
            }
            match after.solve(
                Request::new(Mode::Shortest, level.request.engine),
                &budget.within_moves(left),
            ) {
                Verdict::Solved(rest) => {
                    moves.truncate(choices.len() - 1);
                    moves.push(mv);
                    moves.extend(Solution::moves(&rest).unwrap_or_default());
                    break after;
                }
                Verdict::Unsolvable(_) => {}
                Verdict::Unknown(stopped) => return Err(stopped.by),
            }
        };
        if !visit(&moves) {
            return Ok(());
        }
    }
}

/// About what a position takes, apart from its board.
const CHOICE_BYTES: usize = 256;
