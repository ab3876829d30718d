//! Fishy Study as the contest set it.

use super::parse;
use crate::level::contest::Contest;
use crate::level::text::Lines;
use crate::level::{AnyPuzzle, Engine, ReadError, Settings};
use crate::search::Budget;

pub const CONTEST: Contest = Contest { judge };

fn judge(
    body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let level = parse::read(body, settings)?;
    let solvable = level.play().can_win(engine, budget).map_err(|stopped| stopped.by)?;
    output.push_str(if solvable { "Yes\n" } else { "No\n" });
    Ok(())
}
