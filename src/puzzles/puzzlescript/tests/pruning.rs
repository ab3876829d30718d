//! Holds deadlocks, lower bounds and walks to the whole state space of random games.

use indexmap::IndexSet;

use super::properties::{COMMANDS, is_quick};
use super::random;
use crate::model::{AnyPuzzle, Engine, Verdict};
use crate::puzzles::puzzlescript::fast::{ReducedLevel, WalkMap};
use crate::puzzles::puzzlescript::grid::{Motion, Motions};
use crate::puzzles::puzzlescript::level::ScriptLevel;
use crate::puzzles::puzzlescript::run::engine::Simulator;
use crate::search::tests::anytime_alone;
use crate::search::{Budget, Rules, Step};

const MAX_STATES: usize = 1500;

fn games(seed: u64, count: usize) -> impl Iterator<Item = (String, ScriptLevel)> {
    let games = random::puzzles(seed, count).chain(random::levels(seed, count / 3, COMMANDS));
    let with_chance = random::levels_with(seed, count / 10, COMMANDS, random::CHANCE_RULES);
    games.chain(with_chance).filter(is_quick).filter(|(_, level)| level.start().1 == Step::On)
}

/// The positions of a reduced level, found with every input and no pruning.
struct StateGraph<'a> {
    level: &'a ReducedLevel,
    simulator: Simulator,
    keys: IndexSet<Vec<u64>>,
    /// Each state, input, and the state that it leads to, or `None` for a win.
    edges: Vec<(usize, Motion, Option<usize>)>,
    is_complete: bool,
}

impl<'a> StateGraph<'a> {
    fn new(script: &'a ScriptLevel, budget: &Budget) -> Option<Self> {
        let level = script.reduced(budget).unwrap().as_ref().ok()?;
        let (engine, start) = (&level.engine, level.merge(script.position(&script.start().0)));
        let pack = |simulator: &Simulator| {
            let mut key = vec![0; engine.key_words()];
            engine.pack(simulator, &mut key);
            key
        };
        let mut simulator = engine.simulator(&start, budget);
        let (mut keys, mut edges, mut state) = (IndexSet::from([pack(&simulator)]), Vec::new(), 0);
        while state < keys.len() && keys.len() < MAX_STATES {
            for input in script.moves.iter().map(|&mv| Motion::from_move(mv)) {
                engine.unpack(&keys[state], &mut simulator);
                match engine.play(&mut simulator, input, |_| ()) {
                    Step::On => {
                        edges.push((state, input, Some(keys.insert_full(pack(&simulator)).0)))
                    }
                    Step::Won => edges.push((state, input, None)),
                    _ => {}
                }
            }
            state += 1;
        }
        Some(Self { level, simulator, is_complete: state == keys.len(), keys, edges })
    }

    /// The length of some win from each state, and of the shortest if the graph is complete. None
    /// passes through the start, as a `restart` would.
    fn moves_to_win(&self) -> Vec<Option<u32>> {
        let mut moves = vec![None; self.keys.len()];
        for length in 1.. {
            let is_one_less = |to: Option<usize>| {
                to.map_or(Some(0), |to| moves[to].filter(|_| to > 0)) == Some(length - 1)
            };
            let edges = self
                .edges
                .iter()
                .filter(|&&(from, _, to)| moves[from].is_none() && is_one_less(to));
            let found: Vec<usize> = edges.map(|edge| edge.0).collect();
            if found.is_empty() {
                break;
            }
            found.into_iter().for_each(|from| moves[from] = Some(length));
        }
        moves
    }
}

#[test]
fn no_deadlock_can_be_won_and_no_lower_bound_is_too_high() {
    let (budget, mut tally) = (Budget::new(), [0; 3]);
    for (text, script) in games(1, 2500) {
        let Some(mut graph) = StateGraph::new(&script, &budget) else { continue };
        let (level, moves) = (graph.level, graph.moves_to_win());
        let (engine, program) = (&level.engine, &level.engine.program);
        if !level.can_prune(&level.merge(script.position(&script.start().0))) {
            continue;
        }
        let lower_bound = &level.guides(script.game(), &budget).unwrap().lower_bound;
        let mut cases = [false; 3];
        for &(from, input, to) in &graph.edges {
            let Some(to) = to.filter(|&to| to > 0) else { continue };
            let simulator = &mut graph.simulator;
            engine.unpack(&graph.keys[from], simulator);
            engine.play(simulator, input, |_| ());
            let is_deadlocked =
                level.deadlocks.is_deadlocked(program, simulator.base(), simulator.board());
            let bound = lower_bound.of(program, simulator.board(), None);
            if let Some(moves) = moves[to] {
                assert!(
                    !is_deadlocked && bound.is_some_and(|it| it <= moves),
                    "{bound:?} {moves} {text}"
                );
            }
            cases[0] |= is_deadlocked && bound.is_none();
            cases[1] |= is_deadlocked && bound.is_some();
            cases[2] |= bound > Some(2) && bound == moves[to];
        }
        tally.iter_mut().zip(cases).for_each(|(count, case)| *count += usize::from(case));
    }
    assert!(tally.iter().all(|&count| count >= 10), "dead cells, freezes, tight bounds: {tally:?}");
}

