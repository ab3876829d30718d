//! A run that the program fails, the report that is printed about it, and saving its input.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::program::{Execution, Termination};
use crate::Error;
use crate::cli::run::folder::{self, TestFolder};
use crate::cli::run::output::{self, BAD, DIM, STRONG};
use crate::judging::{Contest, ExpectedAnswers, Rejection, VariantMatch};
use crate::search::Budget;
use crate::words::{grouped, plural, printable};

/// How many lines of an output are shown, and how many characters of each.
const MAX_LINES: usize = 10;
const MAX_WIDTH: usize = 200;

pub struct Failure {
    pub execution: Execution,
    /// What is wrong with the output. `None` if the program crashed or was killed, in which case
    /// the output isn't graded.
    rejection: Option<Rejection>,
}

impl Failure {
    /// `None` for a right answer.
    pub fn of(expected: &ExpectedAnswers, execution: Execution) -> Option<Self> {
        let rejection = match execution.successful_output() {
            Some(output) => Some(expected.grade(output).err()?),
            None => None,
        };
        Some(Self { execution, rejection })
    }

    pub fn report(&self, expected: &ExpectedAnswers, run: u64, time_limit: Duration) -> String {
        let stderr = String::from_utf8_lossy(&self.execution.stderr);
        let skipped = stderr.lines().count().saturating_sub(MAX_LINES);
        let stderr_tail = stderr.lines().skip(skipped).collect::<Vec<_>>().join("\n");
        let mut report = self.verdict(expected, time_limit) + "\n";
        report += &excerpt("expected", expected.output());
        report += &excerpt("actual", &String::from_utf8_lossy(&self.execution.stdout));
        if !stderr_tail.is_empty() {
            report += &excerpt("its standard error", &stderr_tail);
        }
        report + &format!("{DIM}The first failure was in run {}.{DIM:#}\n", grouped(run))
    }

    /// The kind of failure and its reason, on one line.
    pub fn verdict(&self, expected: &ExpectedAnswers, time_limit: Duration) -> String {
        let (kind, reason) = match (&self.rejection, self.execution.termination) {
            (Some(Rejection::Malformed(reason)), _) => ("malformed output", reason.clone()),
            (Some(Rejection::Wrong(reason)), _) => ("wrong answer", reason.clone()),
            (Some(refuted), _) => ("a bug in outwit", refuted.to_string()),
            (None, Termination::Exited(status)) => {
                ("crash", format!("the program ended with {status}"))
            }
            (None, Termination::TimedOut) => {
                ("time-out", format!("the program was still running after {time_limit:?}"))
            }
            (None, Termination::OutputTooLong) => {
                let limit = expected.max_output() >> 20;
                ("too much output", format!("the program printed over {limit} MiB"))
            }
        };
        format!("{BAD}{kind}:{BAD:#} {reason}")
    }
}

/// Saves failing inputs with their answers, if `--save` names a folder.
pub struct Keeper {
    folder: Option<TestFolder>,
    kept: usize,
}

impl Keeper {
    /// Fails now, and not after the runs, if the folder can't be written.
    pub fn new(path: Option<&Path>, contest: &Contest) -> Result<Self, Error> {
        let folder = path.map(|path| TestFolder::open(path, contest, 1, &Budget::new()));
        Ok(Self { folder: folder.transpose()?, kept: 0 })
    }

    pub fn keep(&mut self, input: &str, expected: &ExpectedAnswers) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let has_length =
            |path: &Path| fs::metadata(path).is_ok_and(|it| it.len() == input.len() as u64);
        let is_same =
            |path: &Path| has_length(path) && fs::read(path).is_ok_and(|it| it == input.as_bytes());
        let known = folder::inputs_under(&folder.path, &Budget::new())?;
        let (words, path) = match known.into_iter().find(|path| is_same(path)) {
            Some(path) => ("The input is already in", path),
            None => {
                self.kept += 1;
                (
                    "The input and its answer are saved as",
                    folder.add(self.kept, input, expected.output())?,
                )
            }
        };
        output::note(&format!("{words} {}.\n", printable(&path.display().to_string())));
        Ok(())
    }
}

/// Names the rule variants that the program seems to follow.
pub fn describe_variants(VariantMatch { variants, inputs, explained }: &VariantMatch) -> String {
    let name = |changes: &Vec<(String, String)>| {
        let options: Vec<_> =
            changes.iter().map(|(option, value)| format!("`{option}: {value}`")).collect();
        options.join(" with ")
    };
    format!(
        "{STRONG}The program matches a variant of the rules: {}.{STRONG:#}\n\
         The variant fits its answers on {}, including {explained} that it got wrong.\n",
        variants.iter().map(name).collect::<Vec<_>>().join(", or "),
        plural(inputs, "input"),
    )
}

/// The start of `text` under a heading, safe to show on a terminal.
fn excerpt(heading: &str, text: &str) -> String {
    if text.is_empty() {
        return format!("{STRONG}{heading}:{STRONG:#} nothing\n");
    }
    let mut excerpt = format!("{STRONG}{heading}:{STRONG:#}\n");
    let mut lines = text.lines();
    for line in lines.by_ref().take(MAX_LINES) {
        let cut = line.char_indices().nth(MAX_WIDTH).map_or(line.len(), |(cut, _)| cut);
        excerpt +=
            &format!("  {}{}\n", printable(&line[..cut]), if cut < line.len() { "…" } else { "" });
    }
    match lines.count() {
        0 => excerpt,
        more => excerpt + &format!("  … and {}\n", plural(grouped(more), "more line")),
    }
}
