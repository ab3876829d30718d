//! Checking and grading someone's moves.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::design;
use crate::format::Level;
use crate::model::{Check, Ending, Move};
use crate::search::{Budget, Stop, Stopped};

/// How long the search for the last winnable position may take, if the budget has no time limit.
const DEFAULT_TIME: Duration = Duration::from_secs(5);

/// A replay of some moves, and where they went wrong. It serialises as `outwit check --json` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckReport {
    /// How the replay ended.
    pub check: Check,
    /// For moves that don't win: the most of them after which a win was still possible, which is
    /// `Ok(None)` if the level has no solution.
    pub last_winnable: Option<Result<Option<usize>, Stopped>>,
}

/// An answer, judged against a shortest solution. It serialises as a line of `outwit check --batch`.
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
    /// Replays `moves` under the plain rules.
    pub fn check(&self, moves: &[Move]) -> Check {
        Check::of(&mut *self.start(), moves)
    }

    /// Like [`Level::check`], and if the moves don't win, searches for the last position that could
    /// have been won. That search gets five seconds if `budget` has no time limit.
    pub fn check_report(&self, moves: &[Move], budget: &Budget) -> CheckReport {
        let check = self.check(moves);
        let last_winnable = (check.ending != Ending::Won).then(|| {
            design::last_winnable(self, moves, &budget.or_time(DEFAULT_TIME).moves(u64::MAX))
        });
        CheckReport { check, last_winnable }
    }

    /// Grades a move string, or `None` for an answer that isn't a string at all.
    pub fn grade(&self, answer: Option<&str>, budget: &Budget) -> Grade {
        let length = design::shortest_length(self, &budget.clone().moves(u64::MAX));
        let unreadable = |last_move, reason| CheckReport {
            check: Check { ending: Ending::Illegal, last_move, reason },
            last_winnable: None,
        };
        let report = match answer.map(Move::parse) {
            Some(Ok(moves)) => self.check_report(&moves, budget),
            Some(Err(bad)) => unreadable(bad.number, bad.to_string()),
            None => unreadable(0, "`moves` is not a string".into()),
        };
        let Check { ending, last_move, .. } = report.check;
        Grade {
            report,
            length: length.ok().flatten(),
            optimal: ending == Ending::Won && length == Ok(Some(last_move)),
            stopped_by: length.err().map(|stopped| stopped.by),
        }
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
        }
        let Check { ending, last_move, ref reason } = self.check;
        let result = match ending {
            Ending::Won => "won",
            Ending::Lost => "lost",
            Ending::Illegal => "illegal",
            Ending::Unfinished => "unfinished",
        };
        let last_winnable = self.last_winnable.and_then(Result::ok);
        Fields { result, last_move, reason, last_winnable }.serialize(serializer)
    }
}
