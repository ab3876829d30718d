//! `outwit judge`: act as a solution to the contest problem. It prints only the contest's output,
//! and exits 0 for either verdict, as a contest system expects.

use std::path::Path;

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::{Exit, Runner, input, output};
use crate::api::Error;
use crate::format::file::Overrides;
use crate::puzzles::{FORMATS, PuzzleKind};

/// Read a contest input on standard input, and print the contest's exact output
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  outwit judge kitten < 01.in > 01.ans

The exit code is 0 for either answer. Inputs beyond the contest's limits are accepted too.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(|kind| kind.contest.is_some()), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = args.puzzle.contest.expect("only contest puzzles are offered");
    let overrides = Overrides {
        format: Some(&args.puzzle.format),
        rules: args.rules.rules.clone(),
        is_lenient: false,
    };
    let runner = Runner::new(&args.search);
    let text = input::load(Path::new(input::STDIN), &runner.budget)?;
    let answers =
        runner.search(|budget| contest.output(&text, &FORMATS, overrides, runner.engine, budget));
    output::print(&answers.map_err(|error| Error::reading(input::STDIN, error))?);
    Ok(Exit::Yes)
}
