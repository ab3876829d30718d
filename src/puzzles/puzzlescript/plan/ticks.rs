//! Whether waiting can matter in a real-time game.
//!
//! A tick is a turn with no input. If no rule that affects play can match in such a turn, a tick
//! leaves the position as it was but for appearances, so no shortest solution has one.

use super::bounds::Bounds;
use super::partition::{Partition, live_looped_rule};

use crate::puzzles::puzzlescript::compile::{CompiledGame, ObjectPlanes, Rule, Term};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::search::Stop;

/// `bounds` are those of play from `drawn`.
pub fn ticks_matter(
    game: &CompiledGame,
    bounds: &Bounds,
    drawn: &ObjectPlanes,
) -> Result<bool, Stop> {
    // A level that meets its win conditions as it is drawn is won by one tick. And what a tick does
    // to appearances could decide whether a loop runs out of rounds.
    let start = Bounds::exactly(bounds.layers, bounds.grid, drawn, bounds.budget)?;
    let is_won =
        !game.win_conditions.is_empty() && game.win_conditions.iter().all(|it| start.may_hold(it));
    if is_won || live_looped_rule(game, bounds).is_some() {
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
