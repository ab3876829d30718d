//! A verdict has the fields of `outwit solve --json`. What only the page needs goes beside them.

use outwit::Verdict;
use outwit::search::Stop;
use serde::Serialize;
use tsify::Tsify;

use crate::frame::At;

/// A region is drawn only on a board that can be.
const MAX_REGION: usize = 1 << 16;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    #[serde(flatten)]
    #[tsify(type = "import('../../src/workers/protocol').Verdict")]
    verdict: Verdict,
    /// Whether more time could decide the level, or give a shorter solution or a proof of none.
    is_open: bool,
    /// For people: the caveats of a solution, or the limit that was reached.
    notes: Vec<String>,
    /// The cells that explain why there is no solution, and what a legend calls them.
    region: Vec<At>,
    region_name: String,
    focus: Option<At>,
}

impl Answer {
    pub fn of(verdict: Verdict) -> Self {
        let is_open = match &verdict {
            Verdict::Solved(it) => it.stopped_by() == Some(Stop::Time),
            Verdict::Unsolvable(_) => false,
            Verdict::Unknown(stopped) => stopped.by == Stop::Time,
        };
        let notes = match &verdict {
            Verdict::Solved(solution) => {
                let warnings = solution.warnings().iter();
                warnings.map(|it| format!("Line {}: {}", it.line, it.message)).collect()
            }
            Verdict::Unsolvable(_) => Vec::new(),
            Verdict::Unknown(stopped) => vec![stopped.to_string()],
        };
        let why = if let Verdict::Unsolvable(why) = &verdict { Some(why) } else { None };
        Self {
            is_open,
            notes,
            region: why.iter().flat_map(|it| it.region()).take(MAX_REGION).map(At::from).collect(),
            region_name: why.map_or("", |it| it.region_name()).into(),
            focus: why.and_then(|it| it.focus()).map(At::from),
            verdict,
        }
    }
}
