//! `outwit check --batch`: grading answers as they arrive.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::run::batch::{self, JobOutput};
use super::run::flags::LevelFlags;
use super::run::{Exit, Runner, input, output, signals};
use crate::search::Budget;
use crate::{Error, GradedLine};

/// How often a wait for the next line looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn run(path: &Path, flags: &LevelFlags, runner: &Runner) -> Result<Exit, Error> {
    flags.one_level()?;
    let (file, mut failure) = (path.to_string_lossy(), Ok(()));
    let options = flags.options(&file, runner.engine);
    signals::catch();
    let lines = interruptible(input::open_blocking(path).lines(&runner.budget), &runner.budget)?;
    let lines = lines.map_while(|line| line.map_err(|error| failure = Err(error)).ok());
    let exit = batch::run_streaming(runner, lines, |(number, line), budget| {
        let graded = crate::grade_line(line, *number, &options, budget);
        job_output(graded, format!("{file}:{number}: text"))
    });
    Ok(exit.max(failure.map_or_else(|error| output::error(&error), |()| Exit::Yes)))
}

/// Reads on a thread of its own, since Ctrl-C doesn't end a wait on a pipe.
fn interruptible<T: Send + 'static>(
    mut lines: impl Iterator<Item = Result<T, Error>> + Send + 'static,
    budget: &Budget,
) -> Result<impl Iterator<Item = Result<T, Error>> + Send, Error> {
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::Builder::new()
        .spawn(move || lines.try_for_each(|line| sender.send(line)).is_ok())
        .map_err(|error| Error::invalid(format!("can't start reading: {error}")))?;
    Ok(std::iter::from_fn(move || {
        loop {
            if let Err(stop) = budget.poll() {
                return Some(Err(stop.into()));
            }
            match receiver.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
    }))
}

fn job_output(graded: GradedLine, name: String) -> JobOutput {
    let (text, note) = (output::json_line(&graded), String::new());
    match graded.grade {
        Ok(grade) => JobOutput {
            text,
            note,
            kind: match grade.correct {
                Some(true) => "correct",
                Some(false) if grade.malformed => "malformed",
                Some(false) => "wrong",
                None => "unknown",
            },
            exit: if grade.stopped_by.is_some() { Exit::Stopped } else { Exit::Yes },
            error: None,
            warnings: (name, grade.report.warnings),
            stopped_by: grade.stopped_by,
        },
        Err(error) => JobOutput {
            text,
            note,
            kind: batch::kind_of(&error),
            exit: Exit::from(&error),
            stopped_by: error.stopped_by(),
            error: Some(error),
            warnings: Default::default(),
        },
    }
}
