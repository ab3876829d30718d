//! The search against a textbook one, on pseudo-random graphs.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::*;

/// Nodes `0..nodes`, from each of which three moves lead anywhere.
struct RandomGraph {
    seed: u64,
    nodes: u64,
    /// One node in this many wins, and one in seven loses.
    rarity: u64,
    words: usize,
}

impl RandomGraph {
    fn new(seed: u64, nodes: u64, rarity: u64) -> Self {
        Self { seed, nodes, rarity, words: 1 + seed as usize % 3 }
    }

    /// The first shortest solution in move order, and the number of states.
    fn textbook(&self) -> (Option<Vec<u64>>, u64) {
        let mut routes = HashMap::from([(0, Vec::new())]);
        let (mut queue, mut solution) = (std::collections::VecDeque::from([0]), None);
        while let Some(node) = queue.pop_front() {
            for &mv in self.moves() {
                let (mut next, route) = (node, [&routes[&node][..], &[mv]].concat());
                match self.step(&mut next, mv) {
                    Step::Won => solution = solution.or(Some(route)),
                    Step::On if !routes.contains_key(&next) => {
                        routes.insert(next, route);
                        queue.push_back(next);
                    }
                    _ => {}
                }
            }
        }
        (solution, routes.len() as u64)
    }
}

impl Rules for RandomGraph {
    type State = u64;
    type Move = u64;
    type Reason = ();

    fn start(&self) -> (u64, Step<()>) {
        (0, Step::On)
    }

    fn moves(&self) -> &[u64] {
        &[0, 1, 2]
    }

    fn step(&self, node: &mut u64, mv: u64) -> Step<()> {
        *node = (store::hash([self.seed, *node, mv]) >> 8) % self.nodes;
        match *node {
            node if node % self.rarity == self.rarity - 1 => Step::Won,
            node if node % 7 == 6 => Step::Lost(()),
            _ => Step::On,
        }
    }

    fn key_words(&self) -> usize {
        self.words
    }

    fn pack(&self, node: &u64, key: &mut [u64]) {
        key.fill(0);
        key[self.words - 1] = *node;
    }

    fn unpack(&self, key: &[u64], node: &mut u64) {
        *node = key[self.words - 1];
    }
}

#[test]
fn any_thread_count_gives_the_textbook_answer() {
    for seed in 0..24 {
        let nodes = [30, 2_000, 90_000][seed as usize / 8];
        let rules = RandomGraph::new(seed, nodes, nodes * (2 + seed % 4) / 4);
        let (solution, states) = rules.textbook();
        for threads in [1, 2, 5] {
            let budget = Budget::new().threads(threads);
            let expected = solution.clone().map_or(Outcome::Unsolvable, Outcome::Solved);
            assert_eq!(solve(&rules, &budget), expected, "seed {seed}, {threads} threads");
            let solvable = solution.is_some();
            assert_eq!(count_states(&rules, &budget), Ok(StateCount { states, solvable }));
            assert_eq!(budget.pool().used(), 0);
        }
    }
}

#[test]
fn analysis_and_the_limit_on_states_ignore_the_thread_count() {
    let rules = RandomGraph::new(1, 700_000, 600_000);
    let figures = |threads| {
        let budget = Budget::new().threads(threads);
        let analysis = analyze(&rules, &budget).unwrap();
        let limited = [1, 999, 200_000].map(|limit| solve(&rules, &budget.clone().states(limit)));
        (analysis.depths, analysis.length, analysis.shortest_count, analysis.first_moves, limited)
    };
    assert_eq!(figures(1), figures(3));
}

#[test]
fn every_limit_gives_unknown_with_a_true_bound() {
    let rules = RandomGraph::new(3, 400_000, 399_999);
    let Outcome::Solved(moves) = solve(&rules, &Budget::new()) else { panic!("solvable") };
    let limits = [
        (Stop::Time, Budget::new().time(Duration::ZERO)),
        (Stop::Memory, Budget::new().memory(100_000)),
        (Stop::States, Budget::new().states(500)),
        (Stop::Interrupt, Budget::new().interrupt(Arc::new(AtomicBool::new(true)))),
    ];
    for (stop, budget) in limits {
        let Outcome::Unknown(stopped) = solve(&rules, &budget) else { panic!("{stop} was passed") };
        assert_eq!(stopped.by, stop);
        assert!((1..=moves.len() as u64).contains(&stopped.at_least));
    }
    let length = moves.len() as u64;
    assert_eq!(solve(&rules, &Budget::new().moves(length)), Outcome::Solved(moves));
    assert_eq!(solve(&rules, &Budget::new().moves(length - 1)), Outcome::Unsolvable);
}
