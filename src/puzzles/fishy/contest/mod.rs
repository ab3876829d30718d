//! Fishy Study as the contest set it.

mod examiner;
mod mistakes;
mod mutant;
#[cfg(feature = "render")]
mod package;
mod recipes;
mod survey;
mod test_inputs;

use self::test_inputs::{MAX_DAYS, MAX_SIDE};
use super::parse;
use super::rules::Options;
use crate::contest::stress::TestInputs;
use crate::contest::{Contest, StrictReader};
use crate::format::text::Lines;
use crate::format::{Fault, ReadError, Settings};
use crate::model::{AnyPuzzle, Engine, Mode};
use crate::search::Budget;

pub const CONTEST: Contest = Contest {
    judge,
    case_judge: None,
    yes: "Yes",
    no: "No",
    move_checker: None,
    validate,
    #[cfg(feature = "render")]
    problem: package::problem,
    test_inputs: TestInputs {
        max_side: MAX_SIDE,
        edge_cases: test_inputs::edge_cases,
        random: test_inputs::random,
    },
    examiner: examiner::FishyExaminer::boxed,
};

fn judge(
    body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let level = parse::read(body, settings)?;
    let solvable =
        level.play().can_win(Mode::Shortest, engine, budget).map_err(|stopped| stopped.by)?;
    output.extend([if solvable { CONTEST.yes } else { CONTEST.no }, "\n"]);
    Ok(())
}

fn validate(input: &mut StrictReader, settings: &Settings) -> Result<(), Fault> {
    let [side, _] = input.numbers([
        ("the board's side", 1..=MAX_SIDE.into()),
        ("the number of days", 0..=MAX_DAYS),
    ])?;
    let origin = u64::from(Options::new(settings).origin);
    let coordinates = || origin..=origin + side - 1;
    input.numbers([("the urchin's row", coordinates()), ("the urchin's column", coordinates())])?;
    (0..2 * side).try_for_each(|_| input.row(side, "01", |_| Ok(())))
}
