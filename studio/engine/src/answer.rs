//! A verdict as the page shows it.

use outwit::search::{Budget, Stop};
use outwit::{Move, Verdict};
use serde::Serialize;
use tsify::Tsify;

use crate::frame::At;

#[derive(Serialize, Tsify)]
#[serde(tag = "verdict", rename_all = "camelCase")]
pub enum Answer {
    #[serde(rename_all = "camelCase")]
    Solved {
        /// It is missing if the walk is too long to list.
        moves: Option<String>,
        pushes: Option<usize>,
        shortest: bool,
        at_least: u64,
        caveats: Vec<String>,
        /// Whether more time could find a shorter solution, or prove this one shortest.
        is_open: bool,
    },
    #[serde(rename_all = "camelCase")]
    Unsolvable {
        why: String,
        region: Vec<At>,
        region_name: String,
        focus: Option<At>,
        closest: Option<Closest>,
    },
    #[serde(rename_all = "camelCase")]
    Unknown { reason: String, at_least: u64, is_open: bool },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Closest {
    moves: String,
    text: String,
    never_covered: Vec<At>,
}

/// A region is drawn only on a board that can be.
const MAX_REGION: usize = 1 << 16;

impl Answer {
    /// `budget` is that of the search.
    pub fn of(verdict: &Verdict, budget: &Budget) -> Self {
        match verdict {
            Verdict::Solved(solution) => {
                let warnings = solution
                    .warnings()
                    .iter()
                    .map(|it| format!("Line {}: {}", it.line, it.message));
                let replays = solution.replays().map(|it| {
                    format!("With real chance, these moves won {} of {} replays", it.won, it.played)
                });
                Self::Solved {
                    moves: solution.moves().map(Move::spell),
                    pushes: solution.pushes(),
                    shortest: solution.is_shortest(),
                    at_least: solution.at_least(),
                    caveats: warnings.chain(replays).collect(),
                    is_open: !solution.is_shortest() && budget.poll() == Err(Stop::Time),
                }
            }
            Verdict::Unsolvable(why) => Self::Unsolvable {
                why: why.text().into(),
                region: why.region().take(MAX_REGION).map(At::from).collect(),
                region_name: why.region_name().into(),
                focus: why.focus().map(At::from),
                closest: why.closest().map(|it| Closest {
                    moves: Move::spell(&it.moves),
                    text: it.text.clone(),
                    never_covered: it.never_covered.iter().map(|&cell| cell.into()).collect(),
                }),
            },
            Verdict::Unknown(stopped) => Self::Unknown {
                reason: stopped.to_string(),
                at_least: stopped.at_least,
                is_open: stopped.by == Stop::Time,
            },
        }
    }
}