#[test]
fn a_move_that_the_walk_map_settles_does_just_what_it_says() {
    let (budget, mut tally) = (Budget::new(), [0; 2]);
    for (text, script) in games(2, 1000) {
        let Some(mut graph) = StateGraph::new(&script, &budget) else { continue };
        let (engine, simulator) = (&graph.level.engine, &mut graph.simulator);
        let (program, words) = (&engine.program, engine.program.grid.words());
        let walkers = &graph.level.guides(script.game(), &budget).unwrap().walkers;
        let mut map = WalkMap::new(program, simulator.board(), Motions::all().bits());
        for edges in graph.edges.chunk_by(|one, other| one.0 == other.0) {
            let key = &graph.keys[edges[0].0];
            engine.prepare_expansion(simulator, key);
            let Some((plane, cell)) = program.only_player(&simulator.base().words) else {
                continue;
            };
            let Some(walker) = walkers.iter().find(|it| it.plane == plane) else { continue };
            if !map.update(engine, simulator, walker, cell) {
                continue;
            }
            let inputs = script.moves.iter().map(|&mv| Motion::from_move(mv));
            for input in inputs.filter(|&input| map.turns_from(cell) >> input as u8 & 1 == 0) {
                let (mut expected, steps) = (key.clone(), map.steps[cell / 64].get(input as usize));
                let is_step = steps.is_some_and(|steps| steps >> (cell % 64) & 1 == 1);
                for at in [cell, cell.wrapping_add_signed(program.grid.stride(input))] {
                    assert!(!is_step || engine.codec.flip(&mut expected, plane * words * 64 + at));
                }
                let played = edges.iter().find(|edge| edge.1 == input).and_then(|edge| edge.2);
                assert_eq!(played.map(|to| &graph.keys[to]), Some(&expected), "{input:?} {text}");
                tally[usize::from(is_step)] += 1;
            }
        }
    }
    assert!(tally.iter().all(|&count| count > 10_000), "idle moves and steps: {tally:?}");
}

/// These levels would be settled by the breadth-first head start, so the searches are run directly.
#[test]
fn the_best_first_searches_agree_with_the_plain_one() {
    let (budget, mut tally) = (Budget::new().threads(1), [0; 2]);
    for (text, script) in games(3, 1000) {
        if !StateGraph::new(&script, &budget).is_some_and(|graph| graph.is_complete) {
            continue;
        }
        let shortest = match script.play().solve(Engine::Plain, &budget.clone().states(20_000)) {
            Verdict::Solved(solution) => solution.moves().map(<[_]>::len),
            Verdict::Unsolvable(_) => None,
            Verdict::Unknown(_) => continue,
        };
        let wins = |moves: &[_]| {
            let mut state = script.start().0;
            moves.iter().map(|&mv| script.step(&mut state, mv)).last() == Some(Step::Won)
        };
        let search = script.fast_search(&script.start().0, &budget).unwrap().ok().unwrap();
        let space = search.space(&budget).unwrap();
        let by_astar = search.astar(&space, &budget).unwrap().ok();
        assert_eq!(by_astar.as_ref().map(Vec::len), shortest, "{text}");
        let by_novelty = anytime_alone(&space, 0, &budget).solution();
        assert_eq!(by_novelty.is_some(), shortest.is_some(), "{text}");
        let best = anytime_alone(&space, u64::MAX, &budget).solution();
        assert_eq!(best.as_ref().map(Vec::len), shortest, "{text}");
        assert!([by_astar, by_novelty, best].iter().flatten().all(|moves| wins(moves)), "{text}");
        tally[usize::from(shortest.is_some())] += 1;
    }
    assert!(tally.iter().all(|&count| count >= 50), "unsolvable and solvable: {tally:?}");
}
