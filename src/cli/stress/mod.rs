//! `outwit stress`: find an input that a program fails on, shrink it, and look for the cause.

mod family;
mod finding;
mod program;

#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::num::NonZero;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::run::Exit;
use super::run::flags::{self, RuleFlags};
use super::run::output::{self, GOOD, UNSURE};
use super::validate;
use crate::api::Error;
use crate::contest::stress::{Inquest, Jury, Match, Shrinker, series};
use crate::model::{grouped, plural};
use crate::puzzles::PuzzleKind;
use crate::search::Stop;
use finding::Finding;
use program::{End, Program};

/// How long shrinking may go on, unless that is too short for a few time-outs.
const SHRINK_TIME: Duration = Duration::from_secs(30);
const SHRINK_TIME_OUTS: u32 = 10;

/// Find the smallest contest input that a program gets wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit stress kitten -- ./solution
  outwit stress colonizers --runs 2000 -- python3 solution.py > failing.in

The program reads an input on standard input. If it fails, the smallest failing input is printed on
standard output, the rest on standard error, and the exit code is 1.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(|kind| kind.contest.is_some()), ignore_case = true)]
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

    #[command(flatten)]
    rules: RuleFlags,

    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = args.puzzle.contest.expect("only contest puzzles are offered");
    let jury = Jury::new(
        contest,
        args.puzzle.format.options,
        validate::settings(args.puzzle, &args.rules)?,
    );
    if args.time_limit.is_zero() {
        return Err(Error::invalid("--time-limit must be more than 0"));
    }
    let program = Program::new(&args.command, args.time_limit)?;
    let hunt = Hunt { args, jury, program };
    let Some((run, mut finding)) = hunt.find()? else { return Ok(Exit::Yes) };
    // Once there is a finding, nothing that goes wrong later may cost it.
    let shrunk = hunt.shrink(&mut finding);
    output::print(&finding.trial.input);
    output::note(&finding.report(run, args.time_limit));
    if let Err(error) = shrunk {
        let cause = error.to_string();
        output::note(&format!("{UNSURE}note:{UNSURE:#} shrinking stopped early: {cause}\n"));
    }
    if let Ok(Some(found)) = hunt.diagnose(&finding) {
        output::note(&finding::diagnosis(&found));
    }
    Ok(Exit::No)
}

struct Hunt<'a> {
    args: &'a Args,
    jury: Jury,
    program: Program<'a>,
}

impl Hunt<'_> {
    /// The first failure and the number of its run.
    fn find(&self) -> Result<Option<(u64, Finding)>, Error> {
        let Args { seed, runs, max_cells, .. } = *self.args;
        let trials = series(&self.jury, seed, runs.get(), max_cells.map_or(u64::MAX, u64::from));
        let bar = progress("testing {bar:30} {pos}/{len}", runs.get());
        let (mut cases, mut solvable, mut slowest) = (0, 0, Duration::ZERO);
        for (run, trial) in (1..).zip(trials) {
            let reply = self.program.run(&trial)?;
            cases += trial.key.verdicts().count();
            solvable += trial.key.verdicts().filter(|&verdict| verdict).count();
            slowest = slowest.max(reply.time);
            if let Some(finding) = Finding::of(trial, reply) {
                return Ok(Some((run, finding)));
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

    fn shrink(&self, smallest: &mut Finding) -> Result<(), Error> {
        let allowed = SHRINK_TIME.max(self.args.time_limit.saturating_mul(SHRINK_TIME_OUTS));
        let (mut shrinker, began) = (Shrinker::new(&self.jury), Instant::now());
        let bar = progress("shrinking: {msg} after {pos} runs", 0);
        while let Some(trial) = shrinker.next(&smallest.trial) {
            if began.elapsed() > allowed {
                return Err(Stop::Time.into());
            }
            bar.set_message(plural(grouped(smallest.trial.input.len()), "byte"));
            bar.inc(1);
            let reply = self.program.run(&trial)?;
            // Fewer walls can mean more work, and a wrong answer tells more than a time-out.
            let strays = reply.end == End::TimedOut && smallest.reply.end != End::TimedOut;
            if let Some(finding) = Finding::of(trial, reply).filter(|_| !strays) {
                *smallest = finding;
            }
        }
        Ok(())
    }

    /// The other reading of the rules that the program follows, if it follows one.
    fn diagnose(&self, finding: &Finding) -> Result<Option<Match>, Error> {
        if finding.reply.end.was_forced() {
            return Ok(None);
        }
        let mut inquest = Inquest::new(&self.jury, self.args.seed);
        inquest.hear(&finding.trial, finding.reply.answer());
        let bar = progress("trying other readings of the rules: {pos} runs", 0);
        while let Some(trial) = inquest.question() {
            let reply = self.program.run(&trial)?;
            if reply.end.was_forced() {
                return Ok(None);
            }
            inquest.hear(&trial, reply.answer());
            bar.inc(1);
        }
        Ok(inquest.conclusion())
    }
}

/// A line that shows only on a terminal, and goes when it is dropped.
fn progress(template: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
