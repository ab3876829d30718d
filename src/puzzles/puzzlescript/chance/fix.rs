//! Building the first outcome of every draw into the rules, and trying a solution with real draws.

use crate::model::{Move, RandomReplays};
use crate::puzzles::puzzlescript::compile::{Cell, CompiledGame};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::levels::Map;
use crate::puzzles::puzzlescript::plan;
use crate::search::{Budget, Step, Stop};

pub fn has_chance(game: &CompiledGame) -> bool {
    let mut groups = game.groups();
    groups.any(|group| group.random || group.rules.iter().any(|rule| rule.draws().next().is_some()))
}

/// `game` with no draws left in its cells. Its random groups stay, and take their first match.
pub fn with_fixed_draws(game: &CompiledGame) -> CompiledGame {
    let mut fixed = game.clone();
    let groups = fixed.groups_mut();
    let rules = groups.flat_map(|group| &mut group.rules);
    rules.flat_map(|rule| &mut rule.brackets).flatten().for_each(fix);
    fixed
}

fn fix(cell: &mut Cell) {
    for mut draw in std::mem::take(&mut cell.draws) {
        let outcome = draw.swap_remove(0);
        let Some(term) = cell.terms.iter_mut().find(|term| term.layer == outcome.layer) else {
            cell.terms.push(outcome);
            continue;
        };
        (term.replaced_motions, term.new_motion) = (outcome.replaced_motions, outcome.new_motion);
        if !outcome.replaced_occupants.is_clear() {
            (term.replaced_occupants, term.new_occupant) =
                (outcome.replaced_occupants, outcome.new_occupant);
        }
    }
}

const REPLAYS: u64 = 100;

/// Plays `moves` from the start many times, or as often as the budget allows. The seeds are always
/// the same, so the count repeats. A replay that wins before the last move counts as won.
pub fn replay(game: &CompiledGame, map: &Map, moves: &[Move], budget: &Budget) -> RandomReplays {
    let (budget, mut replays) = (&budget.renewed(), RandomReplays::default());
    let Ok(engine) = plan::generic(game, map, budget) else { return replays };
    let drawn = game.initial_planes(map, &engine.program.grid);
    let wins = |seed| -> Result<bool, Stop> {
        let (mut simulator, mut step) = engine.start_with_chance(&drawn, seed, budget);
        for &mv in moves {
            if step == Step::On {
                budget.poll()?;
                step = engine.play(&mut simulator, Motion::from_move(mv), |_| ());
            }
        }
        Ok(simulator.unless_stopped(step)? == Step::Won)
    };
    for won in (0..REPLAYS).map_while(|seed| wins(seed).ok()) {
        replays.played += 1;
        replays.won += u32::from(won);
    }
    replays
}
