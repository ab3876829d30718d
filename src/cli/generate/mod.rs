//! `outwit generate`.

mod outlet;

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::ProgressBar;

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::output::{self, UNSURE};
use super::run::{Exit, Runner};
use crate::api::Error;
use crate::format::Settings;
use crate::generate::{LevelGenerator, Shortfall, Spec};
use crate::model::{Size, plural};
use crate::puzzles::PuzzleKind;
use crate::search::{Budget, Stop};
use outlet::{Format, Outlet};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(200);

/// Make levels to order, each verified by the solver
#[derive(clap::Args)]
#[command(
    mut_arg("time_limit", |arg| arg.help("Stop the whole run after this long [default: 60]")),
    after_help = "\
Examples:
  outwit generate kitten --size 8x8 --min-length 25 --unique --count 5
  outwit generate maze --pieces MSKO --min-length 30 -o mazes.txt
  outwit generate maze --size 8x8 --hardest --time-limit 10
  outwit generate fishy --count 20 --format contest -o tests

Exit codes: 0 the spec is filled, 2 bad usage, 3 stopped early (what was found is kept)."
)]
pub struct Args {
    /// The puzzle to make levels of
    #[arg(value_parser = flags::puzzle(|kind| kind.generator.is_some()), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// The size of the board, like 6x8 [default: a small one]
    #[arg(long, value_name = "ROWSxCOLS", value_parser = size)]
    size: Option<Size>,

    /// How many levels to make; none is a flip or turn of another
    #[arg(long, value_name = "N", default_value = "1")]
    count: NonZero<usize>,

    /// Makes the same levels again [default: a random one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The shortest solution has at least this many moves
    #[arg(long, value_name = "N")]
    min_length: Option<u64>,

    /// The shortest solution has at most this many moves
    #[arg(long, value_name = "N")]
    max_length: Option<u64>,

    /// There is exactly one shortest solution
    #[arg(long)]
    unique: bool,

    /// There is no solution
    #[arg(long, conflicts_with_all = ["min_length", "max_length", "unique", "hardest"])]
    unsolvable: bool,

    /// Spend all of --time-limit looking for the longest shortest solution
    #[arg(long)]
    hardest: bool,

    /// A maze's chasers (M V S Z), traps (O) and keys (K, each with a gate) [default: M]
    #[arg(long, value_name = "LETTERS")]
    pieces: Option<String>,

    #[command(flatten)]
    rules: RuleFlags,

    /// How to write the levels
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Write to this file; for the contest format, add numbered .in and .ans files to this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    search: SearchFlags,
}

fn size(text: &str) -> Result<Size, &'static str> {
    let side = |text: &str| text.trim().parse::<NonZero<u32>>().ok().map(NonZero::get);
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = side(rows).zip(side(cols)).map(|(rows, cols)| Size::new(rows, cols));
    size.ok_or("write the rows and the columns, like 6x8")
}

impl Args {
    fn spec(&self, time: Duration) -> Result<Spec, Error> {
        let generator = self.puzzle.generator.expect("only puzzles with a generator are offered");
        let mut settings = Settings::new(self.puzzle.format.options);
        let overruled = settings.override_with(&self.rules.rules);
        overruled.map_err(|cause| Error::invalid(format!("--rule: {cause}")))?;
        Ok(Spec {
            format: &self.puzzle.format,
            settings,
            size: self.size.unwrap_or(generator.size),
            count: self.count.get(),
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
            min_length: self.min_length,
            max_length: self.max_length,
            unique: self.unique,
            unsolvable: self.unsolvable,
            hardest: self.hardest.then_some(time),
            pieces: self.pieces.as_deref().map(str::to_ascii_uppercase),
            count_solutions: self.format == Format::Json,
        })
    }
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let runner = Runner::new(&args.search);
    let time = runner.time_limit.unwrap_or(DEFAULT_TIME);
    let spec = args.spec(time)?;
    let generator =
        LevelGenerator::new(&spec, args.puzzle.generator.expect("offered"), runner.engine)
            .map_err(Error::invalid)?;
    let mut outlet = Outlet::open(&spec, args.format, args.output.as_deref(), &runner)?;
    runner.catch_interrupts();
    if args.seed.is_none() && !args.hardest {
        output::note(&format!("--seed {} makes these levels again\n", spec.seed));
    }
    let (found, end) = fill(&generator, &spec, &runner.budget.clone().time(time), &mut outlet);
    outlet.close()?;
    let Err(shortfall) = end else { return Ok(Exit::Yes) };
    report(&spec, shortfall, found, generator.longest.load(Relaxed));
    // The end of its time is how a search for the hardest is meant to end.
    let is_due = args.hardest && found > 0 && shortfall == Shortfall::Stopped(Stop::Time);
    Ok(if is_due { Exit::Yes } else { Exit::Stopped })
}

/// Shows the progress on a terminal meanwhile, and gives the number of levels found.
fn fill(
    generator: &LevelGenerator,
    spec: &Spec,
    budget: &Budget,
    outlet: &mut Outlet,
) -> (usize, Result<(), Shortfall>) {
    let (bar, found) = (&ProgressBar::new_spinner(), &AtomicUsize::new(0));
    let end = std::thread::scope(|scope| {
        let (_working, idle) = channel::<()>();
        scope.spawn(move || {
            while idle.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let (found, longest) = (found.load(Relaxed), generator.longest.load(Relaxed));
                let levels = format!("{found} of {}", plural(spec.count, "level"));
                let longest = format!("the longest so far takes {}", plural(longest, "move"));
                bar.set_message(match (spec.hardest, spec.constrains_length()) {
                    (Some(_), _) => longest,
                    (None, true) => format!("{levels}; {longest}"),
                    (None, false) => levels,
                });
                bar.tick();
            }
        });
        generator.fill(budget, |generated| {
            found.fetch_add(1, Relaxed);
            bar.suspend(|| outlet.put(&generated))
        })
    });
    bar.finish_and_clear();
    (found.load(Relaxed), end)
}

fn report(spec: &Spec, shortfall: Shortfall, found: usize, longest: u64) {
    let why = match shortfall {
        Shortfall::Stopped(stop) => stop.to_string(),
        Shortfall::Exhausted => format!("a {} board seems to have no more to offer", spec.size),
    };
    let closest = match spec.min_length {
        Some(least) if (1..least).contains(&longest) => {
            format!("; the longest that came up takes {}", plural(longest, "move"))
        }
        _ => String::new(),
    };
    let wanted = plural(spec.count, "level");
    output::note(&format!("{UNSURE}found {found} of {wanted}:{UNSURE:#} {why}{closest}\n"));
}
