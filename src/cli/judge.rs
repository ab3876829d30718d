//! `outwit judge`.

use std::path::Path;

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::{Exit, Failure, Session, input, output};
use crate::level::Kind;
use crate::level::file::Overrides;
use crate::puzzles::TABLE;

/// Read a contest input on standard input, and print the contest's exact output
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  outwit judge kitten < 01.in > 01.ans

The exit code is 0 for either answer. Inputs beyond the contest's limits are welcome.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(|kind| kind.contest.is_some()), ignore_case = true)]
    puzzle: &'static Kind,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let contest = args.puzzle.contest.expect("only contest puzzles are offered");
    let overrides = Overrides { kind: Some(args.puzzle), rules: args.rules.rules.clone() };
    let session = Session::new(&args.search);
    let text = input::load(Path::new(input::STDIN), &session.budget)?;
    let answers =
        session.search(|budget| contest.output(&text, TABLE, overrides, session.engine, budget));
    output::print(&answers.map_err(|error| Failure::reading(input::STDIN, error))?);
    Ok(Exit::Yes)
}
