//! Sokoban's fast engine, which searches over pushes.
//!
//! A* over a [`PushSpace`] finds the fewest moves or pushes, guided by a `bound` from `matching`
//! boxes to goals and by a `perimeter` round the win, and without the positions that `deadlock`
//! rules out. For a first solution, `fess` takes turns with it. All work on a `problem`, whose `floor`
//! is a graph on which `sides` and `routes` tell where one box can go.

mod board;
mod bound;
mod deadlock;
mod explain;
mod fess;
mod fewest_moves;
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

use std::sync::Arc;

use self::fess::Portfolio;
use self::fewest_moves::FewestMoves;
use self::plain::FreeWalks;
use self::problem::Problem;
use self::space::PushSpace;
use super::parse;
use super::rules::{Sokoban, State};
use crate::model::{Engine, Entrant, Move, Pushes, Puzzle, Solver, Why};
use crate::search::{AStar, BreadthFirst, Role, Search, Stop, best_first, improvers};

/// The most squares times boxes for feature space search.
const MAX_MACRO_MOVES: usize = 1 << 17;

/// Feature space search is slow to set up, so A* first gets this much work.
const HEAD_START: u64 = 1 << 16;
/// What a state of feature space search costs, in pushes tried by A*.
const FESS_COST: f64 = 14.0;
const NOVELTY_COST: f64 = 2.0;

impl Puzzle for Sokoban {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        let why = simple_reason(self, search.budget)?;
        Ok(why.unwrap_or_else(|| Why::exhausted(search.state_count())))
    }

    fn solve(&self, solver: &mut Solver<State>) -> Result<(), Stop> {
        let Solver { from, request, budget, .. } = *solver;
        let problem = Problem::new(self, from);
        if let Some(why) = explain::walled_off(self, from, &problem) {
            return solver.refute(why);
        }
        let space = Arc::new(PushSpace::new(&problem, request.fewest, budget)?);
        if let Some(why) = explain::deadlock(&problem, &space.bound.distances, budget) {
            return solver.refute(why);
        }
        let exact = match space.counts_walks {
            true => Entrant::new(Role::Exact, || Ok(FewestMoves::new(&space, budget)), exhausted),
            false => Entrant::new(Role::Exact, || AStar::new(space.clone(), budget), exhausted),
        };
        let mut entrants = vec![exact.head_start(HEAD_START)];
        // Feature space search doesn't count moves, and a huge level has too many macro moves for
        // it. In those cases the novelty search goes in its place.
        let macro_moves = problem.floor.len() * problem.boxes.len();
        if budget.max_moves() == u64::MAX && macro_moves <= MAX_MACRO_MOVES {
            let fess = Entrant::new(Role::Finder, || Ok(Portfolio::new(&space, budget)), exhausted);
            entrants.push(fess.cost(FESS_COST));
            entrants.extend(improvers(&space, NOVELTY_COST, &explain::exhausted, budget));
        } else {
            entrants.extend(best_first(&space, NOVELTY_COST, &explain::exhausted, budget));
        }
        solver.scheduler.run(entrants)
    }

    fn heap_bytes(&self, state: &Self::State) -> usize {
        state.boxes.size().area().div_ceil(8)
    }

    fn pushes(&self) -> Option<&dyn Pushes<State>> {
        Some(self)
    }
}

impl Pushes<State> for Sokoban {
    fn lurd(&self, from: &State, moves: &[Move]) -> String {
        self.spell_lurd(from, moves)
    }

    fn solve_for_pushes(&self, solver: &mut Solver<State>) -> Result<(), Stop> {
        let Solver { from, request, budget, .. } = *solver;
        if request.engine == Engine::Fast {
            return self.solve(solver);
        }
        let astar = || AStar::new(Arc::new(FreeWalks::new(self, from)), budget);
        solver.scheduler.run([Entrant::new(Role::Exact, astar, exhausted)])
    }
}

fn exhausted(search: &impl Search) -> Why {
    explain::exhausted(search.state_count())
}
