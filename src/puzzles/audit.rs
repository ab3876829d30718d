//! The part of the [audit](crate::search::audit) that every puzzle shares: all that its fast engine
//! tells a user from a position, whether it finishes or is stopped.

use crate::model::{AnyPuzzle, Engine, Mode, Position, Puzzle, Request, Verdict};
use crate::search::audit::{Audit, Distance, StateGraph, check_bound};
use crate::search::{Budget, Rules, Stop, Stopped};

/// Solves from at most `count` of the states.
pub fn check_verdicts<P: Puzzle + AnyPuzzle>(
    level: &P,
    (graph, distances): (&StateGraph, &[Distance]),
    count: usize,
    audit: &mut Audit,
) {
    let budget = Budget::new().threads(1);
    for state in graph.sample(count) {
        let mut position = level.play();
        for mv in graph.route(state) {
            position.step(Rules::moves(level)[mv], &budget).unwrap();
        }
        let distance = distances[state];
        check_position(&*position, distance, &budget);
        for states in [1, 20] {
            check_position(&*position, distance, &budget.clone().states(states));
        }
        if let Some(moves) = distance {
            check_position(&*position, distance, &budget.clone().moves(moves.into()));
            check_position(&*position, None, &budget.clone().moves(u64::from(moves) - 1));
        }
        audit.note("winnable", distance.is_some());
        audit.note("dead", distance.is_none());
    }
    audit.note("audited", true);
}

/// `distance` is that of a win within the budget's limit on moves.
fn check_position(position: &dyn Position, distance: Distance, budget: &Budget) {
    let check_stop = |Stopped { by, at_least }| {
        assert!(matches!(by, Stop::States | Stop::Chance), "it was stopped by {by:?}");
        check_bound(Some(at_least as u32), distance);
    };
    for mode in [Mode::Shortest, Mode::Auto, Mode::Any] {
        match position.solve(Request::new(mode, Engine::Fast), budget) {
            Verdict::Solved(solution) => {
                let length = solution.moves().map(|moves| moves.len() as u32);
                assert!(distance.is_some() && length >= distance, "{length:?} is too short");
                assert!(!solution.is_shortest() || length == distance, "{length:?} is too long");
                check_bound(Some(solution.at_least() as u32), distance);
            }
            Verdict::Unsolvable(why) => assert_eq!(distance, None, "{}", why.text()),
            Verdict::Unknown(stopped) => check_stop(stopped),
        }
    }
    match position.can_win(Mode::Shortest, Engine::Fast, budget) {
        Ok(can_win) => assert_eq!(can_win, distance.is_some()),
        Err(stopped) => check_stop(stopped),
    }
}
