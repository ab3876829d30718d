//! `outwit solve`.

use std::path::PathBuf;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::run::batch::{self, Answer};
use super::run::flags::{LevelFlags, SearchFlags};
use super::run::output::{BAD, GOOD};
use super::run::{Exit, Runner, input};
use crate::api::Error;
use crate::format::Level;
use crate::model::{Cell, Move, Route, Solution, Verdict, Why, plural};

/// Find a shortest solution, or prove that there is none and say why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit solve level.txt
  outwit solve levels/*.txt --json --time-limit 10
  outwit solve level.txt --rule wait=yes --max-moves 20

Exit codes: 0 solved, 1 unsolvable, 2 bad input, 3 unknown. A batch gives the first of 2, 3, 1, 0.")]
pub struct Args {
    /// Level files or PuzzleScript games; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Look only for solutions of at most this many moves
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,

    /// Print a line of JSON for each level
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    levels: LevelFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let runner = Runner::new(&args.search);
    let levels = input::levels(&args.files, &args.levels, &runner);
    Ok(batch::run(&runner, levels, |found, budget| {
        let budget = budget.within_moves(args.max_moves.unwrap_or(u64::MAX));
        let solve = |level: &Level| match level.start().solve(runner.engine, &budget) {
            Verdict::Solved(solution) => Ok(Decided(Ok(solution))),
            Verdict::Unsolvable(why) => Ok(Decided(Err(why))),
            Verdict::Unknown(stopped) => Err(stopped),
        };
        batch::report(found, &budget, args.json, solve)
    }))
}

struct Decided(Result<Solution, Why>);

impl Answer for Decided {
    fn exit(&self) -> Exit {
        if self.0.is_ok() { Exit::Yes } else { Exit::No }
    }

    fn describe(&self) -> String {
        let Solution { route, shortest } = match &self.0 {
            Ok(solution) => solution,
            Err(why) => return format!("{BAD}unsolvable{BAD:#}: {}", why.text()),
        };
        let how = match route {
            Route::Moves(moves) if moves.is_empty() => "at the start, with no moves".into(),
            Route::Moves(moves) => {
                let claim =
                    if *shortest { "the fewest possible" } else { "perhaps not the fewest" };
                format!("in {}, {claim}\n{}", plural(moves.len(), "move"), Move::spell(moves))
            }
            Route::Order(cells) => {
                let list =
                    cells.iter().fold(String::new(), |list, cell| list + &format!("{cell} "));
                format!(
                    "by taking these cells in order (the walk is too long to list)\n{}",
                    list.trim_end()
                )
            }
        };
        format!("{GOOD}solved{GOOD:#} {how}")
    }
}

impl Serialize for Decided {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        match &self.0 {
            Ok(solution) => {
                fields.serialize_entry("verdict", "solved")?;
                fields.serialize_entry("moves", &solution.moves().map(Move::spell))?;
                fields.serialize_entry("length", &solution.moves().map(<[Move]>::len))?;
                fields.serialize_entry("shortest", &solution.shortest)?;
                if let Route::Order(cells) = &solution.route {
                    fields.serialize_entry("order", &FromOne(cells))?;
                }
            }
            Err(why) => {
                fields.serialize_entry("verdict", "unsolvable")?;
                fields.serialize_entry(
                    "why",
                    &serde_json::json!({"kind": why.kind(), "text": why.text()}),
                )?;
            }
        }
        fields.end()
    }
}

/// Cells as `[row, column]`, counted from 1.
struct FromOne<'a>(&'a [Cell]);

impl Serialize for FromOne<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cell| [cell.row + 1, cell.col + 1]))
    }
}
