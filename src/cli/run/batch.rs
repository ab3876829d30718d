//! Working through many levels on all threads, and reporting them in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::input::Found;
use super::output::{self, UNSURE};
use super::{Exit, Runner};
use crate::api::Error;
use crate::format::Level;
use crate::model::{plural, printable};
use crate::search::{Budget, Stop, Stopped};

/// What is printed for one job.
pub struct Report {
    pub text: String,
    pub exit: Exit,
    /// Goes to standard error.
    pub error: Option<Error>,
    pub stopped_by: Option<Stop>,
}

/// Does every job and prints each report as soon as those before it are out.
pub fn run<J: Send>(
    runner: &Runner,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&J, &Budget) -> Report + Sync,
) -> Exit {
    let jobs = Mutex::new(jobs.fuse().enumerate().peekable());
    let printer =
        Mutex::new(Printer { runner, next: 0, waiting: BTreeMap::new(), exit: Exit::Yes });
    let take = || jobs.lock().ok()?.next();
    let finish = |(nth, job): (usize, J)| {
        let time_left = |spent| runner.time_limit.map(|limit| limit.saturating_sub(spent));
        let attempt =
            |spent: Duration| runner.search_for(time_left(spent), |budget| work(&job, budget));
        let report = runner.attempt(attempt, |report| report.stopped_by == Some(Stop::Memory));
        drop(job);
        printer.lock().expect("printing doesn't panic").print(nth, report);
    };
    let drain = || std::iter::from_fn(take).for_each(finish);
    let first = take();
    let is_batch = jobs.lock().is_ok_and(|mut jobs| jobs.peek().is_some());
    let helpers = if is_batch { runner.budget.available_threads() - 1 } else { 0 };
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // If the system has no thread to spare, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        first.into_iter().for_each(finish);
        drain();
    });
    printer.into_inner().expect("printing doesn't panic").exit
}

struct Printer<'a> {
    runner: &'a Runner,
    next: usize,
    waiting: BTreeMap<usize, Report>,
    exit: Exit,
}

impl Printer<'_> {
    fn print(&mut self, nth: usize, report: Report) {
        self.waiting.insert(nth, report);
        while let Some(report) = self.waiting.remove(&self.next) {
            self.runner.printing(|| {
                output::print(&report.text);
                report.error.as_ref().map(output::error);
            });
            self.exit = self.exit.max(report.exit);
            self.next += 1;
        }
    }
}

/// A command's answer for one level. As JSON, it supplies `verdict` and the fields after it.
pub trait Answer: Serialize {
    fn exit(&self) -> Exit;

    /// For a person: what follows the level's name.
    fn describe(&self) -> String;
}

#[derive(Serialize)]
struct Line<'a, T> {
    file: &'a str,
    level: usize,
    puzzle: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(flatten)]
    result: LevelResult<T>,
    seconds: f64,
}

#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum LevelResult<T> {
    Unknown {
        stopped_by: &'static str,
        at_least: u64,
    },
    Error {
        message: String,
    },
    #[serde(untagged)]
    Answered(T),
}

/// Reads one level, asks `question` of it, and words whatever comes of that.
pub fn report<T: Answer>(
    found: &Found,
    budget: &Budget,
    json: bool,
    question: impl FnOnce(&Level) -> Result<T, Stopped>,
) -> Report {
    let began = Instant::now();
    let level = budget.poll().map_err(Error::from).and_then(|()| found.open(budget));
    let title = level.as_ref().ok().and_then(Level::title);
    let (answer, error) = match &level {
        Ok(level) => (Some(question(level)), None),
        Err(Error::Stopped(stop)) => (Some(Err(*stop)), None),
        Err(error) => (None, Some(error.clone())),
    };
    let (exit, stopped_by) = match &answer {
        Some(Ok(answer)) => (answer.exit(), None),
        Some(Err(stopped)) => (Exit::Stopped, Some(stopped.by)),
        None => (Exit::BadInput, None),
    };
    let text = if json {
        let result = match answer {
            Some(Ok(answer)) => LevelResult::Answered(answer),
            Some(Err(Stopped { by, at_least })) => {
                LevelResult::Unknown { stopped_by: by.name(), at_least }
            }
            None => LevelResult::Error { message: error.iter().map(Error::to_string).collect() },
        };
        let puzzle = found.entry.as_ref().ok().and_then(|entry| Some(entry.format?.name));
        let seconds = began.elapsed().as_micros() as f64 / 1e6;
        output::json_line(&Line {
            file: &found.file,
            level: found.number,
            puzzle,
            title,
            result,
            seconds,
        })
    } else {
        let words =
            answer.map(|answer| answer.map_or_else(describe_stop, |answer| answer.describe()));
        words.map_or(String::new(), |words| format!("{}: {words}\n", name(found, title)))
    };
    Report { text, exit, error, stopped_by }
}

pub fn describe_stop(Stopped { by, at_least }: Stopped) -> String {
    let bound =
        (at_least > 0).then(|| format!("; any solution has at least {}", plural(at_least, "move")));
    format!("{UNSURE}unknown{UNSURE:#}: {by}{}", bound.unwrap_or_default())
}

fn name(found: &Found, title: Option<&str>) -> String {
    let number = found.is_one_of_many.then(|| format!(", level {}", found.number));
    let title = title.map(|title| format!(" ({title})"));
    printable(&found.file) + &number.unwrap_or_default() + &title.unwrap_or_default()
}
