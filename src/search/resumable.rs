//! What every search is: a value that does some work when asked, and can then be resumed.

use super::{BudgetVec, Stop};

/// A search keeps to its [`Budget`](super::Budget). It polls every few milliseconds, calls
/// `check_states` as it stores states, and holds them in memory that is counted, such as a
/// [`BudgetVec`]. It gives no solution of over `max_moves`, and ends with [`Status::OutOfMoves`] if
/// that limit left states out.
pub trait Search {
    type Move;

    /// Searches until it has done about `effort` work since it began, which may be no more than it
    /// has done already. A unit of work is about one move tried.
    ///
    /// It is called again only after [`Status::Paused`]. It may skip whatever can't beat `best`.
    fn step(&mut self, effort: u64, best: Option<&Best>) -> Result<Status<Self::Move>, Stop>;

    fn state_count(&self) -> usize;

    /// It has proved that no solution is shorter than this.
    fn at_least(&self) -> u64 {
        0
    }
}

pub enum Status<M> {
    Paused,
    /// A shortest solution.
    Shortest(Vec<M>),
    /// A solution that beats the best so far.
    Found(Vec<M>, Path),
    /// There is a solution, but this search can't give its moves.
    Winnable,
    /// There is no solution, or none that beats the best so far.
    Exhausted,
    /// The same, because of the budget's limit on moves.
    OutOfMoves,
    /// It has nothing left to try, which proves nothing.
    GaveUp,
}

impl<M> Status<M> {
    /// The end of a search that has run out of states to expand.
    pub fn exhausted(hit_move_limit: bool) -> Self {
        if hit_move_limit { Self::OutOfMoves } else { Self::Exhausted }
    }
}

/// What the searches know of the best solution so far.
pub struct Best {
    pub length: u64,
    /// Its states, if a best-first search found it. All those of one level share a state space.
    pub path: Option<Path>,
}

impl Best {
    /// The longest solution that is still of use.
    pub fn to_beat(best: Option<&Self>) -> u64 {
        best.map_or(u64::MAX, |best| best.length - 1)
    }
}

/// The keys from the start to a state that has a winning move.
pub struct Path {
    keys: BudgetVec<u64>,
    words: usize,
}

impl Path {
    pub fn new(keys: BudgetVec<u64>, words: usize) -> Self {
        Self { keys, words }
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u64]> {
        self.keys.chunks_exact(self.words)
    }
}
