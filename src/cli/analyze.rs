//! `outwit analyze`.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::run::batch::{self, Answer};
use super::run::flags::{LevelFlags, SearchFlags};
use super::run::output::{BAD, DIM, GOOD};
use super::run::{Exit, Runner, input};
use crate::api::Error;
use crate::model::{Move, grouped, plural};
use crate::search::{Analysis, FirstMove, StateCount};

const HISTOGRAM_ROWS: usize = 20;
const HISTOGRAM_WIDTH: u64 = 40;

/// Measure a level's whole state space
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit analyze level.txt
  outwit analyze levels/*.txt --json
  outwit analyze big.txt --only states

The exit code is 0 when complete, solvable or not, and 3 when a limit stopped it.")]
pub struct Args {
    /// Level files or PuzzleScript games; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Compute just this figure, as fast as possible
    #[arg(long, value_name = "FIGURE", value_parser = ["states"])]
    only: Option<String>,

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
    Ok(batch::run(&runner, levels, |found, budget| match args.only {
        Some(_) => batch::report(found, budget, args.json, |level| {
            level.puzzle.count_states(runner.engine, budget).map(Counted)
        }),
        None => batch::report(found, budget, args.json, |level| {
            level.puzzle.analyze(runner.engine, budget).map(Analyzed)
        }),
    }))
}

fn verdict(solvable: bool) -> &'static str {
    if solvable { "solved" } else { "unsolvable" }
}

fn styled_verdict(solvable: bool) -> String {
    if solvable { format!("{GOOD}solvable{GOOD:#}") } else { format!("{BAD}unsolvable{BAD:#}") }
}

struct Counted(StateCount);

impl Serialize for Counted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            verdict: &'static str,
            states: u64,
        }
        Fields { verdict: verdict(self.0.solvable), states: self.0.states }.serialize(serializer)
    }
}

impl Answer for Counted {
    fn exit(&self) -> Exit {
        Exit::Yes
    }

    fn describe(&self) -> String {
        format!("{}, {}", styled_verdict(self.0.solvable), plural(grouped(self.0.states), "state"))
    }
}

struct Analyzed(Analysis<Move>);

impl Serialize for Analyzed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            verdict: &'static str,
            states: u64,
            dead_states: u64,
            length: Option<u64>,
            shortest_count: String,
        }
        let Analysis { states, dead_states, length, ref shortest_count, .. } = self.0;
        let (verdict, shortest_count) = (verdict(length.is_some()), shortest_count.to_string());
        Fields { verdict, states, dead_states, length, shortest_count }.serialize(serializer)
    }
}

impl Answer for Analyzed {
    fn exit(&self) -> Exit {
        Exit::Yes
    }

    fn describe(&self) -> String {
        let Analysis { states, dead_states, length, shortest_count, depths, first_moves } = &self.0;
        let mut lines = vec![styled_verdict(length.is_some())];
        let mut row = |name: &str, value: String| lines.push(format!("  {name:<12} {value}"));
        if let Some(length) = length {
            let ways = plural(grouped(shortest_count), "way");
            row("shortest", format!("{}, in {ways}", plural(grouped(length), "move")));
        }
        row("states", grouped(states));
        if *states > 0 {
            row(
                "dead states",
                format!("{} ({}%)", grouped(dead_states), 100 * dead_states / states),
            );
            for (nth, &(mv, first_move)) in first_moves.iter().enumerate() {
                row(
                    if nth == 0 { "first moves" } else { "" },
                    format!("{mv}  {}", outlook(first_move)),
                );
            }
            lines.extend(histogram(depths));
        }
        lines.join("\n")
    }
}

fn outlook(first_move: FirstMove) -> String {
    match first_move {
        FirstMove::WinsIn(moves) => format!("{GOOD}winnable{GOOD:#}, in {}", plural(moves, "move")),
        FirstMove::Dead => "leaves no way to win".into(),
        FirstMove::Loses => "loses at once".into(),
        FirstMove::Illegal => format!("{DIM}illegal{DIM:#}"),
    }
}

/// States by depth, with several depths to a row if there are many.
fn histogram(depths: &[(u64, u64)]) -> Vec<String> {
    let span = depths.len().div_ceil(HISTOGRAM_ROWS);
    let sum =
        |rows: &[(u64, u64)]| rows.iter().fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
    let most = depths.chunks(span).map(|rows| sum(rows).0).max().unwrap_or(1);
    let heading = format!("\n  {:>15} {:>13}  █ winnable  {DIM}░{DIM:#} dead", "depth", "states");
    let rows = depths.chunks(span).enumerate().map(|(nth, rows)| {
        let (first, (states, dead)) = (nth * span, sum(rows));
        let label = match rows.len() {
            1 => first.to_string(),
            count => format!("{first}-{}", first + count - 1),
        };
        let length = |count: u64| (count * HISTOGRAM_WIDTH).div_ceil(most) as usize;
        let (live, all) = (length(states - dead), length(states));
        let bar = format!("{}{DIM}{}{DIM:#}", "█".repeat(live), "░".repeat(all - live));
        format!("  {label:>15} {:>13}  {bar}", grouped(states))
    });
    [heading].into_iter().chain(rows).collect()
}
