//! A puzzle's engines, joined to the search for any solution.

use super::{Engine, Move, Puzzle, Route, Solution, Verdict, Why};
use crate::search::{
    Answer, Anytime, Budget, Exact, Exhaustion, Outcome, Quota, SingleMoves, Stop, Stopped,
};

/// Solves from a position in which play goes on. `exact` is the search for a shortest solution,
/// and `verify` replays one. See [`Anytime`] for `effort`.
pub fn solve<P: Puzzle>(
    (puzzle, from, engine): (&P, &P::State, Engine),
    exact: impl Fn(&Budget) -> Verdict,
    verify: &dyn Fn(&[Move]) -> Result<(), Stop>,
    effort: u64,
    budget: &Budget,
) -> Verdict {
    let exact = |budget: &Budget| match exact(budget) {
        Verdict::Solved(Solution { route: Route::Moves(moves), at_least, .. }) => {
            Ok(Ok((moves, at_least)))
        }
        Verdict::Unknown(stopped) => Err(stopped),
        // A verdict that isn't a list of moves is reported as it stands.
        verdict => Ok(Err(verdict)),
    };
    let search = |anytime: &mut Anytime<Move>| search((puzzle, from, engine), anytime, budget);
    let explain = |end| {
        Verdict::Unsolvable(Why::after(end, budget, |states| {
            puzzle.explain_exhausted(states, budget)
        }))
    };
    match in_turns((exact, puzzle.exact_quota()), (search, effort), verify, explain, budget) {
        Ok(Ok((moves, at_least))) => Verdict::Solved(Solution::new(Route::Moves(moves), at_least)),
        Ok(Err(verdict)) => verdict,
        Err(stopped) => Verdict::Unknown(stopped),
    }
}

/// A solution with a lower bound on its length, or else a final `T`, unless a limit came first.
type Bounded<M, T> = Result<Result<(Vec<M>, u64), T>, Stopped>;

/// Runs an `exact` search in turns with the `search` for any solution. `explain` is for when the
/// latter runs out of states.
pub fn in_turns<M, T>(
    (exact, quota): (impl Fn(&Budget) -> Bounded<M, T>, Quota),
    (search, effort): (impl FnOnce(&mut Anytime<M>) -> Result<(), Stop>, u64),
    verify: &dyn Fn(&[M]) -> Result<(), Stop>,
    explain: impl FnOnce(Exhaustion) -> T,
    budget: &Budget,
) -> Bounded<M, T> {
    let mut last_word = None;
    let mut solve = |budget: &Budget| match exact(budget) {
        Ok(Ok((moves, at_least))) => Answer { outcome: Outcome::Solved(moves), at_least },
        Ok(Err(ending)) => {
            last_word = Some(ending);
            Answer::exact(Outcome::Unsolvable)
        }
        Err(stopped) => Answer::exact(Outcome::Unknown(stopped)),
    };
    let (answer, exhaustion) =
        Anytime::new(Exact { solve: &mut solve, quota }, effort, verify, budget).run(search);
    match answer.outcome {
        Outcome::Solved(moves) => Ok(Ok((moves, answer.at_least))),
        Outcome::Unknown(stopped) => Err(stopped),
        Outcome::Unsolvable => Ok(Err(exhaustion
            .map(explain)
            .or(last_word)
            .expect("one of the searches has ended it"))),
    }
}

/// See [`Anytime::measure`]. It uses one thread, so that it is the same on every machine.
pub fn measure<P: Puzzle>(
    puzzle: &P,
    from: &P::State,
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let budget = &budget.clone().threads(1);
    Anytime::measure(budget, |anytime| search((puzzle, from, Engine::Fast), anytime, budget))
}

/// Gives `anytime` the engine's state space, or else that of the plain rules.
fn search<P: Puzzle>(
    (puzzle, from, engine): (&P, &P::State, Engine),
    anytime: &mut Anytime<Move>,
    budget: &Budget,
) -> Result<(), Stop> {
    let fast = || puzzle.search_anytime_fast(from, anytime, budget);
    (engine == Engine::Fast).then(fast).flatten().unwrap_or_else(|| {
        puzzle.prepare_search(budget)?;
        anytime.search(&SingleMoves::new(puzzle, from))
    })
}
