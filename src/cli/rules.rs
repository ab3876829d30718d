//! `outwit rules`.

use super::run::output::{self, STRONG};
use super::run::{Exit, flags};
use crate::api::{self, Error};
use crate::format::RuleOption;
use crate::model::Move;
use crate::puzzles::PuzzleKind;

/// Print a puzzle's rules, legend, moves and options, with an example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  outwit rules kitten")]
pub struct Args {
    /// The puzzle to describe
    #[arg(value_parser = flags::puzzle(|_| true), ignore_case = true)]
    puzzle: &'static PuzzleKind,
}

pub fn run(Args { puzzle }: &Args) -> Result<Exit, Error> {
    let example = api::read(puzzle.example()).next().and_then(Result::ok);
    let moves = Move::legend(example.expect("an example is a level").moves());
    let mut text = format!("{}\n{STRONG}Moves{STRONG:#}: {moves}\n", puzzle.rules());
    if !puzzle.options().is_empty() {
        let has_header = puzzle.format.sectioned().is_some();
        let header = if has_header { "`key: value` above a level or as " } else { "" };
        text += &format!("\n{STRONG}Options{STRONG:#}, as {header}--rule key=value:\n");
        text.extend(puzzle.options().iter().map(describe));
    }
    output::print(&format!("{text}\n{STRONG}Example{STRONG:#}:\n\n{}", puzzle.example()));
    Ok(Exit::Yes)
}

fn describe(option: &RuleOption) -> String {
    let (RuleOption { name, default, about, .. }, values) = (option, option.values());
    let default = if default.is_empty() { String::new() } else { format!(" (default {default})") };
    format!("  {name:<10} {values}{default}\n  {:<10} {about}\n", "")
}
