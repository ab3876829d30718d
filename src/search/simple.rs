//! Searching states that aren't packed: each is kept whole in a set, and its key is its index
//! there.

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;
use std::sync::{Mutex, MutexGuard};

use indexmap::IndexSet;

use super::general::solve_renewed;
use super::{Budget, Outcome, Reservation, Rules, Step, Stop};

/// Finds a shortest solution of a puzzle whose state is simply `Clone + Hash + Eq`.
///
/// `step` gives the state after a move, or `None` if the move loses or is illegal. The guarantees
/// are those of [`solve`](super::solve), but the search runs on one thread.
///
/// The states count against [`Budget::memory`]. What one holds on the heap, as in a `Vec` or a
/// `String`, is estimated from what it hashes, so a part that `Hash` skips isn't counted.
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
    let budget = &*budget.for_call();
    let budget = &budget.renewed().threads(1);
    match Seen::new(budget) {
        Ok(seen) => {
            let seen = Mutex::new(seen);
            solve_renewed(&Interned { start, moves, step, is_won, seen, budget }, budget)
        }
        Err(stop) => Outcome::Unknown(stop.at_least(0)),
    }
}

/// A set of states whose memory counts against a budget.
struct Seen<S> {
    states: IndexSet<S>,
    set_memory: Reservation,
    heap_memory: Reservation,
}

impl<S: Clone + Hash + Eq> Seen<S> {
    /// A state with its hash, and its share of the table of indices.
    const SLOT_BYTES: usize = size_of::<(usize, S)>() + 11;

    fn new(budget: &Budget) -> Result<Self, Stop> {
        let (set_memory, heap_memory) = (budget.reserve(0)?, budget.reserve(0)?);
        Ok(Self { states: IndexSet::new(), set_memory, heap_memory })
    }

    /// Adds `state` if it is new.
    fn index_of(&mut self, state: &S, budget: &Budget) -> Result<usize, Stop> {
        if let Some(index) = self.states.get_index_of(state) {
            return Ok(index);
        }
        let len = self.states.len();
        if len == self.states.capacity() {
            // Seven times a power of two is just what a table has room for.
            let more = len.max(7);
            let larger = budget.reserve((len + more).saturating_mul(Self::SLOT_BYTES))?;
            self.states.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
            self.set_memory = larger;
        }
        if needs_drop::<S>() {
            let mut heap = HeapBytes(0);
            state.hash(&mut heap);
            self.heap_memory.grow(heap.0)?;
        }
        Ok(self.states.insert_full(state.clone()).0)
    }
}

/// Estimates a value's memory by the bytes that it hashes.
struct HeapBytes(usize);

/// What a collection costs beyond its items: its header, and the allocator's rounding.
const COLLECTION_BYTES: usize = 56;
/// A number that comes singly may be in a tree or a list, whose nodes take a few times its size.
const NODE_FACTOR: usize = 3;

macro_rules! count_as_nodes {
    ($($write:ident: $number:ty),*) => {
        $(fn $write(&mut self, _: $number) {
            self.0 += NODE_FACTOR * size_of::<$number>();
        })*
    };
}

impl Hasher for HeapBytes {
    /// A string or a slice of numbers comes whole.
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() + COLLECTION_BYTES;
    }

    /// Any other collection shows only by its length, which looks like any `usize`.
    fn write_usize(&mut self, _: usize) {
        self.0 += COLLECTION_BYTES;
    }

    /// This is mostly the variant of an enum, which takes less.
    fn write_isize(&mut self, _: isize) {
        self.0 += size_of::<isize>();
    }

    count_as_nodes!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

struct Interned<'a, S, M, F, W> {
    start: S,
    moves: &'a [M],
    step: F,
    is_won: W,
    seen: Mutex<Seen<S>>,
    budget: &'a Budget,
}

impl<S, M, F, W: Fn(&S) -> bool> Interned<'_, S, M, F, W> {
    fn seen(&self) -> MutexGuard<'_, Seen<S>> {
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

    /// A state that doesn't fit passes for the start. The search polls before it draws any
    /// conclusion, and so ends as unknown.
    fn pack(&self, state: &S, key: &mut [u64]) {
        let index = self.seen().index_of(state, self.budget);
        key[0] = index.map_err(|stop| self.budget.abort(stop)).unwrap_or(0) as u64;
    }

    fn unpack(&self, key: &[u64], state: &mut S) {
        state.clone_from(self.seen().states.get_index(key[0] as usize).unwrap_or(&self.start));
    }
}
