//! An input that the program fails on, and the report that is printed about it.

use std::time::Duration;

use super::program::{Execution, Termination};
use crate::cli::run::output::{BAD, DIM, STRONG};
use crate::judging::{Rejection, SolvedInput, VariantMatch};
use crate::words::{grouped, plural, printable};

/// How many lines of an output are shown, and how many characters of each.
const MAX_LINES: usize = 10;
const MAX_WIDTH: usize = 200;

pub struct Failure {
    pub input: SolvedInput,
    pub execution: Execution,
    /// What is wrong with the output. `None` if the program crashed or was killed, in which case
    /// the output isn't graded.
    rejection: Option<Rejection>,
}

impl Failure {
    /// `None` for a right answer.
    pub fn of(input: SolvedInput, execution: Execution) -> Option<Self> {
        let rejection = match execution.successful_output() {
            Some(output) => Some(input.expected.grade(output).err()?),
            None => None,
        };
        Some(Self { input, execution, rejection })
    }

    pub fn report(&self, run: u64, time_limit: Duration) -> String {
        let (kind, reason) = self.kind_and_reason(time_limit);
        let stderr = String::from_utf8_lossy(&self.execution.stderr);
        let skipped = stderr.lines().count().saturating_sub(MAX_LINES);
        let stderr_tail = stderr.lines().skip(skipped).collect::<Vec<_>>().join("\n");
        let mut report = format!("{BAD}{kind}:{BAD:#} {reason}\n");
        report += &excerpt("expected", self.input.expected.output());
        report += &excerpt("actual", &String::from_utf8_lossy(&self.execution.stdout));
        if !stderr_tail.is_empty() {
            report += &excerpt("its standard error", &stderr_tail);
        }
        report + &format!("{DIM}The first failure was in run {}.{DIM:#}\n", grouped(run))
    }

    fn kind_and_reason(&self, time_limit: Duration) -> (&str, String) {
        match (&self.rejection, self.execution.termination) {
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
                let limit = self.input.expected.max_output() >> 20;
                ("too much output", format!("the program printed over {limit} MiB"))
            }
        }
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
