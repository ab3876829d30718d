//! `outwit solve`.

use std::path::PathBuf;

use super::run::answer::{self, Answer};
use super::run::flags::{LevelFlags, ModeFlags, SearchFlags};
use super::run::output::{BAD, GOOD};
use super::run::{Exit, Runner, batch, input};
use crate::api::Error;
use crate::model::{Mode, Move, RandomReplays, Solution, Verdict, plural};

/// Find a solution, the shortest by default, or prove that there is none and say why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit solve level.txt
  outwit solve levels/*.txt --json --time-limit 10
  outwit solve level.txt --rule wait=yes --max-moves 20
  outwit solve game.txt --level 3,7-9 --any
  outwit solve game.txt --level 3 --best --time-limit 60

Exit codes: 0 solved, 1 unsolvable, 2 bad input, 3 unknown. A batch exits with the first of
2, 3, 1 and 0 that any level has.")]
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
    mode: ModeFlags,

    #[command(flatten)]
    levels: LevelFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let runner = Runner::new(&args.search).with_mode(args.mode.mode());
    let levels = input::levels(&args.files, &args.levels, &runner);
    let advice = match runner.mode {
        Mode::Shortest => ". Try --any, which looks for any solution",
        _ => "",
    };
    Ok(batch::run(&runner, levels, |found, budget| {
        let budget = budget.within_moves(args.max_moves.unwrap_or(u64::MAX));
        answer::format(found, found.entry.solve(&budget), args.json, advice)
    }))
}

impl Answer for Verdict {
    fn exit(&self) -> Exit {
        match self {
            Self::Solved(_) => Exit::Yes,
            Self::Unsolvable(_) => Exit::No,
            Self::Unknown(_) => Exit::Stopped,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Solved(solution) if solution.is_shortest() => "solved",
            Self::Solved(_) => "solved but not proven shortest",
            Self::Unsolvable(_) => "unsolvable",
            Self::Unknown(_) => "unknown",
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Solved(solution) => format!("{GOOD}solved{GOOD:#} {}", describe(solution)),
            Self::Unsolvable(why) => format!("{BAD}unsolvable{BAD:#}: {}", why.text()),
            Self::Unknown(stopped) => answer::unknown(*stopped),
        }
    }
}

fn describe(solution: &Solution) -> String {
    match solution.moves() {
        Some(moves) if let Some(RandomReplays { played, won }) = solution.replays() => format!(
            "in {} with chance fixed; with real chance they won {won} of {}\n{}",
            plural(moves.len(), "move"),
            plural(played, "replay"),
            Move::spell(moves)
        ),
        Some([]) => "at the start, with no moves".into(),
        Some(moves) => {
            let claim = match solution.is_shortest() {
                true => "the fewest possible".into(),
                false => {
                    format!("perhaps not the fewest; it takes at least {}", solution.at_least())
                }
            };
            format!("in {}, {claim}\n{}", plural(moves.len(), "move"), Move::spell(moves))
        }
        None => {
            let cells = solution.order().unwrap_or_default().iter();
            let list = cells.fold(String::new(), |list, cell| list + &format!("{cell} "));
            format!(
                "by taking these cells in order (the walk is too long to list)\n{}",
                list.trim_end()
            )
        }
    }
}
