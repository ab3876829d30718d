//! Grading a program's output against the solver's. Verdicts (the yes or no of each case) are
//! compared and moves are replayed, so every right answer passes, even with other moves.

use std::fmt;

use super::{Contest, MoveChecker};
use crate::format::text::{Lines, quote};
use crate::format::{ReadError, Settings};
use crate::model::{Engine, Move, printable};
use crate::search::Budget;

/// An output may be twice as long as the solver's, plus this many bytes.
const OUTPUT_ALLOWANCE: usize = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// The solver's answers to every case of one input.
pub struct ExpectedAnswers {
    contest: &'static Contest,
    output: String,
    /// One per case, or none if the contest wants no moves.
    move_checkers: Vec<MoveChecker>,
}

/// Why an output was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// The output isn't in the contest's output format.
    Malformed(String),
    /// A verdict is wrong, or the moves don't win.
    Wrong(String),
    /// The moves win a level that the solver calls unsolvable, so the solver has a bug.
    SolverRefuted,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed(reason) | Self::Wrong(reason) => reason,
            Self::SolverRefuted => "the moves win a level for which outwit found no solution",
        })
    }
}

/// A program's answer to one case: `None` for no, or `Some` for yes, with its moves if any.
type Answer = Option<Vec<Move>>;

impl ExpectedAnswers {
    pub(crate) fn new(contest: &'static Contest) -> Self {
        Self { contest, output: String::new(), move_checkers: Vec::new() }
    }

    /// Solves the cases of one more body.
    pub(crate) fn add(
        &mut self,
        body: Lines,
        settings: &Settings,
        engine: Engine,
        budget: &Budget,
    ) -> Result<(), ReadError> {
        if let Some(read) = self.contest.move_checker {
            self.move_checkers.push(read(body.clone(), settings)?);
        }
        (self.contest.judge)(body, settings, engine, budget, &mut self.output)
    }

    /// The solver's own output. Others may be right too.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// Whether each case can be won.
    pub fn verdicts(&self) -> impl Iterator<Item = bool> {
        let Contest { yes, no, .. } = *self.contest;
        self.output.lines().filter(move |&line| line == yes || line == no).map(move |it| it == yes)
    }

    /// The most bytes that an output may have. Reading one more is enough to reject it.
    pub fn max_output(&self) -> usize {
        2 * self.output.len() + OUTPUT_ALLOWANCE
    }

    /// Parses the whole output first, so a format error anywhere outranks a wrong answer.
    pub fn grade(&self, output: &[u8]) -> Result<(), Rejection> {
        let answers =
            self.parse_output(output).map_err(|cause| Rejection::Malformed(printable(&cause)))?;
        for (case, (answer, solvable)) in answers.iter().zip(self.verdicts()).enumerate() {
            let wrong = |reason| Rejection::Wrong(self.with_case_number(case, reason));
            if let (Some(moves), Some(move_checker)) = (answer, self.move_checkers.get(case)) {
                match (move_checker.check(moves), solvable) {
                    (Ok(()), false) => return Err(Rejection::SolverRefuted),
                    (Err(reason), true) => return Err(wrong(reason)),
                    _ => {}
                }
            }
            if answer.is_some() != solvable {
                let (right, found) = (self.verdict_word(solvable), self.verdict_word(!solvable));
                return Err(wrong(format!("the answer is {right}, not {found}")));
            }
        }
        Ok(())
    }

    fn parse_output(&self, output: &[u8]) -> Result<Vec<Answer>, String> {
        if output.len() > self.max_output() {
            return Err(format!("the output is longer than {} MiB", self.max_output() >> 20));
        }
        let output =
            String::from_utf8_lossy(output.strip_prefix(BYTE_ORDER_MARK).unwrap_or(output));
        let mut tokens = output.split_ascii_whitespace();
        let parse = |case| {
            self.parse_answer(case, &mut tokens).map_err(|cause| self.with_case_number(case, cause))
        };
        let answers = (0..self.verdicts().count()).map(parse).collect::<Result<_, _>>()?;
        match tokens.next() {
            Some(extra) => {
                Err(format!("expected the end of the output, but found {}", quote(extra)))
            }
            None => Ok(answers),
        }
    }

    fn parse_answer<'a>(
        &self,
        case: usize,
        tokens: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Answer, String> {
        let Contest { yes, no, .. } = *self.contest;
        match tokens.next() {
            Some(word) if word.eq_ignore_ascii_case(no) => Ok(None),
            Some(word) if word.eq_ignore_ascii_case(yes) => {
                let move_checker = self.move_checkers.get(case);
                move_checker
                    .map_or(Ok(Vec::new()), |move_checker| move_checker.parse_moves(tokens))
                    .map(Some)
            }
            other => {
                let found = other.map_or("the end of the output".into(), quote);
                Err(format!("expected {yes} or {no}, but found {found}"))
            }
        }
    }

    fn verdict_word(&self, solvable: bool) -> &str {
        if solvable { self.contest.yes } else { self.contest.no }
    }

    /// Prefixes `reason` with the case's number, if the input has several cases.
    fn with_case_number(&self, case: usize, reason: String) -> String {
        let is_only_case = self.verdicts().nth(1).is_none();
        if is_only_case { reason } else { format!("case {}: {reason}", case + 1) }
    }
}
