//! `outwit stress`: find an input that a program fails on, shrink it, and look for the cause.
//!
//! A `Contest` chooses the inputs. This module runs the program on them and reports.

mod failure;
mod folder_run;
mod process_tree;
mod program;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::failure::{Failure, Keeper, describe_variants};
use self::program::{Execution, Program, Termination};
use super::run::Exit;
use super::run::flags::{self, RuleFlags};
use super::run::output::{self, GOOD, UNSURE};
use crate::judging::{Contest, SolvedInput, VariantMatch};
use crate::search::Stop;
use crate::words::{grouped, plural};
use crate::{Error, PuzzleKind};

/// Shrinking stops after this long, or after `SHRINK_TIME_LIMITS` time limits if that is longer.
const SHRINK_TIME: Duration = Duration::from_secs(30);
const SHRINK_TIME_LIMITS: u32 = 10;

/// Find the smallest contest input that a program gets wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit stress kitten -- ./solution
  outwit stress colonizers --runs 2000 -- python3 solution.py > failing.in
  outwit stress fishy --save failures -- ./solution
  outwit stress fishy --tests fishy/data -- ./solution

The program reads an input on standard input. If it fails, the smallest failing input is printed on
standard output, the rest on standard error, and the exit code is 1.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(PuzzleKind::has_contest), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// The same seed and --runs give the same inputs everywhere
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How many inputs to try, from tiny up to the contest's limits
    #[arg(long, value_name = "N", default_value = "500")]
    runs: NonZero<u64>,

    /// How long each run of the program may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = flags::seconds)]
    time_limit: Duration,

    /// Keep random boards to about this many cells, for a program that is slow by design
    #[arg(long, value_name = "N")]
    max_cells: Option<NonZero<u64>>,

    /// Run the program on each .in file under this folder instead, with a verdict and a time
    #[arg(long, value_name = "DIR", conflicts_with_all = ["seed", "runs", "max_cells"])]
    tests: Option<PathBuf>,

    /// Add the failing input and its answer to this folder, as numbered .in and .ans files
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleFlags,

    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = Contest::new(args.puzzle, &args.rules.rules)?;
    if args.time_limit.is_zero() {
        return Err(Error::invalid("--time-limit must be more than 0"));
    }
    let program = Program::new(&args.command, args.time_limit)?;
    let mut keeper = Keeper::new(args.save.as_deref(), &contest)?;
    if let Some(folder) = &args.tests {
        return folder_run::run(folder, &contest, &program, &mut keeper);
    }
    let test = StressTest { args, contest, program };
    let Some((run, mut input, mut failure)) = test.first_failure()? else { return Ok(Exit::Yes) };
    // An error or an interrupt while shrinking must not lose the failure, so it is only noted.
    let shrunk = test.shrink(&mut input, &mut failure);
    if args.save.is_some() {
        output::outlast_failure();
    }
    output::print(&input.text);
    output::note(&failure.report(&input.expected, run, args.time_limit));
    keeper.keep(&input.text, &input.expected)?;
    if let Err(error) = shrunk {
        let cause = error.to_string();
        output::note(&format!("{UNSURE}note:{UNSURE:#} shrinking stopped early: {cause}\n"));
    }
    if let Ok(Some(found)) = test.find_variant(&input, &failure) {
        output::note(&describe_variants(&found));
    }
    Ok(output::failure().unwrap_or(Exit::No))
}

struct StressTest<'a> {
    args: &'a Args,
    contest: Contest,
    program: Program<'a>,
}

impl StressTest<'_> {
    fn run(&self, input: &SolvedInput) -> Result<Execution, Error> {
        self.program.run(input.text.as_bytes(), &input.expected)
    }

    /// The first failure, with the number of its run and its input.
    fn first_failure(&self) -> Result<Option<(u64, SolvedInput, Failure)>, Error> {
        let Args { seed, runs, max_cells, .. } = *self.args;
        let inputs =
            self.contest.test_inputs(seed, runs.get(), max_cells.map_or(u64::MAX, u64::from));
        let bar = progress("testing {bar:30} {pos}/{len}", runs.get());
        let (mut cases, mut solvable, mut slowest) = (0, 0, Duration::ZERO);
        for (run, input) in (1..).zip(inputs) {
            let execution = self.run(&input).inspect_err(|error| {
                if error.stopped_by().is_some() {
                    bar.finish_and_clear();
                    let (passed, runs) = (grouped(run - 1), plural(grouped(runs), "run"));
                    output::note(&format!("{UNSURE}passed {passed} of {runs}{UNSURE:#}\n"));
                }
            })?;
            cases += input.expected.verdicts().count();
            solvable += input.expected.verdicts().filter(|&verdict| verdict).count();
            slowest = slowest.max(execution.time);
            if let Some(failure) = Failure::of(&input.expected, execution) {
                return Ok(Some((run, input, failure)));
            }
            bar.inc(1);
        }
        drop(bar);
        output::note(&format!(
            "{GOOD}passed{GOOD:#} {} ({} of {} solvable); the slowest took {:.2} s\n",
            plural(grouped(runs), "run"),
            grouped(solvable),
            plural(grouped(cases), "case"),
            slowest.as_secs_f64(),
        ));
        Ok(None)
    }

    fn shrink(&self, smallest: &mut SolvedInput, failure: &mut Failure) -> Result<(), Error> {
        let allowed = SHRINK_TIME.max(self.args.time_limit.saturating_mul(SHRINK_TIME_LIMITS));
        let mut shrinker = self.contest.shrinker();
        let start = Instant::now();
        let bar = progress("shrinking: {msg} after {pos} runs", 0);
        while let Some(input) = shrinker.next(smallest) {
            if start.elapsed() > allowed {
                return Err(Stop::Time.into());
            }
            bar.set_message(plural(grouped(smallest.text.len()), "byte"));
            bar.inc(1);
            let execution = self.run(&input)?;
            // A simpler input can be slower, as when it has fewer walls. Don't trade another kind
            // of failure for a time-out, which says less about the bug.
            let is_new_timeout = execution.termination == Termination::TimedOut
                && failure.execution.termination != Termination::TimedOut;
            if let Some(new) = Failure::of(&input.expected, execution).filter(|_| !is_new_timeout) {
                *smallest = input;
                *failure = new;
            }
        }
        Ok(())
    }

    /// The rule variant that the program follows, if there is one.
    fn find_variant(
        &self,
        input: &SolvedInput,
        failure: &Failure,
    ) -> Result<Option<VariantMatch>, Error> {
        if failure.execution.termination.exceeded_limit() {
            return Ok(None);
        }
        let mut finder = self.contest.variant_finder(self.args.seed);
        finder.record(input, failure.execution.successful_output());
        let bar = progress("trying variants of the rules: {pos} runs", 0);
        while let Some(input) = finder.next_input() {
            let execution = self.run(&input)?;
            if execution.termination.exceeded_limit() {
                return Ok(None);
            }
            finder.record(&input, execution.successful_output());
            bar.inc(1);
        }
        Ok(finder.best_match())
    }
}

/// A progress bar that shows only on a terminal, and is cleared when it is dropped.
fn progress(template: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
