//! Searching states that aren't packed: each is kept whole in a set, and its key is its index
//! there.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};

use indexmap::IndexSet;

use super::{Budget, Outcome, Rules, Step, solve};

/// Finds a shortest solution of a puzzle whose state is simply `Clone + Hash + Eq`.
///
/// `step` gives the state after a move, or `None` if the move loses or is illegal. The guarantees
/// are those of [`solve`], but the search runs on one thread, and the states themselves don't count
/// against [`Budget::memory`]: bound them with [`Budget::states`].
///
/// ```
/// use outwit::search::{Budget, Outcome, solve_simple};
///
/// // From 1 to 10 by doubling and adding one.
/// let step = |n: &u32, mv| Some(if mv == '*' { n * 2 } else { n + 1 });
/// let outcome = solve_simple(1, &['*', '+'], step, |&n| n == 10, &Budget::new());
/// assert_eq!(outcome, Outcome::Solved(vec!['*', '*', '+', '*']));
/// ```
pub fn solve_simple<S, M>(
    start: S,
    moves: &[M],
    step: impl Fn(&S, M) -> Option<S> + Sync,
    is_won: impl Fn(&S) -> bool + Sync,
    budget: &Budget,
) -> Outcome<M>
where
    S: Clone + Hash + Eq + Send + Sync,
    M: Copy + Send + Sync,
{
    let rules = Interned { start, moves, step, is_won, seen: Mutex::default() };
    solve(&rules, &budget.clone().threads(1))
}

struct Interned<'a, S, M, F, W> {
    start: S,
    moves: &'a [M],
    step: F,
    is_won: W,
    seen: Mutex<IndexSet<S>>,
}

impl<S, M, F, W: Fn(&S) -> bool> Interned<'_, S, M, F, W> {
    fn seen(&self) -> MutexGuard<'_, IndexSet<S>> {
        self.seen.lock().expect("only one thread searches")
    }

    fn judge(&self, state: &S) -> Step<()> {
        if (self.is_won)(state) { Step::Won } else { Step::On }
    }
}

impl<S, M, F, W> Rules for Interned<'_, S, M, F, W>
where
    S: Clone + Hash + Eq + Send + Sync,
    M: Copy + Send + Sync,
    F: Fn(&S, M) -> Option<S> + Sync,
    W: Fn(&S) -> bool + Sync,
{
    type State = S;
    type Move = M;
    type Reason = ();

    fn start(&self) -> (S, Step<()>) {
        (self.start.clone(), self.judge(&self.start))
    }

    fn moves(&self) -> &[M] {
        self.moves
    }

    fn step(&self, state: &mut S, mv: M) -> Step<()> {
        let Some(next) = (self.step)(state, mv) else { return Step::Illegal(()) };
        *state = next;
        self.judge(state)
    }

    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, state: &S, key: &mut [u64]) {
        let mut seen = self.seen();
        let index = seen.get_index_of(state).unwrap_or_else(|| seen.insert_full(state.clone()).0);
        key[0] = index as u64;
    }

    fn unpack(&self, key: &[u64], state: &mut S) {
        state.clone_from(&self.seen()[key[0] as usize]);
    }
}
