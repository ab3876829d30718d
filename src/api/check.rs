//! Checking and grading someone's moves.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Error;
use crate::design;
use crate::format::Level;
use crate::format::text::run_length;
use crate::model::{Check, Ending, Move, Warning};
use crate::search::{Budget, Stop, Stopped};

/// How long the search for the last winnable position may take, if the budget has no time limit.
const DEFAULT_TIME: Duration = Duration::from_secs(5);

/// The most moves that run-length coding may stand for.
const MAX_DECODED_MOVES: usize = 1_000_000;

/// A replay of some moves, and where they went wrong. It serialises as `outwit check --json` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckReport {
    /// How the replay ended.
    pub check: Check,
    /// For moves that don't win: the most of them after which a win was still possible, which is
    /// `Ok(None)` if the level has no solution.
    pub last_winnable: Option<Result<Option<usize>, Stopped>>,
    /// The level's warnings, and any about these moves.
    pub warnings: Vec<Warning>,
}

/// An answer, judged against a shortest solution. It serialises as a line of `outwit check
/// --batch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The replay of the answer. One that can't be read as moves is illegal.
    #[serde(flatten)]
    pub report: CheckReport,
    /// The length of a shortest solution, if there is one and it was found.
    pub length: Option<usize>,
    /// Whether the answer wins in that many moves.
    pub optimal: bool,
    /// The limit that kept `length` from being found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<Stop>,
}

impl Level {
    /// Reads a move string as [`Move::parse`] does. For Sokoban it may also be run-length coded,
    /// as in `3r2(ul)`.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        self.read_moves(text).map_err(|(_, reason)| Error::invalid(reason))
    }

    /// An error has the number of the move at fault, or 0, and the reason.
    fn read_moves(&self, text: &str) -> Result<Vec<Move>, (usize, String)> {
        let parse = |text: &str| Move::parse(text).map_err(|bad| (bad.number, bad.to_string()));
        if !self.puzzle.has_pushes() || !text.contains(|it: char| it.is_ascii_digit() || it == '(')
        {
            return parse(text);
        }
        // A line may break anywhere, even within a count.
        let text = text.replace(|it: char| it.is_whitespace() || it == ',', "");
        let decoded = run_length::decode(&text, MAX_DECODED_MOVES).map_err(|bad| {
            (
                0,
                format!(
                    "at character {} of the moves, {}",
                    text[..bad.at].chars().count() + 1,
                    bad.cause
                ),
            )
        })?;
        parse(&String::from_iter(decoded.into_iter().map(|(_, letter)| letter)))
    }

    /// Replays `moves` under the plain rules. One PuzzleScript move can take hours, and only
    /// [`Level::check_report`] has limits.
    ///
    /// # Panics
    ///
    /// If the system has no memory left for the level.
    pub fn check(&self, moves: &[Move]) -> Check {
        Check::of(&mut *self.start(&Budget::new()).expect("out of memory"), moves)
    }

    /// Like [`Level::check`] within a budget. If the moves don't win, it also searches for the last
    /// position that could have been won, for five seconds if `budget` has no time limit.
    pub fn check_report(&self, moves: &[Move], budget: &Budget) -> Result<CheckReport, Stop> {
        let mut report = self.replay_report(moves, budget)?;
        self.add_last_winnable(&mut report, moves, budget);
        Ok(report)
    }

    /// Grades a move string, or `None` for an answer that isn't a string at all. It fails only if a
    /// limit stops the replay itself.
    pub fn grade(&self, answer: Option<&str>, budget: &Budget) -> Result<Grade, Stop> {
        let unreadable = |last_move, reason| CheckReport {
            check: Check { ending: Ending::Illegal, last_move, reason },
            last_winnable: None,
            warnings: self.warnings.to_vec(),
        };
        // The replay matters most, so it goes before the searches that may use up the time.
        let (mut report, moves) = match answer.map(|text| self.read_moves(text)) {
            Some(Ok(moves)) => (self.replay_report(&moves, budget)?, Some(moves)),
            Some(Err((number, reason))) => (unreadable(number, reason), None),
            None => (unreadable(0, "`moves` is not a string".into()), None),
        };
        let length =
            design::shortest(self, &budget.clone().moves(u64::MAX)).map(|it| it.map(|it| it.len()));
        moves.inspect(|moves| self.add_last_winnable(&mut report, moves, budget));
        let Check { ending, last_move, .. } = report.check;
        Ok(Grade {
            report,
            length: length.ok().flatten(),
            optimal: ending == Ending::Won && length == Ok(Some(last_move)),
            stopped_by: length.err().map(|stopped| stopped.by),
        })
    }

    fn replay_report(&self, moves: &[Move], budget: &Budget) -> Result<CheckReport, Stop> {
        let (start, mut warnings) = (self.start(budget)?, self.warnings.to_vec());
        let check = Check::within(&mut *start.fork(), moves, budget)?;
        if check.ending == Ending::Won {
            warnings.extend(start.win_warnings(moves, budget));
        }
        Ok(CheckReport { check, last_winnable: None, warnings })
    }

    fn add_last_winnable(&self, report: &mut CheckReport, moves: &[Move], budget: &Budget) {
        report.last_winnable = (report.check.ending != Ending::Won).then(|| {
            design::last_winnable(self, moves, &budget.or_time(DEFAULT_TIME).moves(u64::MAX))
        });
    }
}

impl Serialize for CheckReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            result: &'static str,
            #[serde(rename = "move")]
            last_move: usize,
            reason: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            last_winnable: Option<Option<usize>>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            warnings: &'a [Warning],
        }
        let Check { ending, last_move, ref reason } = self.check;
        let result = match ending {
            Ending::Won => "won",
            Ending::Lost => "lost",
            Ending::Illegal => "illegal",
            Ending::Unfinished => "unfinished",
        };
        let last_winnable = self.last_winnable.and_then(Result::ok);
        Fields { result, last_move, reason, last_winnable, warnings: &self.warnings }
            .serialize(serializer)
    }
}
