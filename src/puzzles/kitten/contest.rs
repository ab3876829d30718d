//! Kitten rescue as the contest set it.

use super::parse;
use crate::level::contest::Contest;
use crate::level::text::Lines;
use crate::level::{AnyPuzzle, Engine, Move, ReadError, Settings, Verdict};
use crate::search::Budget;

pub const CONTEST: Contest = Contest { judge };

const MAX_SIDE: u32 = 60;
/// Binds only on boards of contest size.
const MAX_MOVES: u64 = 100_000;

fn judge(
    body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let level = parse::read(body, settings)?;
    let contest_size = level.size().rows.max(level.size().cols) <= MAX_SIDE;
    let budget = budget.within_moves(if contest_size { MAX_MOVES } else { u64::MAX });
    match level.play().solve(engine, &budget) {
        Verdict::Solved(solution) => {
            let moves = Move::spell(solution.moves().unwrap_or_default());
            output.extend(["Yes\n", &moves, "\n"]);
        }
        Verdict::Unsolvable(_) => output.push_str("No\n"),
        Verdict::Unknown(stopped) => return Err(stopped.by.into()),
    }
    Ok(())
}
