//! `outwit check --batch`: grading a file of answers.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::check::{Checked, PATIENCE};
use super::run::batch::{self, Report};
use super::run::flags::LevelFlags;
use super::run::{Exit, Runner, input, output};
use crate::api::Error;
use crate::format::Level;
use crate::format::file::entries;
use crate::format::text::{Line, Lines, Text, quote};
use crate::model::{Check, Ending, Engine, Move, Verdict};
use crate::puzzles::{self, FORMATS};
use crate::search::{Budget, Stop, Stopped};

#[derive(Deserialize)]
struct Answer {
    text: String,
    /// Anything at all: a model's answer may be junk.
    #[serde(default)]
    moves: Value,
    puzzle: Option<String>,
}

#[derive(Serialize)]
struct Grade {
    #[serde(flatten)]
    checked: Checked,
    length: Option<usize>,
    optimal: bool,
    /// Present if a limit kept `length` from being found.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_by: Option<&'static str>,
}

pub fn run(path: &Path, flags: &LevelFlags, runner: &Runner) -> Result<Exit, Error> {
    let text = input::load(path, &runner.budget)?;
    let (mut lines, file) = (Lines::of(&text), path.to_string_lossy());
    let lines = std::iter::from_fn(|| lines.next_raw()).filter(|line| !line.text.is_empty());
    Ok(batch::run(runner, lines, |&line, budget| match read(&file, line, flags, budget) {
        Ok((level, moves)) => grade(&level, &moves, runner, budget),
        Err(error) => {
            let stopped_by = error.stopped_by();
            let exit = if stopped_by.is_some() { Exit::Stopped } else { Exit::BadInput };
            let line = serde_json::json!({"result": "error", "message": error.to_string()});
            Report { text: output::json_line(&line), exit, error: Some(error), stopped_by }
        }
    }))
}

fn read(
    file: &str,
    line: Line,
    flags: &LevelFlags,
    budget: &Budget,
) -> Result<(Level, Value), Error> {
    let bad = |cause: String| Error::reading(file, line.fault_at_start(cause));
    let answer: Answer = serde_json::from_str(line.text).map_err(|error| {
        let cause = error.to_string().replace("at line 1 column", "at column");
        bad(format!("this is no JSON object with a level's `text`: {cause}"))
    })?;
    let mut overrides = flags.overrides();
    if let (None, Some(name)) = (overrides.format, &answer.puzzle) {
        let unknown = || bad(format!("there is no puzzle {}", quote(name)));
        overrides.format = Some(&puzzles::named(name).ok_or_else(unknown)?.format);
    }
    let mut levels =
        entries(Text::new(answer.text.as_bytes(), budget)?, &FORMATS, &overrides, budget);
    let wanted = flags.level.map_or(1, usize::from);
    let entry =
        levels.nth(wanted - 1).ok_or_else(|| bad(format!("`text` has no level {wanted}")))?;
    let level = entry.open(budget);
    let level =
        level.map_err(|error| Error::reading(&*format!("{file}:{}: text", line.number), error))?;
    if flags.level.is_none() && levels.next().is_some() {
        return Err(bad("`text` has more than one level".into()));
    }
    Ok((level, answer.moves))
}

fn grade(level: &Level, answer: &Value, runner: &Runner, budget: &Budget) -> Report {
    let junk = |last_move, reason| (Check { ending: Ending::Illegal, last_move, reason }, None);
    let (check, moves) = match answer.as_str().map(Move::parse) {
        Some(Ok(moves)) => (level.check(&moves), Some(moves)),
        Some(Err(bad)) => junk(bad.number, bad.to_string()),
        None => junk(0, "`moves` is not a string".into()),
    };
    let length = shortest_length(level, runner.engine, budget);
    let last_winnable = moves.filter(|_| check.ending != Ending::Won).map(|moves| {
        let budget =
            if runner.time_limit.is_some() { budget } else { &budget.clone().time(PATIENCE) };
        crate::design::last_winnable(
            &Level { engine: runner.engine, ..level.clone() },
            &moves,
            budget,
        )
    });
    let stopped_by = length.err().map(|stopped| stopped.by);
    let grade = Grade {
        checked: Checked::new(&check, last_winnable),
        length: length.ok().flatten(),
        optimal: check.ending == Ending::Won && length == Ok(Some(check.last_move)),
        stopped_by: stopped_by.map(Stop::name),
    };
    let exit = if stopped_by.is_some() { Exit::Stopped } else { Exit::Yes };
    Report { text: output::json_line(&grade), exit, error: None, stopped_by }
}

fn shortest_length(
    level: &Level,
    engine: Engine,
    budget: &Budget,
) -> Result<Option<usize>, Stopped> {
    match level.start().solve(engine, budget) {
        Verdict::Solved(solution) if solution.shortest => Ok(solution.moves().map(<[Move]>::len)),
        Verdict::Solved(_) => shortest_length(level, Engine::Plain, budget),
        Verdict::Unsolvable(_) => Ok(None),
        Verdict::Unknown(stopped) => Err(stopped),
    }
}
