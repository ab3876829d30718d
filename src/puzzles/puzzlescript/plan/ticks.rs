//! Whether waiting can matter in a real-time game.
//!
//! A tick is a turn with no input. If no rule that affects play can match in such a turn, a tick
//! leaves the position as it was but for appearances, so no shortest solution has one.

use super::bounds::Bounds;
use super::partition::Partition;

use crate::puzzles::puzzlescript::compile::{CompiledGame, Features, ObjectPlanes, Rule, Term};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::search::Stop;

/// An `again` turn has no input either, so it can do no more than a tick. Loops are left out, since
/// what a tick does to appearances could decide whether one runs out of rounds.
const SAFE: Features = Features::basic_and(&[
    Features::AGAIN,
    Features::CHECKPOINT,
    Features::RESTART,
    Features::WIN,
    Features::RANDOM_GROUP,
    Features::DRAW,
]);

/// `bounds` are those of play from `drawn`.
pub fn ticks_matter(
    game: &CompiledGame,
    bounds: &Bounds,
    drawn: &ObjectPlanes,
) -> Result<bool, Stop> {
    // A level that meets its win conditions as it is drawn is won by one tick.
    let start = Bounds::exactly(bounds.layers, bounds.grid, drawn, bounds.budget)?;
    let is_won =
        !game.win_conditions.is_empty() && game.win_conditions.iter().all(|it| start.may_hold(it));
    if is_won || !bounds.uses_only(game, SAFE) {
        return Ok(true);
    }
    let (partition, mut waiting) = (Partition::new(game, bounds)?, bounds.live(game.rules())?);
    // The layers in which a rule can give something a motion during a tick.
    let mut moving = vec![false; game.layers.count()];
    loop {
        bounds.budget.poll()?;
        let may_hold = |term: &Term| moving[term.layer] || term.motions.has(Motion::Stationary);
        let matching: Vec<&Rule> =
            waiting.extract_if(.., |rule| rule.terms().all(may_hold)).collect();
        if matching.is_empty() || matching.iter().any(|rule| partition.affects_play(rule)) {
            return Ok(!matching.is_empty());
        }
        for term in matching.iter().flat_map(|rule| rule.possible_terms()) {
            moving[term.layer] |= term.new_motion != Motion::Stationary;
        }
    }
}
