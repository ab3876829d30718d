//! The anytime solver, for a puzzle of the caller's own.

use super::anytime::{Anytime, Exact, Quota};
use super::single_moves::SingleMoves;
use crate::search::bfs::solve;
use crate::search::{Answer, Budget, Rules, Step};

/// Finds some solution, often where [`solve`] would run out of time, or proves that there is none.
///
/// It is guided by [`Rules::estimate`] and [`Rules::features`], and works without them too. With
/// one thread and a limit on states, the answer is the same on every machine. A state costs its key
/// and at most 32 bytes.
pub fn solve_any<R: Rules>(rules: &R, budget: &Budget) -> Answer<R::Move> {
    solve_rules(rules, 0, budget)
}

/// Like [`solve_any`], and then shortens the solution and raises the lower bound until the two
/// meet. A limit ends it with the best solution so far.
pub fn solve_best<R: Rules>(rules: &R, budget: &Budget) -> Answer<R::Move> {
    solve_rules(rules, u64::MAX, budget)
}

fn solve_rules<R: Rules>(rules: &R, effort: u64, budget: &Budget) -> Answer<R::Move> {
    let budget = &*budget.for_call();
    let budget = &budget.renewed().within_moves(rules.horizon().unwrap_or(u64::MAX));
    let (start, Step::On) = rules.start_within(budget) else {
        return Answer::exact(solve(rules, budget));
    };
    let exact = Exact {
        solve: &mut |budget| Answer::exact(solve(rules, budget)),
        quota: Quota::share(0.25),
    };
    let anytime = Anytime::new(exact, effort, &|_| Ok(()), budget);
    anytime.run(|anytime| anytime.search(&SingleMoves::new(rules, &start))).0
}
