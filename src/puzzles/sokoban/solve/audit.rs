//! The [audit](crate::search::audit) of every deadlock, bound, corral and symmetry.

use super::board::{Board, Push, Reach};
use super::deadlock::{Corrals, Freeze, Subproblems};
use super::explain::walled_off;
use super::floor::{Square, WALL};
use super::matching::Matching;
use super::packer::Packer;
use super::perimeter::Perimeter;
use super::problem::Problem;
use super::space::PushSpace;
use super::tests::level;
use crate::model::{AnyPuzzle, Engine, Fewest, Mode, Puzzle, Request, Verdict};
use crate::puzzles::audit::check_verdicts;
use crate::puzzles::sokoban::rules::State;
use crate::search::Budget;
use crate::search::audit::{
    Audit, Distance, StateGraph, audit_each, check_bound, check_space, merged, scaled, unpack,
};

const MAX_STATES: usize = 4000;

/// A state as the engine sees it: the boxes, and the player's square.
type Position = (Board, Square);

#[test]
fn every_claim_holds_in_every_state() {
    let expected =
        ["dead square", "freeze", "matching", "cut off", "corral", "PI-corral", "walks counted"];
    audit_each(0..scaled(400), &expected, |seed, audit| {
        let level = level(seed, 6);
        audit.level = level.text();
        let Some(graph) = StateGraph::of(&level, MAX_STATES) else { return };
        let states: Vec<State> = graph.keys.iter().map(|key| unpack(&level, key)).collect();
        let moves = graph.distances();
        let pushes =
            graph.distances_by(|from, to| Some((states[from].boxes != states[to].boxes).into()));
        check_verdicts(&level, (&graph, &moves), 3, audit);
        let request =
            Request { fewest: Fewest::Pushes, ..Request::new(Mode::Shortest, Engine::Plain) };
        let by_plain_rules = match level.play().solve(request, &Budget::new()) {
            Verdict::Solved(solution) => solution.pushes().map(|it| it as u32),
            _ => None,
        };
        assert_eq!(by_plain_rules, pushes[0]);

        let (problem, budget) = (Problem::new(&level, &level.start), Budget::new());
        if walled_off(&level, &level.start, &problem).is_some() {
            return assert_eq!(moves[0], None);
        }
        let positions: Vec<Position> = states.iter().map(|it| position(&problem, it)).collect();
        let by_pushes = PushSpace::new(&problem, Fewest::Pushes, &budget).unwrap();
        check_deadlocks(&by_pushes, &positions, &pushes, audit);
        check_searching(&by_pushes, &positions, &pushes);

        let by_moves = PushSpace::new(&problem, Fewest::Moves, &budget).unwrap();
        for ((board, player), state) in positions.iter().zip(0..) {
            let matching = &mut Matching::default();
            let bound = by_moves.bound.of(&problem, board.boxes(), *player, matching);
            check_bound(bound, moves[state]);
            audit.note("walks counted", moves[state].is_some() && bound > pushes[state]);
        }
        let size = [0, 1, 10, 40, 200, MAX_STATES, 0][seed as usize % 7];
        let perimeter = (size > 0).then(|| Perimeter::new(&problem, size, &budget).unwrap());
        check_searching(&by_moves.with_perimeter(perimeter), &positions, &moves);
    });
}

fn position(Problem { floor, .. }: &Problem, state: &State) -> Position {
    let boxes = state.boxes.iter().map(|cell| floor.square(cell)).filter(|&it| it != WALL);
    (Board::new(floor, boxes), floor.square(state.player))
}

/// A search makes the slower tests only now and then. Here each is made of every position.
fn check_deadlocks(
    PushSpace { problem, bound, .. }: &PushSpace,
    positions: &[Position],
    pushes: &[Distance],
    audit: &mut Audit,
) {
    let (mut freeze, mut corrals) = (Freeze::new(problem), Corrals::new(problem));
    let mut subproblems = Subproblems::new(problem, &Budget::new());
    let (mut reach, mut matching) = (Reach::new(&problem.floor), Matching::default());
    for ((board, player), &pushes) in positions.iter().zip(pushes) {
        let (boxes, reach) = (board.boxes(), reach.fill(&problem.floor, board, *player));
        let at_least = bound.of(problem, boxes, *player, &mut matching);
        let deadlock = match () {
            () if boxes.iter().any(|&it| !problem.is_live[it]) => Some("dead square"),
            () if boxes.iter().any(|&it| freeze.is_off_goals(problem, board, it)) => Some("freeze"),
            () if at_least.is_none() => Some("matching"),
            () if freeze.cut_off(problem, board, *player).is_some() => Some("cut off"),
            () => subproblems.deadlock(problem, (board, reach), boxes).map(|_| "corral"),
        };
        if let Some(deadlock) = deadlock {
            assert_eq!(pushes, None, "{deadlock}");
            audit.note(deadlock, true);
            continue;
        }
        check_bound(at_least, pushes);
        let kept = corrals.boxes_to_push(problem, (board, reach), true);
        audit.note("PI-corral", pushes.is_some() && kept.len() < boxes.len());

        // The matching that is mended after a push must be the one that is found afresh.
        let mut all = Vec::new();
        problem.list_pushes(boxes, reach, &mut all);
        for Push { from, way } in all {
            let nth = board.index_of(from).unwrap();
            let to = problem.placement(problem.floor.next(from, way), from);
            let placed =
                |&it: &Square| if it == from { to } else { problem.placement(it, *player) };
            let afresh = Matching::default().solve(&bound.distances, boxes.iter().map(placed));
            assert_eq!(matching.with_move(&bound.distances, nth, to), afresh);
            check_bound(matching.guess(&bound.distances, nth, to), afresh);
        }
    }
}

/// Positions that share a key must be equally far from a win, and the edges must keep that distance.
fn check_searching(space: &PushSpace, positions: &[Position], distances: &[Distance]) {
    let (problem, mut packer) = (space.problem, Packer::new(space.problem, space.counts_walks));
    let has_key = |(board, _): &Position| board.boxes().iter().all(|&it| problem.is_live[it]);
    let states = positions.iter().zip(distances).filter(|(position, _)| has_key(position));
    let keys = states.map(|((board, player), &it)| (packer.key(problem, board, *player), it));
    check_space(space, &merged(keys));
}
