//! What a puzzle adds to its plain rules.

use std::fmt::Display;

use super::scene::Draw;
use super::{Move, Observe, RandomReplays, Verdict, Warning, Why};
use crate::search::{
    Analysis, Anytime, BreadthFirst, Budget, Quota, Rules, StateCount, Step, Stop, Stopped,
};

/// Which search answers a question. Both are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The puzzle's own engine where it has one, and else the general search.
    #[default]
    Fast,
    /// Breadth-first search over the plain rules, with no short cuts.
    Plain,
}

/// What kind of solution to look for. In each mode, `unsolvable` is a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// A shortest solution, or none at all.
    #[default]
    Shortest,
    /// The first solution that is found, after a quick attempt to shorten it.
    Any,
    /// The shortest that can be found within the budget. It ends once that is proven shortest.
    Best,
}

impl Mode {
    /// The states of the largest round of improving a solution, or `None` for the exact search
    /// alone.
    pub(crate) fn effort(self) -> Option<u64> {
        match self {
            Self::Shortest => None,
            Self::Any => Some(0),
            Self::Best => Some(u64::MAX),
        }
    }
}

/// One level of a puzzle.
///
/// Its `step` is given only moves from `moves`. After an illegal move the state must be unchanged,
/// and after a losing one it must show the moment of the loss, so that it can be drawn.
///
/// The `_fast` methods are the puzzle's own engine. They return `None` to leave a question to the
/// general search. Each solution that they give is replayed through `step` before it is reported.
pub trait Puzzle:
    Rules<Move = Move, State: Clone + Sync, Reason: Display> + Draw + Observe + Send + Sized + 'static
{
    /// Whether some moves are pushes. Such a puzzle has [`Self::lurd`] and [`Self::solve_pushes`].
    const HAS_PUSHES: bool = false;

    /// The board, as it is written in a file.
    fn text(&self) -> String;

    /// Does whatever slow work [`Rules::start`] needs, such as running an opening turn, so that
    /// `start` itself is quick.
    fn prepare(&self, _budget: &Budget) -> Result<(), Stop> {
        Ok(())
    }

    /// Likewise for packing and expanding states, which only the general search does.
    fn prepare_search(&self, _budget: &Budget) -> Result<(), Stop> {
        Ok(())
    }

    /// About how many bytes a copy of `state` holds on the heap.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// [`Rules::step`], for a puzzle in which one move can take long. A limit leaves `state` as it
    /// was.
    #[inline(always)]
    fn step_within(
        &self,
        state: &mut Self::State,
        mv: Move,
        _budget: &Budget,
    ) -> Result<Step<Self::Reason>, Stop> {
        Ok(self.step(state, mv))
    }

    /// False if these rules are only one of several ways that the level may play, as when chance is
    /// fixed. A search of them then finds solutions, but proves nothing.
    fn is_exact(&self) -> bool {
        true
    }

    /// Caveats about `moves`, which win from `from`.
    fn win_warnings(&self, _from: &Self::State, _moves: &[Move], _budget: &Budget) -> Vec<Warning> {
        Vec::new()
    }

    /// For rules that aren't exact: how often `moves` win from the start with real chance.
    fn random_replays(&self, _moves: &[Move], _budget: &Budget) -> Option<RandomReplays> {
        None
    }

    /// Spells legal `moves` with a capital for each push and a small letter for each other step.
    fn lurd(&self, _from: &Self::State, _moves: &[Move]) -> Option<String> {
        None
    }

    /// Solves for the fewest pushes from a position in which play goes on: exactly, or else with
    /// this much effort, as for [`Anytime`].
    fn solve_pushes(
        &self,
        _from: &Self::State,
        _engine: Engine,
        _effort: Option<u64>,
        _budget: &Budget,
    ) -> Option<Verdict> {
        None
    }

    /// Why `search`, which ran to its end or to the horizon, found no solution.
    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        Ok(Why::exhausted(search.state_count()))
    }

    /// Solves from a position in which play goes on, within the budget's limit on moves.
    fn solve_fast(&self, _from: &Self::State, _budget: &Budget) -> Option<Verdict> {
        None
    }

    /// The exact search's part in a search for any solution. It should be large where that search
    /// is the more likely to answer.
    fn exact_quota(&self) -> Quota {
        Quota::share(1.0)
    }

    /// Runs `anytime` from a position in which play goes on, on a state space of the engine's own.
    fn search_anytime_fast(
        &self,
        _from: &Self::State,
        _anytime: &mut Anytime<Move>,
        _budget: &Budget,
    ) -> Option<Result<(), Stop>> {
        None
    }

    /// Why there is no solution, once a best-first search has expanded all of its `states`.
    fn explain_exhausted(&self, states: usize, _budget: &Budget) -> Why {
        Why::exhausted(states)
    }

    /// For an engine that can tell whether there is a solution sooner than it can give one.
    fn can_win_fast(&self, from: &Self::State, budget: &Budget) -> Option<Result<bool, Stopped>> {
        self.solve_fast(from, budget).map(|verdict| verdict.is_solvable())
    }

    /// Counts the states of a level that isn't over at its start.
    fn count_states_fast(&self, _budget: &Budget) -> Option<Result<StateCount, Stopped>> {
        None
    }

    fn analyze_fast(&self, _budget: &Budget) -> Option<Result<Analysis<Move>, Stopped>> {
        None
    }
}
