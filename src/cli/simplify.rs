//! `outwit simplify`.

use std::path::PathBuf;

use super::run::flags::{LevelFlags, SearchFlags};
use super::run::output::{self, BAD, UNSURE};
use super::run::{Exit, Runner, input, save};
use crate::words::plural;
use crate::{Error, Simplified};

/// Remove all that a level can lose while its shortest solution keeps its length
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit simplify level.txt
  outwit simplify game.txt --level 4 -o plain.txt

Exit codes: 0 done, 1 the level has no solution, 2 bad input, 3 stopped by a limit (what was
removed until then is kept).")]
pub struct Args {
    /// A level file or a PuzzleScript game; - is standard input
    file: PathBuf,

    /// Write to this file, which can't be the input
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    levels: LevelFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    save::spare_inputs(&args.output, &[&args.file])?;
    args.output.as_deref().map(save::probe).transpose()?;
    let runner = Runner::new(&args.search);
    let level = input::one_level(&args.file, &args.levels, &runner)?;
    runner.warn(&args.file.to_string_lossy(), level.warnings());
    let Some(simplified) = runner.search(|budget| level.simplify(budget))? else {
        output::note(&format!("{BAD}unsolvable{BAD:#}: there is no shortest length to keep\n"));
        return Ok(Exit::No);
    };
    let text = simplified.level.to_string();
    match &args.output {
        Some(path) => save::write(path, text)?,
        None => output::print_file(&text),
    }
    output::note(&summary(&simplified));
    Ok(if simplified.stopped_by.is_some() { Exit::Stopped } else { Exit::Yes })
}

fn summary(Simplified { moves, removed, stopped_by, .. }: &Simplified) -> String {
    let mut names = Vec::from_iter(removed.iter().map(|it| &it.name));
    names.sort_unstable();
    let counts =
        names.chunk_by(|one, other| one == other).map(|it| format!("{} × {}", it.len(), it[0]));
    let removed =
        if names.is_empty() { "nothing".into() } else { Vec::from_iter(counts).join(", ") };
    let caveat =
        stopped_by.map(|stop| format!("{UNSURE}perhaps more could go:{UNSURE:#} {stop}\n"));
    let length = plural(moves.len(), "move");
    format!(
        "removed {removed}; the shortest solution still takes {length}\n{}",
        caveat.unwrap_or_default()
    )
}
