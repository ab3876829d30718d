//! Grading answers, as `outwit check --batch` does.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{CheckReport, Error, ReadOptions, entries};
use crate::design;
use crate::format::Level;
use crate::format::answer::{Answer, Unreadable};
use crate::format::text::Line;
use crate::model::{Check, Ending, printable};
use crate::puzzles::PuzzleKind;
use crate::search::{Budget, Stop};

/// An answer, judged against a shortest solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The replay of the answer. One that isn't moves is illegal here, even if it is correct.
    #[serde(flatten)]
    pub report: CheckReport,
    /// The length of a shortest solution, if there is one and it was found.
    pub length: Option<usize>,
    /// Whether the answer wins in that many moves.
    pub optimal: bool,
    /// Whether the answer wins, or rightly claims that there is no solution. It is `None` if a
    /// limit left that claim open.
    pub correct: Option<bool>,
    /// Whether the answer could not be read.
    pub malformed: bool,
    /// The limit that kept `length` from being found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<Stop>,
}

impl Level {
    /// Grades [moves as they are written](Level::parse_moves), or a claim that there is no
    /// solution. `None` is an answer that isn't text at all. It fails only if a limit stops the
    /// replay itself.
    pub fn grade(&self, answer: Option<&str>, budget: &Budget) -> Result<Grade, Stop> {
        let budget = &*budget.for_call();
        let budget = &budget.clone().moves(u64::MAX);
        let missing = || Err(Unreadable::new("`moves` is missing, or is not text or a list"));
        match answer.map_or_else(missing, |text| self.read_answer(text)) {
            Ok(Answer { moves: Some(moves), has_lone_w }) => {
                // The replay matters most, so it goes before the searches that may use up the time.
                let mut report = self.replay_report(&moves, budget)?;
                if has_lone_w {
                    self.explain_w(&mut report.check, &moves);
                }
                let mut grade = self.against_shortest(report, budget);
                self.add_last_winnable(&mut grade.report, &moves, budget);
                Ok(grade)
            }
            Ok(Answer { moves: None, .. }) => Ok(self.grade_claim(budget)),
            Err(Unreadable { number, reason }) => {
                let report = self.without_replay(number, &reason);
                Ok(Grade { malformed: true, ..self.against_shortest(report, budget) })
            }
        }
    }

    /// Any solution refutes the claim, and one is often found where the shortest is not.
    fn grade_claim(&self, budget: &Budget) -> Grade {
        let can_win = self.start(budget).and_then(|start| {
            start.can_win_somehow(self.engine, budget).map_err(|stopped| stopped.by)
        });
        let truth = match can_win {
            Ok(true) => "but there is one",
            Ok(false) => "and there is none",
            Err(_) => "which a limit left open",
        };
        let report =
            self.without_replay(0, &format!("it claims that there is no solution, {truth}"));
        if can_win == Ok(true) {
            return self.against_shortest(report, budget);
        }
        let (correct, stopped_by) = (can_win.is_ok().then_some(true), can_win.err());
        Grade { report, length: None, optimal: false, correct, malformed: false, stopped_by }
    }

    fn against_shortest(&self, report: CheckReport, budget: &Budget) -> Grade {
        let length = design::shortest(self, budget).map(|it| it.map(|moves| moves.len()));
        let is_won = report.check.ending == Ending::Won;
        Grade {
            length: length.ok().flatten(),
            optimal: is_won && length == Ok(Some(report.check.last_move)),
            correct: Some(is_won),
            malformed: false,
            stopped_by: length.err().map(|stopped| stopped.by),
            report,
        }
    }

    fn without_replay(&self, last_move: usize, reason: &str) -> CheckReport {
        let check = Check { ending: Ending::Illegal, last_move, reason: printable(reason) };
        CheckReport { check, last_winnable: None, warnings: self.warnings.to_vec() }
    }
}

