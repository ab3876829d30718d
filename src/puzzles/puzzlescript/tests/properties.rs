//! Checks each faster way of playing or searching against a simpler one, on random games.

use std::collections::HashSet;

use super::naive::NaiveEngine;
use super::random;

use crate::model::{AnyPuzzle, Engine, Verdict};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::rules::ScriptLevel;
use crate::search::{Budget, Rules, Step};

const COMMANDS: &[&str] = &["again", "again", "cancel", "restart", "checkpoint", "win"];

/// Two brackets or an ellipsis inside a loop that never settles make for slow turns.
fn is_quick((text, level): &(String, ScriptLevel)) -> bool {
    !text.contains("startloop") || level.game.rules().all(|rule| rule.parts().count() == 1)
}

#[test]
fn the_generic_engine_agrees_with_the_naive_one() {
    let suits = |(text, _): &(String, ScriptLevel)| {
        !text.contains("rigid") && !text.contains("require_player")
    };
    for (text, level) in random::levels(1, 400, &[]).filter(suits) {
        let (mut state, moves) = (level.start().0, Rules::moves(&level));
        let mut naive = NaiveEngine::new(
            &level.game,
            &level.generic().program.grid,
            &level.position(&state).board,
        );
        for mv in [3, 2, 4, 3, 1, 0].map(|index| moves[index % moves.len()]) {
            level.step(&mut state, mv);
            naive.turn(Motion::from_move(mv));
            assert!(naive.shows(&level.position(&state).board), "{text}");
        }
    }
}

/// Explores the first few positions with single moves of the generic engine. Each must survive
/// packing and unpacking, and the specialised engine must expand it to the same successors.
#[test]
fn the_specialised_engine_and_its_keys_agree_with_the_generic_one() {
    for (text, level) in random::levels(2, 400, COMMANDS).filter(is_quick) {
        let (start, Step::On) = level.start() else { continue };
        let pack = |state: &_| {
            let mut packed = vec![0; level.key_words()];
            level.pack(state, &mut packed);
            packed
        };
        let (mut scratch, mut seen, mut pending) =
            (start.clone(), HashSet::from([pack(&start)]), vec![start]);
        while let Some(state) = pending.pop().filter(|_| seen.len() < 30) {
            let here = pack(&state);
            level.unpack(&here, &mut scratch);
            assert!(level.position(&scratch).board == level.position(&state).board, "{text}");
            let outcome = |step, state: &_| (step, (step == Step::On).then(|| pack(state)));
            let (mut expected, mut expanded) = (Vec::new(), Vec::new());
            for &mv in Rules::moves(&level) {
                let mut next = state.clone();
                let result = outcome(level.step(&mut next, mv), &next);
                pending.extend(
                    result.1.clone().is_some_and(|packed| seen.insert(packed)).then_some(next),
                );
                expected.push(result);
            }
            level.expand(&here, &mut scratch, |step, next| expanded.push(outcome(step, next)));
            for outcomes in [&mut expected, &mut expanded] {
                outcomes.retain(|(_, packed)| packed.as_ref() != Some(&here));
            }
            assert_eq!(expanded, expected, "{text}");
        }
    }
}

#[test]
fn the_reductions_change_no_answer() {
    let (budget, mut tally) = (Budget::new().states(200).threads(1), [0; 4]);
    for (text, level) in random::levels(3, 1000, COMMANDS).filter(is_quick) {
        // From the start, and from a later position as a hint would.
        let mut game = level.play();
        for &mv in &Rules::moves(&level)[2..4] {
            let answer = |engine| match game.solve(engine, &budget) {
                Verdict::Solved(solution) => Some(solution.moves().map(<[_]>::to_vec)),
                Verdict::Unsolvable(_) => Some(None),
                Verdict::Unknown(_) => None,
            };
            let Some(plain) = answer(Engine::Plain) else { break };
            assert_eq!(answer(Engine::Fast).as_ref(), Some(&plain), "{text}");
            let reduced = level.reduced().ok();
            let merges = reduced.is_some_and(|reduced| reduced.merger.is_some());
            let has_dead_cells = reduced.is_some_and(|reduced| !reduced.dead_cells.is_empty());
            let cases = [
                reduced.is_none(),
                merges && plain.is_some(),
                has_dead_cells && plain.is_some(),
                has_dead_cells && plain.is_none(),
            ];
            tally.iter_mut().zip(cases).for_each(|(count, case)| *count += usize::from(case));
            game.step(mv, &Budget::new()).unwrap();
        }
    }
    assert!(tally.iter().all(|&count| count >= 10), "too few cases of some reduction: {tally:?}");
}
