//! Space Colonizers as the contest set it.

mod samples;

use super::parse::{self, MAX_STRENGTH};
use super::solve::Judge;
use crate::level::contest::stress::Samples;
use crate::level::contest::{Contest, Exact};
use crate::level::file::Cases;
use crate::level::text::Lines;
use crate::level::{Engine, Fault, ReadError, Settings};
use crate::search::Budget;

pub const CONTEST: Contest = Contest {
    judge,
    yes: "UNOBTANIUM",
    no: "UNOBTAINABLE",
    replay: None,
    validate,
    samples: Samples {
        max_side: MAX_CELLS.isqrt() as u32,
        edges: samples::edges,
        draw: samples::draw,
    },
};

/// Over all the cases of an input.
const MAX_CELLS: u64 = 1_000_000;

fn judge(
    mut body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let (mut cases, mut judge) = (Cases::begin(&mut body)?, Judge::new(settings, budget)?);
    while cases.more(&body)? {
        parse::read_into(&mut judge.level, &mut body, budget)?;
        output.push_str(if judge.can_win(engine, budget)? {
            "UNOBTANIUM\n"
        } else {
            "UNOBTAINABLE\n"
        });
    }
    Ok(())
}

fn validate(input: &mut Exact, _: &Settings) -> Result<(), Fault> {
    let count = || 1..=MAX_CELLS;
    let ([cases], mut cells) = (input.numbers([("the number of cases", count())])?, 0);
    for _ in 0..cases {
        let size_line = *input;
        let [rows, cols] =
            input.numbers([("the number of rows", count()), ("the number of columns", count())])?;
        cells += rows * cols;
        if cells > MAX_CELLS {
            let cause = format!("this brings the cells to {cells}, over the limit of {MAX_CELLS}");
            return Err(size_line.fault(cause));
        }
        for cell in 1..=rows * cols {
            input.number("a strength", 0..=MAX_STRENGTH, cell % cols == 0)?;
        }
        input.numbers([
            ("the start's row", 1..=rows),
            ("the start's column", 1..=cols),
            ("the mine's row", 1..=rows),
            ("the mine's column", 1..=cols),
        ])?;
    }
    Ok(())
}
