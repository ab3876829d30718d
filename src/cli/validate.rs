//! `outwit validate`: check that a test input is in the contest's exact format and within its
//! limits. Bad usage has an exit code of its own, so it is never mistaken for an invalid input.

use std::ffi::OsString;
use std::path::Path;

use super::checker::{JURY_FAULT, KATTIS_ACCEPTED, KATTIS_REJECTED};
use super::run::flags::{self, RuleFlags};
use super::run::folder::MAX_TEST_BYTES;
use super::run::{Exit, input, output, save};
use super::testlib::{TestSetFlags, ValidatorFiles};
use crate::judging::Contest;
use crate::{Error, PuzzleKind};

/// Be a contest system's input validator: accept only the contest's exact format and limits
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  outwit validate kitten < 01.in

The exit code is 0 for a valid input and 1 for another; with --kattis, 42 and 43. It is 3 for bad
usage, or if standard input can't be read.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(PuzzleKind::has_contest), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// Use the exit codes of the Kattis problem format
    #[arg(long)]
    kattis: bool,

    #[command(flatten)]
    rules: RuleFlags,

    /// Flags that Kattis passes on from the problem package; they are ignored
    #[arg(requires = "kattis", trailing_var_arg = true, allow_hyphen_values = true)]
    ignored: Vec<OsString>,

    #[command(flatten)]
    _test_set: TestSetFlags,

    #[command(flatten)]
    files: ValidatorFiles,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    Ok(match (is_valid(args), args.kattis) {
        (Ok(true), false) => Exit::Yes,
        (Ok(false), false) => Exit::No,
        (Ok(true), true) => KATTIS_ACCEPTED,
        (Ok(false), true) => KATTIS_REJECTED,
        (Err(error), _) => {
            output::error(&error);
            JURY_FAULT
        }
    })
}

fn is_valid(args: &Args) -> Result<bool, Error> {
    save::spare_inputs(args.files.paths(), &[input::STDIN])?;
    let contest = Contest::new(args.puzzle, &args.rules.rules)?;
    let bytes = input::open(Path::new(input::STDIN)).bytes(MAX_TEST_BYTES)?;
    if let Err(error) = contest.validate(input::STDIN, &bytes) {
        output::error(&error);
        return Ok(false);
    }
    args.files.write(&contest, &String::from_utf8_lossy(&bytes))?;
    Ok(true)
}
