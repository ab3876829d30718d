//! Sokoban's fast engine, which searches over pushes.
//!
//! A* over a [`PushSpace`] finds the fewest moves or pushes, guided by a `bound` from `matching`
//! boxes to goals and by a `perimeter` round the win, and without the positions that `deadlock`
//! rules out. For any solution, `fess` takes turns with it. All work on a `problem`, whose `floor`
//! is a graph on which `sides` and `routes` tell where one box can go.

mod board;
mod bound;
mod deadlock;
mod explain;
mod fess;
mod floor;
mod matching;
mod packer;
mod perimeter;
mod plain;
mod problem;
mod routes;
mod sides;
mod space;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

pub use self::explain::simple_reason;

use self::board::Push;
use self::fess::Portfolio;
use self::perimeter::Perimeter;
use self::plain::FreeWalks;
use self::problem::Problem;
use self::space::{PushSpace, Unit};
use super::parse;
use super::rules::{Sokoban, State};
use crate::model::anytime::in_turns;
use crate::model::{Engine, Move, Puzzle, Route, Solution, Verdict, Why};
use crate::search::{AStar, Anytime, BreadthFirst, Budget, Quota, StateSpace, Stop, Stopped};

/// A solution or why there is none, unless a limit came first.
type Decided<T> = Result<Result<T, Why>, Stopped>;

/// The states of the perimeter and of A*, in each attempt at the fewest moves.
const ATTEMPTS: [(u64, u64); 4] =
    [(1 << 10, 1 << 15), (1 << 15, 1 << 17), (1 << 19, 1 << 22), (1 << 23, u64::MAX)];

/// The most squares times boxes for feature space search.
const MAX_MACRO_MOVES: usize = 1 << 17;

/// Where A* doesn't end soon, it hardly ever ends before the other searches.
const QUOTA: Quota = Quota { head_start: 1 << 13, share: 1.0 / 16.0 };

impl Puzzle for Sokoban {
    const HAS_PUSHES: bool = true;

    fn heap_bytes(&self, state: &Self::State) -> usize {
        state.boxes.size().area().div_ceil(8)
    }

    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let why = simple_reason(self, search.budget)?;
        Ok(why.unwrap_or_else(|| Why::exhausted(search.state_count())))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        Some(Verdict::of(self.with_space(from, budget, |space| fewest_moves(space, budget))))
    }

    fn exact_quota(&self) -> Quota {
        QUOTA
    }

    fn search_anytime_fast(
        &self,
        from: &State,
        anytime: &mut Anytime<Move>,
        budget: &Budget,
    ) -> Option<Result<(), Stop>> {
        let problem = Problem::new(self, from);
        Some(
            PushSpace::new(&problem, budget)
                .and_then(|space| search_anytime(&space, anytime, budget)),
        )
    }

    fn explain_exhausted(&self, states: usize, _: &Budget) -> Why {
        explain::exhausted(states)
    }

    fn lurd(&self, from: &State, moves: &[Move]) -> Option<String> {
        Some(self.spell_lurd(from, moves))
    }

    fn solve_pushes(
        &self,
        from: &State,
        engine: Engine,
        effort: Option<u64>,
        budget: &Budget,
    ) -> Option<Verdict> {
        let result = match engine {
            Engine::Fast => {
                self.with_space(from, budget, |space| fewest_pushes(space, effort, budget))
            }
            Engine::Plain => shortest(&FreeWalks::new(self, from), budget)
                .map(|it| it.map(|moves| (moves, None))),
        };
        Some(match result {
            Ok(Ok((moves, at_least))) => {
                let pushes =
                    self.spell_lurd(from, &moves).bytes().filter(u8::is_ascii_uppercase).count()
                        as u64;
                let solution = Solution::new(Route::Moves(moves), at_least.unwrap_or(pushes));
                Verdict::Solved(Solution { shortest: solution.at_least == pushes, ..solution })
            }
            Ok(Err(why)) => Verdict::Unsolvable(why),
            Err(stopped) => Verdict::Unknown(stopped),
        })
    }
}

