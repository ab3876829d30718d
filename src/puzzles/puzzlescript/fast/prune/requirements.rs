//! Where the win conditions need objects that can only get there by travelling.

use super::live_rules::LiveRules;
use super::travel::Travel;
use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::Features;
use crate::puzzles::puzzlescript::parse::names::Meaning;
use crate::puzzles::puzzlescript::parse::win_conditions::{Quantifier, WinCondition};
use crate::search::Stop;

/// With these, every win meets the win conditions, and objects get there only as [`Travel`] says.
/// Restarts are for [`Restarts`](super::Restarts) to rule out.
const SAFE: Features = Features::basic_and(&[
    Features::AGAIN,
    Features::CHECKPOINT,
    Features::RESTART,
    Features::LOOP,
    Features::RANDOM_GROUP,
]);

pub struct Requirement {
    pub travel: Travel,
    pub targets: Bitboard,
    /// Whether each of the objects that is on the board must end on a target.
    pub places_all: bool,
    /// Whether every target must end up covered by one of them.
    pub covers_all: bool,
}

/// The conditions that all pruning works from, or none if it isn't safe.
pub fn binding_conditions<'a>(live: &LiveRules<'a>) -> &'a [WinCondition] {
    if live.use_only(SAFE) { &live.game.win_conditions } else { &[] }
}

pub fn requirements(live: &LiveRules) -> Result<Vec<Requirement>, Stop> {
    let (bounds, mut found) = (live.bounds, Vec::new());
    let travel = |meaning: &Meaning| {
        Ok(Travel::new(live, live.objects(meaning))?
            .filter(|it| !meaning.is_aggregate() && it.can_move()))
    };
    for condition in binding_conditions(live) {
        let (subject, Some(target)) = (&condition.subject, &condition.target) else { continue };
        let mut require = |travel, targets, places_all, covers_all| {
            found.push(Requirement { travel, targets, places_all, covers_all });
        };
        match condition.quantifier {
            Quantifier::All => {
                // `all Crate on Target`, where a crate can't be got rid of.
                if let Some(it) =
                    travel(subject)?.filter(|it| !it.may_vanish || must_stay(live, it))
                {
                    let targets = bounds.possible_cells(target);
                    let is_full = !it.may_appear && live.count(&it.objects) == targets.len();
                    require(it, targets, true, is_full);
                }
                // `all Target on Crate`, where no more crates can be had.
                let targets = bounds.certain_cells(subject);
                if let Some(it) = travel(target)?.filter(|it| !it.may_appear && !targets.is_empty())
                {
                    let none_to_spare = live.count(&it.objects) <= targets.len();
                    require(it, targets, none_to_spare, true);
                }
            }
            // `some Player on Exit`, where there is only one player to get there.
            Quantifier::Some => {
                for (one, other) in [(subject, target), (target, subject)] {
                    if let Some(it) = travel(one)?.filter(|it| it.is_unique) {
                        require(it, bounds.possible_cells(other), true, false);
                    }
                }
            }
            Quantifier::No => {}
        }
    }
    Ok(found)
}

/// Whether a condition such as `some Player` rules out a win once the only such object is gone.
fn must_stay(live: &LiveRules, travel: &Travel) -> bool {
    let needs_one = |it: &WinCondition| {
        it.quantifier == Quantifier::Some && live.objects(&it.subject).is_subset(&travel.objects)
    };
    travel.is_unique && live.game.win_conditions.iter().any(needs_one)
}
