//! `outwit judge`: act as a solution to the contest problem. It prints only the contest's output,
//! and exits 0 for either verdict, as a contest system expects.

use std::array::from_fn;
use std::io;
use std::path::Path;

use fixedbitset::FixedBitSet;

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::{Exit, Runner, input, output};
use crate::api::Error;
use crate::contest::{Contest, StreamJudge};
use crate::format::file::{Overrides, Sections};
use crate::format::text::Blocks;
use crate::platform::{chunks, start_helper_threads};
use crate::puzzles::{FORMATS, PuzzleKind};

/// Small enough to stay in the cache, and large enough to share among threads.
const BLOCK_BYTES: usize = 1 << 18;
const LINES_PER_WRITE: usize = 1 << 13;

/// Read a contest input on standard input, and print the contest's exact output
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  outwit judge kitten < 01.in > 01.ans

The exit code is 0 for either answer. Inputs beyond the contest's limits are accepted too.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(|kind| kind.contest.is_some()), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = args.puzzle.contest.expect("only contest puzzles are offered");
    let overrides =
        Overrides { format: Some(&args.puzzle.format), rules: args.rules.rules.clone() };
    let runner = Runner::new(&args.search);
    let stdin = Path::new(input::STDIN);
    let failed = |error| Error::reading(input::STDIN, error);
    let Some(begin) = contest.case_judge else {
        let text = input::load(stdin, &runner.budget)?;
        let answers = runner
            .search(|budget| contest.output(&text, &FORMATS, overrides, runner.engine, budget));
        output::print(&answers.map_err(failed)?);
        return Ok(Exit::Yes);
    };
    // The first block is read before the time starts, since it may be being typed.
    let mut blocks = Blocks::new(io::stdin(), BLOCK_BYTES);
    let mut next = input::reading(stdin, || blocks.next(None, &runner.budget))?;
    let is_long = next.as_ref().is_some_and(|block| block.len() > BLOCK_BYTES / 2);
    if is_long && runner.budget.available_threads() > 1 {
        start_helper_threads();
    }
    let verdicts = runner.search(|budget| {
        let sections = Sections::new("", &FORMATS, overrides);
        let mut judge = StreamJudge::new(begin, sections, runner.engine, budget).map_err(failed)?;
        while let Some(block) = next {
            judge.read(&block).map_err(failed)?;
            next = input::reading(stdin, || blocks.next(Some(block), budget))?;
        }
        judge.finish().map_err(failed)
    })?;
    print_verdicts(contest, &verdicts);
    Ok(Exit::Yes)
}

/// The lines are copied four at a time, since that takes hardly longer than one.
fn print_verdicts(contest: &Contest, verdicts: &FixedBitSet) {
    let line = |can_win: bool| format!("{}\n", if can_win { contest.yes } else { contest.no });
    let fours: [String; 16] =
        from_fn(|bits| (0..4).map(|nth| line(bits >> nth & 1 == 1)).collect());
    let (words, bits, mut text) = (verdicts.as_slice(), usize::BITS as usize, String::new());
    for cases in chunks(0..verdicts.len(), LINES_PER_WRITE) {
        let whole = cases.end / 4 * 4;
        text.clear();
        for case in (cases.start..whole).step_by(4) {
            text.push_str(&fours[words[case / bits] >> (case % bits) & 15]);
        }
        text.extend((whole..cases.end).map(|case| line(verdicts[case])));
        output::print_bytes(text.as_bytes());
    }
}
