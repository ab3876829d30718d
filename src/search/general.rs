//! The searches that suit any puzzle, and solving a puzzle of the caller's own with them.

use std::sync::Arc;

use super::best_first::{NoveltySearch, Shortener};
use super::{
    BreadthFirst, Budget, End, Entrant, Findings, Mode, Outcome, Role, Rules, Scheduler, Search,
    SingleMoves, StateSpace, Step, Wanted,
};

/// About how many times as long a move takes in best-first search as in breadth-first search, if
/// the rules themselves are quick.
pub(crate) const BEST_FIRST_COST: f64 = 8.0;

/// Finds a shortest solution, or proves that there is none.
///
/// Of several shortest solutions it gives the first in the order of [`Rules::moves`], at any thread
/// count. In a large search, a state costs its key and at most 9 bytes. See the
/// [module](crate::search) for an example.
pub fn solve<R: Rules>(rules: &R, budget: &Budget) -> Outcome<R::Move> {
    solve_renewed(rules, &budget.for_call().renewed())
}

/// Finds some solution, often where [`solve`] would run out of time, or proves that there is none.
///
/// It is guided by [`Rules::estimate`] and [`Rules::features`], and works without them too. Under a
/// limit on states, the answer is the same on every machine. A state costs its key and at most 32
/// bytes.
pub fn solve_any<R: Rules>(rules: &R, budget: &Budget) -> Findings<Vec<R::Move>> {
    solve_in(Mode::Any, rules, &budget.for_call().renewed())
}

/// Finds a solution as [`solve_any`] does, and then shortens it and raises the lower bound until
/// the two meet. A limit ends it with the best solution so far.
pub fn solve_best<R: Rules>(rules: &R, budget: &Budget) -> Findings<Vec<R::Move>> {
    solve_in(Mode::Best, rules, &budget.for_call().renewed())
}

/// [`solve`] in a budget that is this search's own, so that `rules` can stop it through that.
pub(super) fn solve_renewed<R: Rules>(rules: &R, budget: &Budget) -> Outcome<R::Move> {
    match solve_in(Mode::Shortest, rules, budget) {
        Findings { solution: Some(moves), .. } => Outcome::Solved(moves),
        Findings { end: End::Stopped(stop), at_least, .. } => {
            Outcome::Unknown(stop.at_least(at_least))
        }
        _ => Outcome::Unsolvable,
    }
}

fn solve_in<R: Rules>(mode: Mode, rules: &R, budget: &Budget) -> Findings<Vec<R::Move>> {
    let start = match rules.start() {
        (start, Step::On) => start,
        (_, Step::Won) => return Findings::settled(Some(Vec::new()), End::Solved),
        (_, Step::Lost(_) | Step::Illegal(_)) => {
            return Findings::settled(None, End::Unsolvable(()));
        }
    };
    let budget = &budget.within_moves(rules.horizon().unwrap_or(u64::MAX));
    let length = |moves: &Vec<R::Move>| Ok(moves.len() as u64);
    let mut scheduler = Scheduler::new(mode, Wanted::Solution, &length, budget);
    let exact = Entrant::new(Role::Exact, || BreadthFirst::new(rules, &start, budget), |_| ());
    let space = Arc::new(SingleMoves::new(rules, &start));
    let others = best_first(&space, BEST_FIRST_COST, &|_| (), budget);
    let result = scheduler.run([exact].into_iter().chain(others));
    scheduler.finish(result, || ())
}

/// The novelty search, to find a solution in `space`, and the searches that improve it. `explain`
/// is given the number of states, if none of them wins.
pub(crate) fn best_first<'a, S: StateSpace + 'a, R>(
    space: &'a Arc<S>,
    cost: f64,
    explain: &'a dyn Fn(usize) -> R,
    budget: &'a Budget,
) -> [Entrant<'a, S::Move, R>; 3] {
    let start = move || NoveltySearch::new(space.clone(), budget);
    let finder = Entrant::new(Role::Finder, start, |search| explain(search.state_count()));
    let [shortener, fresh_start] = improvers(space, cost, explain, budget);
    [finder.cost(cost), shortener, fresh_start]
}

/// One search looks near the best solution. The other starts afresh with fewer moves allowed: it may
/// find quite another way, but pays less often.
pub(crate) fn improvers<'a, S: StateSpace + 'a, R>(
    space: &'a Arc<S>,
    cost: f64,
    explain: &'a dyn Fn(usize) -> R,
    budget: &'a Budget,
) -> [Entrant<'a, S::Move, R>; 2] {
    let shortener = move || Ok(Shortener::new(space.clone(), budget));
    let fresh_start = move || NoveltySearch::new(space.clone(), budget);
    [
        Entrant::new(Role::Improver, shortener, |it| explain(it.state_count())).cost(cost * 0.75),
        Entrant::new(Role::Improver, fresh_start, |it| explain(it.state_count())).cost(cost * 3.0),
    ]
}
