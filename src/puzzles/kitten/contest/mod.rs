//! Kitten rescue as the contest set it: its output format, input validator and limits.

mod boards;
mod examiner;
mod limits;
mod mistakes;
mod mutant;
#[cfg(feature = "render")]
mod package;
mod ratchet;
mod recipes;
mod survey;
mod test_inputs;

use self::limits::{MAX_MOVES, MAX_SIDE};
use super::parse;

use crate::contest::stress::TestInputs;
use crate::contest::{Contest, MoveChecker, StrictReader};
use crate::format::text::Lines;
use crate::format::{Fault, ReadError, Settings};
use crate::model::{AnyPuzzle, Engine, Mode, Move, Request, Size, Verdict};
use crate::search::Budget;

pub const CONTEST: Contest = Contest {
    judge,
    case_judge: None,
    yes: "Yes",
    no: "No",
    move_checker: Some(move_checker),
    validate,
    #[cfg(feature = "render")]
    problem: package::problem,
    test_inputs: TestInputs {
        max_side: MAX_SIDE,
        edge_cases: test_inputs::edge_cases,
        random: test_inputs::random,
    },
    examiner: examiner::KittenExaminer::boxed,
};

/// The contest's limit on a solution's length applies only to boards within its size limit.
fn max_moves(size: Size) -> u64 {
    if size.rows.max(size.cols) <= MAX_SIDE { MAX_MOVES } else { u64::MAX }
}

fn judge(
    body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let level = parse::read(body, settings)?;
    match level
        .play()
        .solve(Request::new(Mode::Shortest, engine), &budget.within_moves(max_moves(level.size())))
    {
        Verdict::Solved(solution) => {
            let moves = Move::spell(solution.moves().unwrap_or_default());
            output.extend([CONTEST.yes, "\n", &moves, "\n"]);
        }
        Verdict::Unsolvable(_) => output.extend([CONTEST.no, "\n"]),
        Verdict::Unknown(stopped) => return Err(stopped.by.into()),
    }
    Ok(())
}

fn move_checker(body: Lines, settings: &Settings) -> Result<MoveChecker, Fault> {
    let level = parse::read(body, settings)?;
    Ok(MoveChecker { max_moves: max_moves(level.size()), level: Box::new(level) })
}

fn validate(input: &mut StrictReader, _: &Settings) -> Result<(), Fault> {
    let side_range = || 1..=MAX_SIDE.into();
    let [rows, cols] = input
        .numbers([("the number of rows", side_range()), ("the number of columns", side_range())])?;
    let (first_row, mut pieces) = (*input, Vec::new());
    for _ in 0..rows {
        input.row(cols, ".#CK@", |symbol| {
            if pieces.contains(&symbol) {
                return Err(format!("the board has a second `{}`", char::from(symbol)));
            }
            pieces.extend(b"CK@".contains(&symbol).then_some(symbol));
            Ok(())
        })?;
    }
    if !pieces.contains(&b'K') {
        return Err(first_row.fault("the board has no kitten `K`"));
    }
    if !pieces.contains(&b'C') && rows * cols > 1 {
        return Err(first_row.fault("the board has no cat `C`"));
    }
    Ok(())
}
