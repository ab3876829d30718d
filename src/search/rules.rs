//! What a puzzle tells the search.

use super::{BatchResults, Budget, Estimate};

/// The result of a move. `R` is the reason why it loses or is illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<R> {
    /// Play goes on.
    On,
    /// The move wins.
    Won,
    /// The move loses.
    Lost(R),
    /// The move can't be made.
    Illegal(R),
}

impl<R> Step<R> {
    pub(crate) fn map<T>(self, describe: impl FnOnce(R) -> T) -> Step<T> {
        match self {
            Step::On => Step::On,
            Step::Won => Step::Won,
            Step::Lost(reason) => Step::Lost(describe(reason)),
            Step::Illegal(reason) => Step::Illegal(describe(reason)),
        }
    }
}

/// One level of a deterministic one-player puzzle.
///
/// States step in place and are stored as keys of a few machine words, so a state is free to be
/// readable and to own heap memory or scratch space.
pub trait Rules: Sync {
    /// A position.
    type State: Send;
    /// One choice of the player's.
    type Move: Copy + Send + Sync;
    /// Why a move loses or is illegal.
    type Reason;

    /// The first position, and whether it is won or lost already.
    fn start(&self) -> (Self::State, Step<Self::Reason>);

    /// Gives a state the budget of the search that will work in it.
    ///
    /// Override this if one move can take long. The state may keep a clone of `budget`, and give up
    /// a move as illegal once [`Budget::poll`] fails: the search then ends as unknown.
    fn set_budget(&self, _state: &mut Self::State, _budget: &Budget) {}

    /// Every move. Of several shortest solutions, the search gives the first in this order.
    fn moves(&self) -> &[Self::Move];

    /// Makes one move.
    fn step(&self, state: &mut Self::State, mv: Self::Move) -> Step<Self::Reason>;

    /// The length of every key of this level.
    fn key_words(&self) -> usize;

    /// Overwrites all of `key`. Two states must have equal keys exactly when they are the same
    /// position.
    fn pack(&self, state: &Self::State, key: &mut [u64]);

    /// Makes `state`, whatever it held, the position that was packed as `key`.
    fn unpack(&self, key: &[u64], state: &mut Self::State);

    /// The most moves that the rules allow, if they set a limit.
    fn horizon(&self) -> Option<u64> {
        None
    }

    /// A guess at how near `state` is to a win, which guides [`solve_any`](super::solve_any) and
    /// [`solve_best`](super::solve_best). A wrong guess costs time, and never gives a wrong answer.
    fn estimate(&self, _state: &Self::State) -> Estimate {
        Estimate::default()
    }

    /// Adds a small number to `features` for each fact that is true of `state`, such as "a crate is
    /// on cell 12". The same two searches favour states with a fact that they have seldom seen.
    ///
    /// If none is added, the bytes of the key serve as features.
    fn features(&self, _state: &Self::State, _features: &mut Vec<u32>) {}

    /// Makes each move, in order, from the position `key`, and calls `visit` with each result.
    ///
    /// Override this to share work between the moves. It may leave out any move that loses, is
    /// illegal or changes nothing.
    #[inline(always)]
    fn expand(
        &self,
        key: &[u64],
        scratch: &mut Self::State,
        mut visit: impl FnMut(Step<Self::Reason>, &Self::State),
    ) {
        for_each_unrolled(
            self.moves(),
            #[inline(always)]
            |mv| {
                self.unpack(key, scratch);
                let step = self.step(scratch, mv);
                visit(step, scratch);
            },
        );
    }

    /// How many positions [`Rules::expand_batch`] is best given, if it shares work among them.
    #[doc(hidden)]
    fn batch_size(&self) -> Option<usize> {
        None
    }

    /// Expands each of `keys`, which lie end to end. Only this crate's puzzles override it.
    #[doc(hidden)]
    #[inline(always)]
    fn expand_batch(&self, keys: &[u64], scratch: &mut Self::State, results: &mut BatchResults) {
        let words = self.key_words();
        for parent in 0..results.parent_count() {
            self.expand(
                &keys[parent * words..][..words],
                scratch,
                #[inline(always)]
                |step, state| match step {
                    Step::On => results.add(parent, |key| self.pack(state, key)),
                    Step::Won => results.add_win(parent),
                    Step::Lost(_) | Step::Illegal(_) => {}
                },
            );
        }
    }
}

/// A state for a search to work in.
pub(crate) fn scratch<R: Rules>(rules: &R, budget: &Budget) -> R::State {
    let mut state = rules.start().0;
    rules.set_budget(&mut state, budget);
    state
}

/// Most puzzles begin with the four steps. With code of its own for each, its direction is a
/// constant and its branches are easier to predict.
#[inline(always)]
fn for_each_unrolled<M: Copy>(mut moves: &[M], mut visit: impl FnMut(M)) {
    if let [first, second, third, fourth, ref rest @ ..] = *moves {
        visit(first);
        visit(second);
        visit(third);
        visit(fourth);
        moves = rest;
    }
    for &mv in moves {
        visit(mv);
    }
}

/// The first move that leads from one key to another, or that wins if `to` is `None`.
pub(super) fn move_between<R: Rules>(
    rules: &R,
    from: &[u64],
    to: Option<&[u64]>,
    scratch: &mut R::State,
) -> Option<R::Move> {
    let mut key = vec![0; from.len()];
    rules.moves().iter().copied().find(|&mv| {
        rules.unpack(from, scratch);
        match (rules.step(scratch, mv), to) {
            (Step::Won, None) => true,
            (Step::On, Some(to)) => {
                rules.pack(scratch, &mut key);
                key == to
            }
            _ => false,
        }
    })
}