impl Sokoban {
    /// Runs `search`, unless the position is a simple deadlock.
    fn with_space<U: Unit, T>(
        &self,
        from: &State,
        budget: &Budget,
        search: impl FnOnce(&mut PushSpace<U>) -> Decided<T>,
    ) -> Decided<T> {
        let problem = Problem::new(self, from);
        if let Some(why) = explain::walled_off(self, from, &problem) {
            return Ok(Err(why));
        }
        let mut space = PushSpace::new(&problem, budget).map_err(|stop| stop.at_least(1))?;
        explain::deadlock(&problem, &space.bound.distances, budget)
            .map_or_else(|| search(&mut space), |why| Ok(Err(why)))
    }
}

fn shortest<S: StateSpace>(space: &S, budget: &Budget) -> Decided<Vec<S::Move>> {
    Ok(AStar::solve(space, budget)?.map_err(|end| Why::after(end, budget, explain::exhausted)))
}

/// A* starts again with a larger perimeter each time that it outgrows the last.
fn fewest_moves(space: &mut PushSpace<Move>, budget: &Budget) -> Decided<Vec<Move>> {
    let mut stopped = Stop::States.at_least(1);
    for (perimeter, states) in ATTEMPTS {
        let perimeter = perimeter.min(budget.max_states() / 2);
        space.perimeter = None;
        if perimeter > 0 {
            space.perimeter = match Perimeter::new(space.problem, perimeter as usize, budget) {
                Err(Stop::Memory) => None,
                made => Some(made.map_err(|stop| stop.at_least(stopped.at_least))?),
            };
        }
        let room = budget.max_states() - perimeter;
        match shortest(space, &budget.within_states(states.min(room))) {
            Err(Stopped { by, at_least }) => stopped = by.at_least(at_least.max(stopped.at_least)),
            decided => return decided,
        }
        if stopped.by != Stop::States || room <= states {
            break;
        }
    }
    Err(stopped)
}

/// The moves of a solution, and a lower bound on pushes unless it is known to have the fewest.
fn fewest_pushes(
    space: &PushSpace<Push>,
    effort: Option<u64>,
    budget: &Budget,
) -> Decided<(Vec<Move>, Option<u64>)> {
    let exact = |budget: &Budget| {
        let with_length = |pushes: Vec<Push>| {
            let length = pushes.len() as u64;
            (pushes, length)
        };
        Ok(shortest(space, budget)?.map(with_length))
    };
    let search = |anytime: &mut Anytime<Push>| search_anytime(space, anytime, budget);
    let explain = |end| Why::after(end, budget, explain::exhausted);
    let decided = match effort {
        None => exact(budget),
        Some(effort) => in_turns((exact, QUOTA), (search, effort), &|_| Ok(()), explain, budget),
    };
    match decided? {
        Ok((pushes, at_least)) => {
            // A limit is the usual end of a search for the best, and must not lose its answer.
            let moves = space.problem.moves(&pushes, &budget.uninterruptible());
            Ok(Ok((moves.map_err(|stop| stop.at_least(at_least))?, Some(at_least))))
        }
        Err(why) => Ok(Err(why)),
    }
}

/// Feature space search doesn't count moves, and a huge level has too many macro moves for it. In
/// those cases the novelty search goes in its place.
fn search_anytime<U: Unit>(
    space: &PushSpace<U>,
    anytime: &mut Anytime<U>,
    budget: &Budget,
) -> Result<(), Stop> {
    let Problem { floor, boxes, .. } = space.problem;
    match budget.max_moves() {
        u64::MAX if floor.len() * boxes.len() <= MAX_MACRO_MOVES => {
            anytime.search_with(space, || Ok(Portfolio::new(space, budget)))
        }
        _ => anytime.search(space),
    }
}
