//! An input that the program fails on, and the words for it.

use std::time::Duration;

use super::program::{End, Reply};
use crate::cli::run::output::{BAD, DIM, STRONG};
use crate::contest::Rejection;
use crate::contest::stress::{Match, Trial};
use crate::model::{grouped, plural, printable};

/// How much of an output is shown.
const LINES: usize = 10;
const WIDTH: usize = 200;

pub struct Finding {
    pub trial: Trial,
    pub reply: Reply,
    /// What is wrong with the output, if the program ended well enough for that to matter.
    rejection: Option<Rejection>,
}

impl Finding {
    /// Gives nothing for a right answer.
    pub fn of(trial: Trial, reply: Reply) -> Option<Self> {
        let rejection = match reply.answer() {
            Some(output) => Some(trial.key.grade(output).err()?),
            None => None,
        };
        Some(Self { trial, reply, rejection })
    }

    pub fn report(&self, run: u64, time_limit: Duration) -> String {
        let (kind, reason) = self.complaint(time_limit);
        let errors = String::from_utf8_lossy(&self.reply.errors);
        let skipped = errors.lines().count().saturating_sub(LINES);
        let last_errors = errors.lines().skip(skipped).collect::<Vec<_>>().join("\n");
        let mut report = format!("{BAD}{kind}:{BAD:#} {reason}\n");
        report += &block("expected", self.trial.key.output());
        report += &block("actual", &String::from_utf8_lossy(&self.reply.output));
        if !last_errors.is_empty() {
            report += &block("its standard error", &last_errors);
        }
        report + &format!("{DIM}The first failure was in run {}.{DIM:#}\n", grouped(run))
    }

    fn complaint(&self, time_limit: Duration) -> (&str, String) {
        match (&self.rejection, self.reply.end) {
            (Some(Rejection::Malformed(reason)), _) => ("malformed output", reason.clone()),
            (Some(Rejection::Wrong(reason)), _) => ("wrong answer", reason.clone()),
            (Some(disproof), _) => ("a bug in outwit", disproof.to_string()),
            (None, End::Exited(status)) => ("crash", format!("the program ended with {status}")),
            (None, End::TimedOut) => {
                ("time-out", format!("the program was still running after {time_limit:?}"))
            }
            (None, End::Flooded) => {
                let most = self.trial.key.max_output() >> 20;
                ("too much output", format!("the program printed over {most} MiB"))
            }
        }
    }
}

pub fn diagnosis(Match { readings, inputs, explained }: &Match) -> String {
    let name = |changes: &Vec<(String, String)>| {
        let options: Vec<_> =
            changes.iter().map(|(key, value)| format!("`{key}: {value}`")).collect();
        options.join(" with ")
    };
    format!(
        "{STRONG}The program matches another reading of the rules: {}.{STRONG:#}\n\
         That fits its answers on {}, of which {explained} are otherwise wrong.\n",
        readings.iter().map(name).collect::<Vec<_>>().join(", or "),
        plural(inputs, "input"),
    )
}

/// The start of `text` under a heading, safe to show on a terminal.
fn block(heading: &str, text: &str) -> String {
    if text.is_empty() {
        return format!("{STRONG}{heading}:{STRONG:#} nothing\n");
    }
    let mut block = format!("{STRONG}{heading}:{STRONG:#}\n");
    let mut lines = text.lines();
    for line in lines.by_ref().take(LINES) {
        let cut = line.char_indices().nth(WIDTH).map_or(line.len(), |(cut, _)| cut);
        block +=
            &format!("  {}{}\n", printable(&line[..cut]), if cut < line.len() { "…" } else { "" });
    }
    match lines.count() {
        0 => block,
        more => block + &format!("  … and {}\n", plural(grouped(more), "more line")),
    }
}
