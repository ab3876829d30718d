//! Every walk of the urchin from one start, which tells what each target would make of it.

use super::mutant::{Mutant, State};
use crate::generate::{Arrival, VisitedStates};
use crate::puzzles::fishy::rules::Fishy;
use crate::search::{Budget, BudgetVec, Stop};

pub struct Survey {
    /// Each board that comes up, with its first day and the number of walks that lead to it then.
    boards: VisitedStates,
    /// For each day, how many states can be reached by then.
    states_by: Vec<u64>,
}

impl Survey {
    pub fn of(level: &Fishy, days: u64, budget: &Budget) -> Result<Self, Stop> {
        let program = Mutant::right(level);
        let start = program.start().expect("a right program starts on the board");
        let key = |state: State| [state.fish, state.urchin as u64];
        let mut boards = VisitedStates::new(budget)?;
        let mut seen = VisitedStates::new(budget)?;
        let mut states = BudgetVec::new(budget)?;
        seen.clear(2)?;
        seen.add(&key(start), Arrival { length: 0, ways: 1 })?;
        boards.add(&[start.fish], Arrival { length: 0, ways: 1 })?;
        states.push(start)?;
        let mut states_by = vec![1];
        let mut first = 0;
        for length in 1..=days as u32 {
            budget.poll()?;
            for parent in std::mem::replace(&mut first, states.len())..first {
                let arrival = Arrival { length, ways: seen.read(parent, &mut [0; 2]).ways };
                for next in program.successors(states[parent]) {
                    boards.add(&[next.fish], arrival)?;
                    seen.add(&key(next), arrival)?;
                    states.push_if(seen.len() > states.len(), next)?;
                }
            }
            states_by.push(states.len() as u64);
        }
        Ok(Self { boards, states_by })
    }

    pub fn states(&self) -> u64 {
        self.states_by(self.states_by.len() as u32 - 1)
    }

    pub fn states_by(&self, day: u32) -> u64 {
        self.states_by[day as usize]
    }

    pub fn boards(&self) -> impl Iterator<Item = (u64, Arrival)> {
        (0..self.boards.len()).map(|nth| {
            let mut fish = [0];
            let arrival = self.boards.read(nth, &mut fish);
            (fish[0], arrival)
        })
    }

    pub fn arrival(&self, target: u64) -> Option<Arrival> {
        self.boards().find(|&(fish, _)| fish == target).map(|(_, arrival)| arrival)
    }
}
