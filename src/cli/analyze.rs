//! `outwit analyze`.

use std::path::PathBuf;

use super::run::answer::{self, Answer};
use super::run::flags::{LevelFlags, SearchFlags};
use super::run::output::{BAD, DIM, GOOD};
use super::run::{Exit, Runner, batch, input};
use crate::search::{FirstMove, StateCount};
use crate::words::{grouped, plural};
use crate::{Analysis, Error};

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
    Ok(batch::run(&runner, levels, |entry, budget| match args.only {
        Some(_) => answer::format(entry, entry.count_states(budget), args.json, ""),
        None => answer::format(entry, entry.analyze(budget), args.json, ""),
    }))
}

fn verdict(solvable: bool) -> &'static str {
    if solvable { "solvable" } else { "unsolvable" }
}

fn styled_verdict(solvable: bool) -> String {
    let style = if solvable { GOOD } else { BAD };
    format!("{style}{}{style:#}", verdict(solvable))
}

impl Answer for StateCount {
    fn kind(&self) -> &'static str {
        verdict(self.solvable)
    }

    fn describe(&self) -> String {
        format!("{}, {}", styled_verdict(self.solvable), plural(grouped(self.states), "state"))
    }
}

impl Answer for Analysis {
    fn kind(&self) -> &'static str {
        verdict(self.solvable)
    }

    fn describe(&self) -> String {
        let Analysis { states, dead_states, length, shortest_count, depths, first_moves, .. } =
            self;
        let mut lines = vec![styled_verdict(self.solvable)];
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
            let offered = first_moves.iter().filter_map(|&(mv, it)| Some((mv, outlook(it)?)));
            for (nth, (mv, outlook)) in offered.enumerate() {
                row(if nth == 0 { "first moves" } else { "" }, format!("{mv}  {outlook}"));
            }
            lines.extend(histogram(depths));
        }
        lines.join("\n")
    }
}

fn outlook(first_move: FirstMove) -> Option<String> {
    Some(match first_move {
        FirstMove::WinsIn(moves) => format!("{GOOD}winnable{GOOD:#}, in {}", plural(moves, "move")),
        FirstMove::Dead => "leaves no way to win".into(),
        FirstMove::Loses => "loses at once".into(),
        FirstMove::Illegal => format!("{DIM}illegal{DIM:#}"),
        _ => return None,
    })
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