/// The grade of one line of JSON. It serialises as a line of `outwit check --batch`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GradedLine {
    id: Option<Box<RawValue>>,
    /// The grade, or why there is none.
    pub grade: Result<Grade, Error>,
}

/// Its other fields are the caller's own.
#[derive(Deserialize)]
struct Question {
    text: String,
    puzzle: Option<String>,
    #[serde(default)]
    level: Value,
    #[serde(default = "no_answer")]
    moves: Value,
}

/// Null won't do, since it claims that there is no solution.
fn no_answer() -> Value {
    Value::Bool(false)
}

#[derive(Deserialize)]
struct Identity {
    id: Option<Box<RawValue>>,
}

/// Grades a JSON object with a level's `text` and the `moves`, and perhaps a `puzzle`, a `level`
/// and an `id`. `options` override those, and errors call this line `number` of their file.
pub fn grade_line(line: &str, number: usize, options: &ReadOptions, budget: &Budget) -> GradedLine {
    let budget = &*budget.for_call();
    let line = Line::new(line, number);
    let id = serde_json::from_str(line.text).ok().and_then(|it: Identity| it.id);
    let grade = read(line, options, budget).and_then(|(level, moves)| {
        let answer = match moves {
            Value::String(text) => Some(text),
            Value::Array(_) | Value::Object(_) | Value::Null => Some(moves.to_string()),
            Value::Bool(_) | Value::Number(_) => None,
        };
        Ok(level.grade(answer.as_deref(), budget)?)
    });
    GradedLine { id, grade }
}

fn read(line: Line, options: &ReadOptions, budget: &Budget) -> Result<(Level, Value), Error> {
    let file = options.file_name.as_deref();
    let bad = |cause: &str| Error::reading(file, line.fault_at_start(cause));
    let question: Question = serde_json::from_str(line.text).map_err(|error| {
        let cause = error.to_string().replace("at line 1 column", "at column");
        bad(&format!("expected a JSON object with a level's `text`: {cause}"))
    })?;
    let mut options = options.clone().file_name(&text_name(file, line.number));
    if let (None, Some(name)) = (options.puzzle, &question.puzzle) {
        options = options.puzzle(PuzzleKind::named(name).map_err(|it| bad(&it.to_string()))?);
    }
    let mut found = entries(question.text.as_bytes(), &options, budget).peekable();
    let mut entry = found.next().expect("there is always one");
    // Beside a text of one level, `level` may be the caller's own number for it.
    if found.peek().is_some() {
        let number = question.level.as_u64().filter(|&number| number > 0);
        let Some(number) = number.and_then(|it| usize::try_from(it).ok()) else {
            entry.read(budget)?;
            return Err(bad("`text` has more than one level, so `level` must number one, from 1"));
        };
        if let Some(skipped) = number.checked_sub(2) {
            entry =
                found.nth(skipped).ok_or_else(|| bad(&format!("`text` has no level {number}")))?;
        }
    }
    Ok((entry.read(budget)?, question.moves))
}

/// What errors and warnings call the level on one line of a file.
pub(crate) fn text_name(file: Option<&str>, line: usize) -> String {
    format!("{}{line}: text", file.map_or(String::new(), |file| format!("{file}:")))
}

impl Serialize for GradedLine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            id: Option<&'a RawValue>,
            #[serde(flatten)]
            outcome: Outcome<'a>,
        }
        #[derive(Serialize)]
        #[serde(tag = "result", rename_all = "lowercase")]
        enum Outcome<'a> {
            Unknown {
                stopped_by: Stop,
            },
            Error {
                message: String,
            },
            #[serde(untagged)]
            Graded(&'a Grade),
        }
        let outcome = match &self.grade {
            Ok(grade) => Outcome::Graded(grade),
            Err(Error::Stopped(stopped)) => Outcome::Unknown { stopped_by: stopped.by },
            Err(error) => Outcome::Error { message: error.to_string() },
        };
        Fields { id: self.id.as_deref(), outcome }.serialize(serializer)
    }
}
