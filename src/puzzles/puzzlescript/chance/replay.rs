//! Trying a solution with real draws.

use crate::model::{Move, RandomReplays};
use crate::puzzles::puzzlescript::compile::CompiledGame;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::levels::Map;
use crate::puzzles::puzzlescript::plan;
use crate::search::{Budget, Step, Stop};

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
