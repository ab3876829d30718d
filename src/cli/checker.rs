//! `outwit checker`: grade a contestant's output for a contest system, by testlib's or Kattis's
//! convention.
//!
//! The *jury* is the contest's organisers, who supply the input and a reference answer. The checker
//! solves the input itself, so it can catch a wrong reference answer too. Any failure that the
//! contestant didn't cause is reported as the jury's fault.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::{Exit, Runner, input, output, save};
use super::testlib::{self, TestSetFlags};
use crate::judging::{Contest, ExpectedAnswers, Rejection};
use crate::words::{plural, printable};
use crate::{Error, PuzzleKind};

pub const JURY_FAULT: Exit = Exit::Code(3);
pub const KATTIS_ACCEPTED: Exit = Exit::Code(42);
pub const KATTIS_REJECTED: Exit = Exit::Code(43);
const KATTIS_MESSAGE: &str = "judgemessage.txt";
const KATTIS_ERROR: &str = "judgeerror.txt";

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
        #[arg(help_heading = None)]
        output: PathBuf,
        /// The jury's answer
        #[arg(help_heading = None)]
        answer: PathBuf,
        /// A file to write the reason to
        #[arg(help_heading = None)]
        report: Option<PathBuf>,
        /// Write the report as XML
        #[arg(
            value_name = "-appes",
            value_parser = ["-appes", "-APPES"],
            allow_hyphen_values = true,
            hide_possible_values = true,
            help_heading = None
        )]
        appes: Option<String>,
        #[command(flatten)]
        _test_set: TestSetFlags,
    },
    /// As Kattis does, with the output on standard input: exit 42 accepted, 43 rejected, 3 the
    /// jury's fault
    Kattis {
        #[command(flatten)]
        test: Test,
        /// The jury's answer
        #[arg(help_heading = None)]
        answer: PathBuf,
        /// The folder to write judgemessage.txt in
        #[arg(help_heading = None)]
        feedback_dir: PathBuf,
        /// Flags that Kattis passes on from the problem package; they are ignored
        #[arg(trailing_var_arg = true, allow_hyphen_values = true, help_heading = None)]
        ignored: Vec<OsString>,
    },
}

#[derive(clap::Args)]
struct Test {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(PuzzleKind::has_contest), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// The test's input
    input: PathBuf,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy)]
enum Judgement {
    Accepted,
    Wrong,
    Malformed,
    JuryFault,
}

impl Judgement {
    /// Its name in testlib's XML.
    fn outcome(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Wrong => "wrong-answer",
            Self::Malformed => "presentation-error",
            Self::JuryFault => "fail",
        }
    }
}

impl Convention {
    fn spare_inputs(&self) -> Result<(), Error> {
        match self {
            Self::Testlib { test, output, answer, report, .. } => {
                save::spare_inputs(report, &[&test.input, output, answer])
            }
            Self::Kattis { test, answer, feedback_dir, .. } => save::spare_inputs(
                [KATTIS_MESSAGE, KATTIS_ERROR].map(|name| feedback_dir.join(name)),
                &[&test.input, answer, Path::new(input::STDIN)],
            ),
        }
    }
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    if let Err(error) = args.convention.spare_inputs() {
        return Ok(print_judgement(Judgement::JuryFault, &error.to_string()));
    }
    let (exit, reason, file) = match &args.convention {
        Convention::Testlib { test, output, answer, report, appes, .. } => {
            let (judgement, reason) = test.judge(answer, output);
            let exit = print_judgement(judgement, &reason);
            let xml = appes.as_ref().map(|_| testlib::xml_result(judgement.outcome(), &reason));
            (exit, xml.unwrap_or(reason), report.clone())
        }
        Convention::Kattis { test, answer, feedback_dir, .. } => {
            let (judgement, reason) = test.judge(answer, Path::new(input::STDIN));
            print_judgement(judgement, &reason);
            let (exit, name) = match judgement {
                Judgement::Accepted => (KATTIS_ACCEPTED, KATTIS_MESSAGE),
                Judgement::Wrong | Judgement::Malformed => (KATTIS_REJECTED, KATTIS_MESSAGE),
                Judgement::JuryFault => (JURY_FAULT, KATTIS_ERROR),
            };
            (exit, reason, Some(feedback_dir.join(name)))
        }
    };
    let Some(file) = file else { return Ok(exit) };
    Ok(match fs::write(&file, reason + "\n") {
        Ok(()) => exit,
        Err(error) => print_judgement(
            Judgement::JuryFault,
            &format!("can't write {}: {error}", file.display()),
        ),
    })
}

/// Prints the judgement on standard error in testlib's words, and returns testlib's exit code.
fn print_judgement(judgement: Judgement, reason: &str) -> Exit {
    let (exit, words) = match judgement {
        Judgement::Accepted => (Exit::Code(0), "ok"),
        Judgement::Wrong => (Exit::Code(1), "wrong answer"),
        Judgement::Malformed => (Exit::Code(2), "wrong output format"),
        Judgement::JuryFault => (JURY_FAULT, "FAIL"),
    };
    output::note(&format!("{words} {}\n", printable(reason)));
    exit
}

impl Test {
    fn judge(&self, answer: &Path, output: &Path) -> (Judgement, String) {
        let files = [&self.input, answer, output];
        if files.iter().filter(|&&file| file == Path::new(input::STDIN)).count() > 1 {
            return (Judgement::JuryFault, "standard input can be only one of the files".into());
        }
        let expected = match self.expected_answers(answer) {
            Ok(expected) => expected,
            Err(reason) => return (Judgement::JuryFault, reason),
        };
        let output = match read_output(output, &expected) {
            Err(error) if error.stopped_by().is_some() => {
                return (Judgement::JuryFault, error.to_string());
            }
            output => output.map_err(|error| Rejection::Malformed(error.to_string())),
        };
        match output.and_then(|output| expected.grade(&output)) {
            Ok(()) => (
                Judgement::Accepted,
                format!("{} right", plural(expected.verdicts().count(), "case")),
            ),
            Err(Rejection::Wrong(reason)) => (Judgement::Wrong, reason),
            Err(Rejection::Malformed(reason)) => (Judgement::Malformed, reason),
            Err(refuted @ Rejection::SolverRefuted) => (Judgement::JuryFault, refuted.to_string()),
        }
    }

    /// Solves the input, and grades the jury's answer as it would a contestant's.
    fn expected_answers(&self, answer: &Path) -> Result<ExpectedAnswers, String> {
        let expected = self.solve().map_err(|error| format!("the input: {error}"))?;
        let answer = read_output(answer, &expected).map_err(|error| error.to_string())?;
        let graded = expected.grade(&answer);
        graded.map_err(|rejection| format!("the jury's answer is wrong: {rejection}"))?;
        Ok(expected)
    }

    fn solve(&self) -> Result<ExpectedAnswers, Error> {
        let contest = Contest::new(self.puzzle, &self.rules.rules)?.with_engine(self.search.engine);
        let runner = Runner::new(&self.search);
        let text = input::load(&self.input, &runner.budget)?;
        runner.search(|budget| contest.solve(&self.input.to_string_lossy(), &text, budget))
    }
}

/// Reads an output, but stops one byte past the limit, which is enough to reject it.
fn read_output(path: &Path, expected: &ExpectedAnswers) -> Result<Vec<u8>, Error> {
    input::open(path).bytes(expected.max_output() as u64 + 1)
}
