//! `outwit package`: write a whole contest problem in the Kattis package format.

mod destination;

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{HumanBytes, ProgressBar, ProgressFinish};

use self::destination::Destination;
use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::output::{self, UNSURE};
use super::run::{Exit, Runner, signals};
use crate::judging::{Contest, PackageFile};
use crate::search::Budget;
use crate::words::{plural, printable};
use crate::{Error, PuzzleKind};

const TICK: Duration = Duration::from_millis(100);

/// Write a whole contest problem: statement, tests, validators and submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit package kitten -o kitten                    a folder in the Kattis package format
  outwit package fishy --seed 7 -o fishy.zip         an archive for DOMjudge to import
  outwit package kitten --rule wait=yes -o patient   the same problem under other rules

The judge needs a C++17 compiler, and no outwit. Anyone who has the seed can make the secret tests,
so choose one of your own for a real contest.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(PuzzleKind::has_contest), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// A new or empty folder, or a new file whose name ends in .zip
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// The same seed and rules give the same package
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    rules: RuleFlags,

    /// Give up after this long; this is not the problem's time limit
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time_limit: Option<Duration>,

    /// Give up before using more memory, such as 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = crate::parse_size)]
    memory_limit: Option<usize>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = Contest::new(args.puzzle, &args.rules.rules)?;
    signals::catch();
    let destination = Destination::probe(&args.output)?;
    let runner =
        Runner::new(&SearchFlags { memory_limit: args.memory_limit, ..Default::default() });
    let budget = args.time_limit.into_iter().fold(runner.budget, Budget::time_from_now);

    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    bar.set_message("making the tests");
    bar.enable_steady_tick(TICK);
    let tests = contest.secret_tests(args.seed, &budget, |test| {
        bar.inc(1);
        bar.set_message(format!("made test {}: {}", bar.position(), test.name));
    })?;
    bar.set_message("writing the package");
    let files = contest.package(&tests, args.seed, &budget)?;
    destination.write(&files, &budget)?;
    drop(bar);

    output::note(&summary(&args.output, destination.is_zip(), tests.len(), &files));
    Ok(Exit::Yes)
}

fn summary(path: &Path, is_zip: bool, tests: usize, files: &[PackageFile]) -> String {
    let shown = printable(&path.to_string_lossy());
    let submissions = files.iter().filter(|file| file.path.starts_with("submissions/")).count();
    let size = HumanBytes(files.iter().map(|file| file.contents.len() as u64).sum());
    let wrote = format!(
        "Wrote {shown}: a statement, {}, validators and {}, {size} {}.",
        plural(tests, "secret test"),
        plural(submissions, "submission"),
        if is_zip { "before compression" } else { "in all" },
    );
    let next = if is_zip {
        "Upload it on DOMjudge's Import / export page.".into()
    } else if is_short_name(path) {
        format!("Read problem.html in it, and check it with: verifyproblem {shown}")
    } else {
        format!("{UNSURE}note:{UNSURE:#} for verifyproblem, rename the folder to only a-z and 0-9")
    };
    format!("{wrote}\n{next}\n")
}

/// Whether the folder's name is one that the format allows for a problem.
fn is_short_name(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
}
