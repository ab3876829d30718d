//! A puzzle's engines, joined to the search for any solution.

use super::{Engine, Move, Puzzle, Route, Solution, Verdict, Why};
use crate::search::{Answer, Anytime, Budget, Exact, Outcome, SingleMoves, Stop};

/// Solves from a position in which play goes on. `exact` is the search for a shortest solution,
/// and `verify` replays one. See [`Anytime`] for `effort`.
pub fn solve<P: Puzzle>(
    (puzzle, from, engine): (&P, &P::State, Engine),
    exact: impl Fn(&Budget) -> Verdict,
    verify: &dyn Fn(&[Move]) -> Result<(), Stop>,
    effort: u64,
    budget: &Budget,
) -> Verdict {
    // A verdict that isn't a list of moves ends the search, and is reported as it stands.
    let mut final_verdict = None;
    let mut solve = |budget: &Budget| match exact(budget) {
        Verdict::Solved(Solution { route: Route::Moves(moves), at_least, .. }) => {
            Answer { outcome: Outcome::Solved(moves), at_least }
        }
        Verdict::Unknown(stopped) => Answer::exact(Outcome::Unknown(stopped)),
        verdict => {
            final_verdict = Some(verdict);
            Answer::exact(Outcome::Unsolvable)
        }
    };
    let exact = Exact { solve: &mut solve, quota: puzzle.exact_quota() };
    let (answer, ending) = Anytime::new(exact, effort, verify, budget)
        .run(|anytime| search((puzzle, from, engine), anytime, budget));
    match (answer.outcome, ending) {
        (Outcome::Solved(moves), _) => {
            Verdict::Solved(Solution::new(Route::Moves(moves), answer.at_least))
        }
        (Outcome::Unknown(stopped), _) => Verdict::Unknown(stopped),
        (_, Some(end)) => Verdict::Unsolvable(Why::after(end, budget, |states| {
            puzzle.explain_exhausted(states, budget)
        })),
        _ => final_verdict.expect("the exact search has ended it"),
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
