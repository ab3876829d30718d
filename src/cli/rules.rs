//! `outwit rules`.

use super::run::output::{self, STRONG};
use super::run::{Exit, flags};
use crate::{Error, Move, PuzzleKind, RuleOption};

/// Print a puzzle's rules, legend, moves and options, with an example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  outwit rules kitten")]
pub struct Args {
    /// The puzzle to describe
    #[arg(value_parser = flags::puzzle(|_| true), ignore_case = true)]
    puzzle: &'static PuzzleKind,
}

pub fn run(Args { puzzle }: &Args) -> Result<Exit, Error> {
    let example = crate::read(puzzle.example()).next().and_then(Result::ok);
    let example = example.expect("an example is a level");
    let moves = Move::legend(example.moves());
    let mut text = format!("{}\n{STRONG}Moves{STRONG:#}: {moves}\n", puzzle.rules());
    if !puzzle.options().is_empty() {
        let has_header = example.game_preamble().is_none();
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
