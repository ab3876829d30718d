//! Grading a program's output. Verdicts are compared and moves are replayed, so every right answer
//! passes, however unlike the solver's it is.

use std::fmt;

use super::Contest;
use crate::format::text::{Lines, quote};
use crate::format::{ReadError, Settings};
use crate::model::{AnyPuzzle, Check, Ending, Engine, Move, plural, printable};
use crate::search::{Budget, Step};

/// How much longer than twice the solver's output another may be.
const SLACK: usize = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// The solved cases of one input.
pub struct ExpectedAnswers {
    contest: &'static Contest,
    output: String,
    /// One a case, if the contest wants moves.
    move_checkers: Vec<MoveChecker>,
}

/// A level to try a program's moves on.
pub struct MoveChecker {
    pub level: Box<dyn AnyPuzzle>,
    pub max_moves: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It isn't in the contest's output format.
    Malformed(String),
    Wrong(String),
    /// Its moves win a level that the solver calls lost, so it is the solver that is wrong.
    Disproof,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed(reason) | Self::Wrong(reason) => reason,
            Self::Disproof => "the moves win a level for which outwit found no solution",
        })
    }
}

/// What an output says about one case: nothing for no, and any moves that come with a yes.
type Claim = Option<Vec<Move>>;

impl ExpectedAnswers {
    pub(super) fn new(contest: &'static Contest) -> Self {
        Self { contest, output: String::new(), move_checkers: Vec::new() }
    }

    /// Solves the cases of one more body.
    pub(super) fn add(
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

    /// One right output.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// Whether each case can be won.
    pub fn verdicts(&self) -> impl Iterator<Item = bool> {
        let Contest { yes, no, .. } = *self.contest;
        self.output.lines().filter(move |&line| line == yes || line == no).map(move |it| it == yes)
    }

    /// The most bytes that an output may have. One more is all that need be read of a longer one.
    pub fn max_output(&self) -> usize {
        2 * self.output.len() + SLACK
    }

    /// A fault in the format counts before a wrong answer, wherever it stands.
    pub fn grade(&self, output: &[u8]) -> Result<(), Rejection> {
        let claims =
            self.claims(output).map_err(|cause| Rejection::Malformed(printable(&cause)))?;
        for (case, (claim, solvable)) in claims.iter().zip(self.verdicts()).enumerate() {
            let wrong = |reason| Rejection::Wrong(self.in_case(case, reason));
            if let (Some(moves), Some(move_checker)) = (claim, self.move_checkers.get(case)) {
                match (move_checker.check(moves), solvable) {
                    (Ok(()), false) => return Err(Rejection::Disproof),
                    (Err(reason), true) => return Err(wrong(reason)),
                    _ => {}
                }
            }
            if claim.is_some() != solvable {
                let (right, found) = (self.word(solvable), self.word(!solvable));
                return Err(wrong(format!("the answer is {right}, not {found}")));
            }
        }
        Ok(())
    }

    fn claims(&self, output: &[u8]) -> Result<Vec<Claim>, String> {
        if output.len() > self.max_output() {
            return Err(format!("the output is longer than {} MiB", self.max_output() >> 20));
        }
        let output =
            String::from_utf8_lossy(output.strip_prefix(BYTE_ORDER_MARK).unwrap_or(output));
        let mut tokens = output.split_ascii_whitespace();
        let claim = |case| self.claim(case, &mut tokens).map_err(|cause| self.in_case(case, cause));
        let claims = (0..self.verdicts().count()).map(claim).collect::<Result<_, _>>()?;
        match tokens.next() {
            Some(extra) => {
                Err(format!("expected the end of the output, but found {}", quote(extra)))
            }
            None => Ok(claims),
        }
    }

    fn claim<'a>(
        &self,
        case: usize,
        tokens: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Claim, String> {
        let Contest { yes, no, .. } = *self.contest;
        match tokens.next() {
            Some(word) if word.eq_ignore_ascii_case(no) => Ok(None),
            Some(word) if word.eq_ignore_ascii_case(yes) => {
                let move_checker = self.move_checkers.get(case);
                move_checker
                    .map_or(Ok(Vec::new()), |move_checker| move_checker.read(tokens))
                    .map(Some)
            }
            other => {
                let found = other.map_or("the end of the output".into(), quote);
                Err(format!("expected {yes} or {no}, but found {found}"))
            }
        }
    }

    fn word(&self, solvable: bool) -> &str {
        if solvable { self.contest.yes } else { self.contest.no }
    }

    fn in_case(&self, case: usize, reason: String) -> String {
        let is_alone = self.verdicts().nth(1).is_none();
        if is_alone { reason } else { format!("case {}: {reason}", case + 1) }
    }
}

impl MoveChecker {
    /// Takes a move string. The empty one is no token, so a level won at its start takes none.
    fn read<'a>(&self, tokens: &mut impl Iterator<Item = &'a str>) -> Result<Vec<Move>, String> {
        let is_won = *self.level.play().status() == Step::Won;
        let letters = if is_won { "" } else { tokens.next().unwrap_or_default() };
        let allowed = self.level.moves();
        let read = |(letter, number): (char, usize)| {
            let mv = allowed.iter().find(|mv| mv.letter() == letter.to_ascii_uppercase());
            let spelled = || Move::spell(allowed);
            mv.copied()
                .ok_or_else(|| format!("move {number} is {letter:?}, not one of {}", spelled()))
        };
        letters.chars().filter(|&letter| letter != ',').zip(1..).map(read).collect()
    }

    fn check(&self, moves: &[Move]) -> Result<(), String> {
        if moves.len() as u64 > self.max_moves {
            return Err(format!("{} moves are over the limit of {}", moves.len(), self.max_moves));
        }
        let check = Check::of(&mut *self.level.play(), moves);
        match check.ending {
            Ending::Won => Ok(()),
            Ending::Unfinished => {
                Err(format!("the level isn't won after {}", plural(moves.len(), "move")))
            }
            Ending::Lost | Ending::Illegal => {
                Err(format!("move {}: {}", check.last_move, check.reason))
            }
        }
    }
}
