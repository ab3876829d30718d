//! Grading answers, as `outwit check --batch` does.

use std::borrow::Cow;
use std::num::NonZero;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{CheckReport, Error, ReadOptions, entries};
use crate::design;
use crate::format::answer::{self, Unreadable};
use crate::format::text::Line;
use crate::format::{Level, ReadError};
use crate::model::{Check, Ending, Mode, printable};
use crate::puzzles::PuzzleKind;
use crate::search::{Budget, Reservation, Stop};

/// An `id` of up to this many bytes is given back even if there is no memory for its line.
const SHORT_ID: usize = 1 << 12;
/// A list or an object of more bytes is too long an answer, whatever its spaces and escapes.
const MAX_LIST_BYTES: usize = 6 * answer::MAX_BYTES;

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
    /// reading of the answer, or its replay.
    pub fn grade(&self, answer: Option<&str>, budget: &Budget) -> Result<Grade, Error> {
        let budget = &*budget.for_call();
        let budget = &budget.clone().moves(u64::MAX);
        let missing =
            || Err(Unreadable::new("`moves` is missing, or is not text or a list").into());
        match answer.map_or_else(missing, |text| self.read_answer(text, budget)) {
            Ok(Some(moves)) => {
                // The replay matters most, so it goes before the searches that may use up the time.
                let mut report = self.replay_report(&moves.list, budget)?;
                self.explain_w(&mut report.check, &moves);
                let mut grade = self.against_shortest(report, budget);
                self.add_last_winnable(&mut grade.report, &moves.list, budget);
                Ok(grade)
            }
            Ok(None) => Ok(self.grade_claim(budget)),
            Err(ReadError::Stopped(stop)) => Err(stop.into()),
            Err(ReadError::Bad(Unreadable { number, reason })) => {
                let report = self.without_replay(number, &reason);
                Ok(Grade { malformed: true, ..self.against_shortest(report, budget) })
            }
        }
    }

    /// Any solution refutes the claim, and one is often found where the shortest is not.
    fn grade_claim(&self, budget: &Budget) -> Grade {
        let can_win = self.start(budget).and_then(|start| {
            start.can_win(Mode::Any, self.request.engine, budget).map_err(|stopped| stopped.by)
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

/// Its other fields are the caller's own. Raw values take no memory, however long they are.
#[derive(Deserialize)]
struct Question<'a> {
    text: String,
    puzzle: Option<String>,
    level: Option<NonZero<usize>>,
    #[serde(borrow, default = "no_answer")]
    moves: &'a RawValue,
}

/// Null won't do, since it claims that there is no solution.
fn no_answer() -> &'static RawValue {
    RawValue::FALSE
}

#[derive(Deserialize)]
struct Identity<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
}

/// Grades a JSON object with a level's `text` and the `moves`, and perhaps a `puzzle`, a `level`
/// and an `id`. `options` override those, and errors call this line `number` of their file.
pub fn grade_line(line: &str, number: usize, options: &ReadOptions, budget: &Budget) -> GradedLine {
    let budget = &*budget.for_call();
    let line = Line::new(line, number);
    // A string with escapes is copied twice on its way out of the JSON.
    let memory = budget.reserve(line.text.len().saturating_mul(2));
    let id = serde_json::from_str(line.text).ok().and_then(|it: Identity| it.id);
    let id = id.filter(|id| memory.is_ok() || id.get().len() <= SHORT_ID).map(RawValue::to_owned);
    let grade = memory.map_err(Error::from).and_then(|mut memory| {
        let (level, moves) = read(line, options, budget)?;
        let answer = answer_of(moves.get(), &mut memory)?.map_err(|error| {
            let skipped = moves.get().as_ptr().addr() - line.text.as_ptr().addr();
            not_a_question(line, options, &error, skipped)
        })?;
        level.grade(answer.as_deref(), budget)
    });
    GradedLine { id, grade }
}

/// The text of an answer that is a string, a list, an object or null.
fn answer_of<'a>(
    json: &'a str,
    memory: &mut Reservation,
) -> Result<serde_json::Result<Option<Cow<'a, str>>>, Stop> {
    Ok(match json.as_bytes()[0] {
        b'"' => serde_json::from_str(json).map(|text| Some(Cow::Owned(text))),
        b'[' | b'{' | b'n' if json.len() > MAX_LIST_BYTES => Ok(Some(json.into())),
        b'[' | b'{' | b'n' => {
            memory.grow(json.bytes().map(tree_bytes).fold(0, usize::saturating_add))?;
            serde_json::from_str(json).map(|tree: Value| Some(tree.to_string().into()))
        }
        _ => Ok(None),
    })
}

/// The most that a byte of JSON adds to its [`Value`]. A map allocates for eleven entries at once.
fn tree_bytes(byte: u8) -> usize {
    match byte {
        b'{' => 768,
        b'[' => 192,
        b',' | b':' => 96,
        _ => 2,
    }
}

/// `error` is from reading the line without its first `skipped` bytes.
fn not_a_question(
    line: Line,
    options: &ReadOptions,
    error: &serde_json::Error,
    skipped: usize,
) -> Error {
    let place = format!("at line 1 column {}", error.column());
    let cause =
        error.to_string().replace(&place, &format!("at column {}", skipped + error.column()));
    let cause = format!("expected a JSON object with a level's `text`: {cause}");
    Error::reading(options.file_name.as_deref(), line.fault_at_start(cause))
}

fn read<'a>(
    line: Line<'a>,
    options: &ReadOptions,
    budget: &Budget,
) -> Result<(Level, &'a RawValue), Error> {
    let file = options.file_name.as_deref();
    let bad = |cause: &str| Error::reading(file, line.fault_at_start(cause));
    let question: Question = serde_json::from_str(line.text)
        .map_err(|error| not_a_question(line, options, &error, 0))?;
    let mut options = options.clone().file_name(&text_name(file, line.number));
    if let (None, Some(name)) = (options.puzzle, &question.puzzle) {
        options = options.puzzle(PuzzleKind::named(name).map_err(|it| bad(&it.to_string()))?);
    }
    if let Some(number) = question.level.filter(|_| options.levels.is_empty()) {
        options = options.level(number);
    }
    let mut found = entries(question.text.as_bytes(), &options, budget);
    let level = found.next().expect("there is always one").read(budget)?;
    if found.next().is_some() {
        return Err(bad("`text` has more than one level, so `level` must number one, from 1"));
    }
    Ok((level, question.moves))
}

/// What errors and warnings call the level on one line of a file.
fn text_name(file: Option<&str>, line: usize) -> String {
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
