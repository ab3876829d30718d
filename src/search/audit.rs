//! The audit: holds each claim of a pruning to the true distance of every state of a level.
//!
//! Comparing final answers misses most faults, since a wrong bound seldom changes the answer of a
//! small level. So a [`StateGraph`] is found with no pruning, a backward search gives each state's
//! distance from a win, and each puzzle checks its claims against those, state by state.
//!
//! `AUDIT_SCALE=N` multiplies the number of random levels.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use indexmap::IndexSet;

use super::{Budget, Edge, Rules, StateSpace, Step, Successors};
use crate::platform::core_count;

pub type Key = Vec<u64>;

/// The fewest moves to a win, or `None` if there is none.
pub type Distance = Option<u32>;

/// Where a move leads. An illegal one leads to the state that it was made in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next<S> {
    State(S),
    Win,
    Loss,
}

impl<S> Next<S> {
    /// `state` is asked for only if play goes on.
    pub fn after<R>(step: Step<R>, state: impl FnOnce() -> S) -> Self {
        match step {
            Step::On | Step::Illegal(_) => Self::State(state()),
            Step::Won => Self::Win,
            Step::Lost(_) => Self::Loss,
        }
    }
}

/// Every state of a level in which play goes on. The start is state 0.
pub struct StateGraph {
    pub keys: IndexSet<Key>,
    /// For each state, where each move leads.
    pub next: Vec<Vec<Next<usize>>>,
    /// For each state but the start: the state before it on a shortest way, and the move from there.
    parents: Vec<(usize, usize)>,
}

impl StateGraph {
    /// `None` if the level is over at its start, or has more than `max_states`.
    pub fn of<R: Rules>(rules: &R, max_states: usize) -> Option<Self> {
        let (start, Step::On) = rules.start() else { return None };
        Self::explore(pack(rules, &start), max_states, plain_moves(rules))
    }

    /// `play` tells where each move leads from a key.
    pub fn explore(
        start: Key,
        max_states: usize,
        mut play: impl FnMut(&Key) -> Vec<Next<Key>>,
    ) -> Option<Self> {
        let mut graph = Self { keys: [start].into(), next: Vec::new(), parents: Vec::new() };
        while let Some(key) = graph.keys.get_index(graph.next.len()) {
            let from = graph.next.len();
            let results = play(key).into_iter().enumerate();
            let next = results.map(|(mv, next)| graph.add(next, (from, mv))).collect();
            graph.next.push(next);
            (graph.keys.len() <= max_states).then_some(())?;
        }
        Some(graph)
    }

    fn add(&mut self, next: Next<Key>, parent: (usize, usize)) -> Next<usize> {
        match next {
            Next::State(key) => {
                let (state, is_new) = self.keys.insert_full(key);
                self.parents.extend(is_new.then_some(parent));
                Next::State(state)
            }
            Next::Win => Next::Win,
            Next::Loss => Next::Loss,
        }
    }

    /// Each state's distance in moves.
    pub fn distances(&self) -> Vec<Distance> {
        self.distances_by(|_, _| Some(1))
    }

    /// The same where a move from one state to another costs 0 or 1, or is forbidden. A winning
    /// move costs 1.
    pub fn distances_by(&self, cost: impl Fn(usize, usize) -> Option<u32>) -> Vec<Distance> {
        let mut sources = vec![Vec::new(); self.keys.len()];
        let mut queue = VecDeque::new();
        for (from, moves) in self.next.iter().enumerate() {
            for &next in moves {
                match next {
                    Next::State(to) => sources[to].push(from),
                    Next::Win => queue.push_back((from, 1)),
                    Next::Loss => {}
                }
            }
        }
        let mut distances = vec![None; self.keys.len()];
        while let Some((state, distance)) = queue.pop_front() {
            if distances[state].is_some() {
                continue;
            }
            distances[state] = Some(distance);
            for &source in &sources[state] {
                match cost(source, state) {
                    Some(0) => queue.push_front((source, distance)),
                    Some(_) => queue.push_back((source, distance + 1)),
                    None => {}
                }
            }
        }
        distances
    }

    /// The indices of the moves that lead from the start to `state`.
    pub fn route(&self, mut state: usize) -> Vec<usize> {
        let mut moves = Vec::new();
        while state > 0 {
            let (parent, mv) = self.parents[state - 1];
            moves.push(mv);
            state = parent;
        }
        moves.reverse();
        moves
    }

    /// At most `count` states, evenly spread and beginning with the start.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.keys.len()).step_by(self.keys.len().div_ceil(count))
    }

    /// Each state's key in a faster form of the rules, which may merge states. Every move must do
    /// there what it does here, so merged states have the same future.
    pub fn keys_under(&self, start: Key, mut play: impl FnMut(&Key) -> Vec<Next<Key>>) -> Vec<Key> {
        let mut keys = vec![start];
        for (state, moves) in self.next.iter().enumerate() {
            let played = play(&keys[state]);
            assert_eq!(played.len(), moves.len());
            for (mv, pair) in moves.iter().zip(played).enumerate() {
                match pair {
                    (&Next::State(to), Next::State(key)) if to == keys.len() => keys.push(key),
                    (&Next::State(to), Next::State(key)) if keys.get(to) == Some(&key) => {}
                    (Next::Win, Next::Win) | (Next::Loss, Next::Loss) => {}
                    _ => panic!("move {mv} does something else after {:?}", self.route(state)),
                }
            }
        }
        keys
    }
}

