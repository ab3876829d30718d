//! Adding the nearest miss to the reason why a level has no solution.

use crate::format::Level;
use crate::model::Verdict;
use crate::search::Budget;

/// The most positions that are compared where only a verdict was asked for.
const QUICK_STATES: u64 = 1 << 17;

/// The verdict is already proven, so it stands even if a limit leaves no nearest miss.
pub fn with_closest(level: &Level, mut verdict: Verdict, budget: &Budget) -> Verdict {
    if let Verdict::Unsolvable(why) = &mut verdict {
        why.closest = level.puzzle.closest(&budget.renewed()).ok().map(Box::new);
    }
    verdict
}

/// Likewise, after a short search, and only for a puzzle whose reasons say little without it.
/// Under a limit on moves, the level may well have a longer solution.
pub fn explained(level: &Level, verdict: Verdict, budget: &Budget) -> Verdict {
    let has_goal = !matches!(&verdict, Verdict::Unsolvable(why) if why.kind() == "no-goal");
    if has_goal && level.puzzle.is_explained_by_closest() && budget.max_moves() == u64::MAX {
        return with_closest(level, verdict, &budget.within_states(QUICK_STATES));
    }
    verdict
}
