//! `outwit checker`. Whatever goes wrong that isn't the contestant's doing is the jury's fault.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::{Exit, Runner, input, output};
use crate::api::Error;
use crate::contest::{ExpectedAnswers, Rejection};
use crate::format::file::Overrides;
use crate::model::{plural, printable};
use crate::puzzles::{FORMATS, PuzzleKind};

pub const JURY_FAULT: Exit = Exit::Code(3);
pub const KATTIS_ACCEPTED: Exit = Exit::Code(42);
pub const KATTIS_REJECTED: Exit = Exit::Code(43);

/// Be a contest system's output checker: accept every right answer, and no other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit checker testlib kitten 01.in 01.out 01.ans
  outwit checker kattis kitten 01.in 01.ans feedback/ < 01.out")]
pub struct Args {
    #[command(subcommand)]
    convention: Convention,
}

#[derive(clap::Subcommand)]
enum Convention {
    /// As testlib does: exit 0 accepted, 1 wrong answer, 2 malformed output, 3 the jury's fault
    Testlib {
        #[command(flatten)]
        test: Test,
        /// The contestant's output
        output: PathBuf,
        /// The jury's answer
        answer: PathBuf,
        /// A file to write the reason to
        report: Option<PathBuf>,
    },
    /// As Kattis does, with the output on standard input: exit 42 accepted, 43 rejected, 3 the
    /// jury's fault
    Kattis {
        #[command(flatten)]
        test: Test,
        /// The jury's answer
        answer: PathBuf,
        /// The folder to write judgemessage.txt in
        feedback_dir: PathBuf,
        /// Flags that Kattis passes on from the problem package; they are ignored
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        ignored: Vec<OsString>,
    },
}

#[derive(clap::Args)]
struct Test {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(|kind| kind.contest.is_some()), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// The test's input
    input: PathBuf,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy)]
enum Ruling {
    Accepted,
    Wrong,
    Malformed,
    JuryFault,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let (exit, reason, file) = match &args.convention {
        Convention::Testlib { test, output, answer, report } => {
            let (ruling, reason) = test.rule(answer, output);
            (announce(ruling, &reason), reason, report.clone())
        }
        Convention::Kattis { test, answer, feedback_dir, .. } => {
            let (ruling, reason) = test.rule(answer, Path::new(input::STDIN));
            announce(ruling, &reason);
            let (exit, name) = match ruling {
                Ruling::Accepted => (KATTIS_ACCEPTED, "judgemessage.txt"),
                Ruling::Wrong | Ruling::Malformed => (KATTIS_REJECTED, "judgemessage.txt"),
                Ruling::JuryFault => (JURY_FAULT, "judgeerror.txt"),
            };
            (exit, reason, Some(feedback_dir.join(name)))
        }
    };
    let Some(file) = file else { return Ok(exit) };
    Ok(match fs::write(&file, reason + "\n") {
        Ok(()) => exit,
        Err(error) => {
            announce(Ruling::JuryFault, &format!("can't write {}: {error}", file.display()))
        }
    })
}

/// Tells standard error in testlib's words, and gives testlib's exit code.
fn announce(ruling: Ruling, reason: &str) -> Exit {
    let (exit, words) = match ruling {
        Ruling::Accepted => (Exit::Code(0), "ok"),
        Ruling::Wrong => (Exit::Code(1), "wrong answer"),
        Ruling::Malformed => (Exit::Code(2), "wrong output format"),
        Ruling::JuryFault => (JURY_FAULT, "FAIL"),
    };
    output::note(&format!("{words} {}\n", printable(reason)));
    exit
}

impl Test {
    fn rule(&self, answer: &Path, output: &Path) -> (Ruling, String) {
        let files = [&self.input, answer, output];
        if files.iter().filter(|&&file| file == Path::new(input::STDIN)).count() > 1 {
            return (Ruling::JuryFault, "standard input can be only one of the files".into());
        }
        let key = match self.key(answer) {
            Ok(key) => key,
            Err(reason) => return (Ruling::JuryFault, reason),
        };
        let output = read(output, &key).map_err(Rejection::Malformed);
        match output.and_then(|output| key.grade(&output)) {
            Ok(()) => {
                (Ruling::Accepted, format!("{} right", plural(key.verdicts().count(), "case")))
            }
            Err(Rejection::Wrong(reason)) => (Ruling::Wrong, reason),
            Err(Rejection::Malformed(reason)) => (Ruling::Malformed, reason),
            Err(disproof @ Rejection::Disproof) => (Ruling::JuryFault, disproof.to_string()),
        }
    }

    /// Solves the input, and holds the jury's answer to the same standard as a contestant's.
    fn key(&self, answer: &Path) -> Result<ExpectedAnswers, String> {
        let key = self.solve().map_err(|error| format!("the input: {error}"))?;
        let graded = key.grade(&read(answer, &key)?);
        graded.map_err(|rejection| format!("the jury's answer is wrong: {rejection}"))?;
        Ok(key)
    }

    fn solve(&self) -> Result<ExpectedAnswers, Error> {
        let contest = self.puzzle.contest.expect("only contest puzzles are offered");
        let overrides =
            Overrides { format: Some(&self.puzzle.format), rules: self.rules.rules.clone() };
        let runner = Runner::new(&self.search);
        let text = input::load(&self.input, &runner.budget)?;
        let key =
            runner.search(|budget| contest.key(&text, &FORMATS, overrides, runner.engine, budget));
        key.map_err(|error| Error::reading(&*self.input.to_string_lossy(), error))
    }
}

/// Reads an output, or enough of an endless one to tell that it is too long.
fn read(path: &Path, key: &ExpectedAnswers) -> Result<Vec<u8>, String> {
    let (mut bytes, most) = (Vec::new(), key.max_output() as u64 + 1);
    let read = if path == Path::new(input::STDIN) {
        io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    read.map(|_| bytes).map_err(|error| format!("can't read {}: {error}", path.display()))
}