pub fn pack<R: Rules>(rules: &R, state: &R::State) -> Key {
    let mut key = vec![0; rules.key_words()];
    rules.pack(state, &mut key);
    key
}

pub fn unpack<R: Rules>(rules: &R, key: &[u64]) -> R::State {
    let mut state = rules.start().0;
    rules.unpack(key, &mut state);
    state
}

/// Plays each move from a key with [`Rules::step`].
pub fn plain_moves<R: Rules>(rules: &R) -> impl FnMut(&Key) -> Vec<Next<Key>> {
    let mut state = rules.start().0;
    move |key| {
        let play = |&mv: &R::Move| {
            rules.unpack(key, &mut state);
            Next::after(rules.step(&mut state, mv), || pack(rules, &state))
        };
        rules.moves().iter().map(play).collect()
    }
}

/// The distance of each class of merged states, which must be that of all its members.
pub fn merged<K: Hash + Eq>(
    states: impl IntoIterator<Item = (K, Distance)>,
) -> HashMap<K, Distance> {
    let mut classes = HashMap::new();
    for (class, distance) in states {
        assert_eq!(*classes.entry(class).or_insert(distance), distance, "merged states differ");
    }
    classes
}

/// A `bound` of `None` claims a deadlock.
#[track_caller]
pub fn check_bound(bound: Option<u32>, distance: Distance) {
    let holds = distance.is_none() || (bound.is_some() && bound <= distance);
    assert!(holds, "the bound is {bound:?}, and the distance {distance:?}");
}

/// Checks what a best-first search takes on trust, for each key of `space` that has a distance: no
/// edge's bound is too high, and some edge keeps the distance.
pub fn check_space<S: StateSpace>(space: &S, distances: &HashMap<Key, Distance>) {
    let budget = Budget::new().threads(1);
    let mut scratch = space.scratch(&budget);
    let mut edges_from =
        |key: &Key, note| Successors::list(space, key, note, &mut scratch, &budget);
    for (key, &distance) in distances {
        let edges = edges_from(key, 0);
        for (edge, to) in edges.iter().flatten() {
            check_bound(Some(edge.bound.into()), *distances.get(to).expect("it can be reached"));
        }
        if let Some(distance) = distance {
            let is_kept = wins_within(&edges, distance, distances, &mut edges_from);
            assert!(is_kept, "no edge keeps a distance of {distance}");
        }
    }
}

/// A state with a note has only some of its edges, so the search is followed one step further.
fn wins_within(
    edges: &[Option<(Edge, Key)>],
    moves: u32,
    distances: &HashMap<Key, Distance>,
    edges_from: &mut impl FnMut(&Key, u8) -> Vec<Option<(Edge, Key)>>,
) -> bool {
    edges.iter().any(|edge| {
        let Some((edge, to)) = edge else { return true };
        let left = moves.saturating_sub(edge.cost);
        distances[to].is_some_and(|distance| distance <= left)
            && (edge.note == 0
                || wins_within(&edges_from(to, edge.note), left, distances, edges_from))
    })
}

/// How many random levels to audit, where `quick` are enough for every run of the tests.
pub fn scaled(quick: u64) -> u64 {
    quick * std::env::var("AUDIT_SCALE").map_or(1, |it| it.parse().expect("a whole number"))
}

/// The audit of one level.
#[derive(Default)]
pub struct Audit {
    /// What to show if it fails.
    pub level: String,
    claims: IndexSet<&'static str>,
}

impl Audit {
    /// Records that a kind of claim was put to the test, if it `was_made`.
    pub fn note(&mut self, claim: &'static str, was_made: bool) {
        self.claims.extend(was_made.then_some(claim));
    }
}

/// Audits the level of each case, on all cores. Fails if any panics, or if one of the `expected`
/// claims was made in too few levels for the audit to mean anything.
pub fn audit_each<T>(
    cases: impl Iterator<Item = T> + Send,
    expected: &[&str],
    check: impl Fn(T, &mut Audit) + Sync,
) {
    let cases = Mutex::new(cases);
    let results = Mutex::new((BTreeMap::<&str, usize>::new(), Vec::new()));
    let work = || {
        for case in std::iter::from_fn(|| cases.lock().unwrap().next()) {
            let mut audit = Audit::default();
            let result = catch_unwind(AssertUnwindSafe(|| check(case, &mut audit)));
            let (tally, faulty) = &mut *results.lock().unwrap();
            audit.claims.iter().for_each(|&claim| *tally.entry(claim).or_default() += 1);
            if result.is_err() {
                eprintln!("That was in this level:\n{}", audit.level);
                faulty.push(audit.level);
            }
        }
    };
    std::thread::scope(|scope| (0..core_count()).for_each(|_| drop(scope.spawn(work))));
    let (tally, faulty) = results.into_inner().unwrap();
    println!("Levels with each claim: {tally:?}");
    assert!(faulty.is_empty(), "{} levels have a fault", faulty.len());
    for claim in expected {
        assert!(tally.get(claim) >= Some(&3), "too few levels with `{claim}`");
    }
}
