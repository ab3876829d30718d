//! A* for the fewest moves. It starts again with a larger perimeter each time that it outgrows the
//! last.

use std::sync::Arc;

use super::perimeter::Perimeter;
use super::space::PushSpace;
use crate::model::Move;
use crate::search::{AStar, Best, Budget, Search, Status, Stop};

/// The states of the perimeter and of A*, in each attempt.
const ATTEMPTS: [(u64, u64); 4] =
    [(1 << 10, 1 << 15), (1 << 15, 1 << 17), (1 << 19, 1 << 22), (1 << 23, u64::MAX)];
/// What a state of the perimeter costs, in pushes tried by A*.
const PERIMETER_WORK: u64 = 2;

pub struct FewestMoves<'a> {
    space: &'a PushSpace<'a>,
    budget: &'a Budget,
    attempt: usize,
    astar: Option<AStar<PushSpace<'a>>>,
    /// The work of the earlier attempts, and of this one's perimeter.
    spent: u64,
    at_least: u64,
}

impl<'a> FewestMoves<'a> {
    pub fn new(space: &'a PushSpace<'a>, budget: &'a Budget) -> Self {
        Self { space, budget, attempt: 0, astar: None, spent: 0, at_least: 0 }
    }

    fn begin(&self, perimeter: u64, states: u64) -> Result<AStar<PushSpace<'a>>, Stop> {
        let new = || Perimeter::new(self.space.problem, perimeter as usize, self.budget);
        let perimeter = match (perimeter > 0).then(new) {
            Some(Err(Stop::Memory)) => None,
            made => made.transpose()?,
        };
        let space = Arc::new(self.space.with_perimeter(perimeter));
        AStar::new(space, &self.budget.within_states(states))
    }
}

impl Search for FewestMoves<'_> {
    type Move = Move;

    fn step(&mut self, effort: u64, best: Option<&Best>) -> Result<Status<Move>, Stop> {
        loop {
            let (perimeter, states) = ATTEMPTS[self.attempt];
            let perimeter = perimeter.min(self.budget.max_states() / 2);
            let room = self.budget.max_states() - perimeter;
            let astar = match &mut self.astar {
                Some(astar) => astar,
                // A perimeter is built in one go, so it waits until that work is due.
                None if self.spent + PERIMETER_WORK * perimeter > effort => {
                    return Ok(Status::Paused);
                }
                None => {
                    self.spent += PERIMETER_WORK * perimeter;
                    self.astar.insert(self.begin(perimeter, states.min(room))?)
                }
            };
            let status = astar.step(effort.saturating_sub(self.spent), best);
            self.at_least = self.at_least.max(astar.at_least());
            if !matches!(status, Err(Stop::States)) || room <= states {
                return status;
            }
            self.spent += astar.work();
            self.astar = None;
            self.attempt += 1;
        }
    }

    fn state_count(&self) -> usize {
        self.astar.as_ref().map_or(0, AStar::state_count)
    }

    fn at_least(&self) -> u64 {
        self.at_least
    }
}
