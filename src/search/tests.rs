//! The searches against a textbook one, on pseudo-random graphs.

use std::collections::HashMap;
use std::ops::ControlFlow;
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

/// The best-first searches, with no help from an exact search.
pub(crate) fn best_first_alone<S: StateSpace>(
    space: &Arc<S>,
    mode: Mode,
    budget: &Budget,
) -> Findings<Vec<S::Move>> {
    let length = |moves: &Vec<S::Move>| Ok(moves.len() as u64);
    let mut scheduler = Scheduler::new(mode, Wanted::Solution, &length, budget);
    let result = scheduler.run(best_first(space, 1.0, &|_| (), budget));
    scheduler.finish(result, || ())
}

impl<S, R> Findings<S, R> {
    pub(crate) fn decided(self) -> Option<S> {
        self.is_solvable().unwrap();
        self.solution
    }
}

impl RandomGraph {
    fn is_won_by(&self, moves: &[u64]) -> bool {
        let mut node = 0;
        let steps: Vec<_> = moves.iter().map(|&mv| self.step(&mut node, mv)).collect();
        matches!(&steps[..], [on @ .., Step::Won] if on.iter().all(|step| *step == Step::On))
    }
}

#[test]
fn any_and_best_agree_with_the_textbook_within_any_number_of_moves() {
    for seed in 0..18 {
        let nodes = [30, 2_000, 40_000][seed as usize / 6];
        let rules = RandomGraph::new(seed, nodes, nodes * (2 + seed % 4) / 4);
        let shortest = rules.textbook().0.map(|moves| moves.len() as u64);
        let limits = [Some(u64::MAX), shortest, shortest.map(|length| length - 1)];
        for (limit, threads) in
            limits.into_iter().flatten().zip([1, 2, 3].repeat(2).split_off(seed as usize % 3))
        {
            let budget = Budget::new().threads(threads).moves(limit);
            let (space, shortest) =
                (Arc::new(SingleMoves::new(&rules, &0)), shortest.filter(|&it| it <= limit));
            let any = [solve_any(&rules, &budget), best_first_alone(&space, Mode::Any, &budget)];
            let best = [solve_best(&rules, &budget), best_first_alone(&space, Mode::Best, &budget)];
            for (nth, answer) in any.into_iter().chain(best).enumerate() {
                let (at_least, moves) = (answer.at_least, answer.decided());
                assert_eq!(moves.is_some(), shortest.is_some(), "seed {seed}, search {nth}");
                let Some((moves, shortest)) = moves.zip(shortest) else { continue };
                assert!(
                    rules.is_won_by(&moves) && at_least <= shortest && moves.len() as u64 <= limit
                );
                assert!(nth < 2 || [at_least, moves.len() as u64] == [shortest; 2], "seed {seed}");
            }
            assert_eq!(budget.pool().used(), 0);
        }
    }
}

/// From one corner of a grid to the other, where the estimate points the way.
struct OpenField(u64);

impl Rules for OpenField {
    type State = [u64; 3];
    type Move = (usize, i64);
    type Reason = ();

    fn start(&self) -> ([u64; 3], Step<()>) {
        ([0; 3], Step::On)
    }

    fn moves(&self) -> &[(usize, i64)] {
        &[(0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 1)]
    }

    fn step(&self, place: &mut [u64; 3], (axis, by): (usize, i64)) -> Step<()> {
        place[axis] = place[axis].saturating_add_signed(by).min(self.0);
        if *place == [self.0; 3] { Step::Won } else { Step::On }
    }

    fn key_words(&self) -> usize {
        3
    }

    fn pack(&self, place: &[u64; 3], key: &mut [u64]) {
        key.copy_from_slice(place);
    }

    fn unpack(&self, key: &[u64], place: &mut [u64; 3]) {
        place.copy_from_slice(key);
    }

    fn estimate(&self, place: &[u64; 3]) -> Estimate {
        Estimate::new(0, place.iter().map(|at| (self.0 - at) as u32).sum())
    }
}

#[test]
fn an_estimate_leads_to_a_win_that_breadth_first_search_cannot_reach() {
    let (rules, budget) = (OpenField(300), Budget::new().states(100_000).threads(1));
    assert!(matches!(solve(&rules, &budget), Outcome::Unknown(_)));
    for answer in [solve_any(&rules, &budget), solve_best(&rules, &budget)] {
        assert!((10..900).contains(&answer.at_least));
        assert_eq!(answer.decided().map(|moves| moves.len()), Some(900));
    }
}

#[test]
fn cancelling_keeps_the_best_solution_and_progress_shows_it() {
    let budget = Budget::new().progress(|progress| match progress.best {
        Some(best) if (1..best).contains(&progress.at_least) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(solve_best(&OpenField(1000), &budget).decided().is_some());
}

#[test]
fn a_search_gives_the_same_answer_however_often_it_is_paused() {
    fn finish<S: Search>(mut search: S, turn: u64) -> Option<Vec<S::Move>> {
        let mut efforts = (1..).map(|turns| turn.saturating_mul(turns));
        efforts.find_map(|effort| match search.step(effort, None).unwrap() {
            Status::Paused => None,
            Status::Shortest(moves) | Status::Found(moves, _) => Some(Some(moves)),
            _ => Some(None),
        })?
    }
    let budget = Budget::new().threads(2).states(1 << 30);
    for seed in 0..8 {
        let rules = RandomGraph::new(seed, 20_000, 5000 * (2 + seed % 4));
        let space = Arc::new(SingleMoves::new(&rules, &0));
        let answers = |turn| {
            [
                finish(BreadthFirst::new(&rules, &0, &budget).unwrap(), turn),
                finish(AStar::new(space.clone(), &budget).unwrap(), turn),
                finish(best_first::NoveltySearch::new(space.clone(), &budget).unwrap(), turn),
            ]
        };
        let whole = answers(u64::MAX);
        assert_eq!(whole[0], rules.textbook().0);
        assert!([1, 700].into_iter().all(|turn| answers(turn) == whole), "seed {seed}");
    }
}

#[test]
fn a_shortest_solution_is_that_of_the_exact_search_whoever_finds_its_length_first() {
    let rules = OpenField(40);
    let Outcome::Solved(first) = solve(&rules, &Budget::new()) else { panic!("solvable") };
    for threads in [1, 3] {
        let budget = Budget::new().threads(threads);
        assert_eq!(solve_best(&rules, &budget).decided().as_ref(), Some(&first));
    }
}

#[test]
fn a_search_that_others_left_no_memory_gets_another_try_alone() {
    let rules = RandomGraph::new(3, 400_000, u64::MAX);
    let is_decided = |megabytes: usize| {
        let budget = Budget::new().threads(1).memory(megabytes << 20);
        [
            solve(&rules, &budget) == Outcome::Unsolvable,
            solve_any(&rules, &budget).is_solvable().is_ok(),
        ]
    };
    let least = (1..).find(|&megabytes| is_decided(megabytes)[0]).unwrap();
    assert!(is_decided(least)[1], "{least} MiB");
}
