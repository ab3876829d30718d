//! A flood in rounds, which tells how much work a case is.
//!
//! A round takes every cell that it can as it meets it. One that is still too strong waits for the
//! next round, in which a simple program would go over the whole board again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{Cell, CellSet, Size};
use crate::search::{Budget, Stop};

pub struct Survey {
    pub is_won: bool,
    pub fights: u64,
    pub rounds: u64,
    /// The player's, at the end.
    pub strength: u128,
}

impl Survey {
    pub fn of(
        size: Size,
        strengths: &[u64],
        [start, mine]: [Cell; 2],
        mine_is_free: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let enemy = |cell| match mine_is_free && cell == mine {
            true => None,
            false => Some(strengths[size.index(cell)]),
        };
        let need = |cell| {
            let Some(own) = enemy(cell) else { return 0 };
            let avenger = size.neighbours(cell).filter_map(enemy).max().unwrap_or(0);
            avenger.saturating_sub(own).max(own + 1)
        };
        let strength = strengths[size.index(start)].into();
        let mut survey = Self { is_won: start == mine, fights: 0, rounds: 1, strength };
        let mut met = CellSet::of(size, [start]);
        let mut open = Vec::from_iter(size.neighbours(start).filter(|&cell| met.insert(cell)));
        let mut waiting = BinaryHeap::new();
        while !survey.is_won {
            let Some(cell) = open.pop() else {
                while let Some(&Reverse((need, cell))) = waiting.peek()
                    && survey.strength >= u128::from(need)
                {
                    waiting.pop();
                    open.push(cell);
                }
                if open.is_empty() {
                    break;
                }
                survey.rounds += 1;
                continue;
            };
            if survey.strength < need(cell).into() {
                waiting.push(Reverse((need(cell), cell)));
                continue;
            }
            survey.fights += 1;
            budget.poll_periodically(survey.fights as usize)?;
            survey.strength += u128::from(enemy(cell).unwrap_or(0));
            survey.is_won = cell == mine;
            open.extend(size.neighbours(cell).filter(|&cell| met.insert(cell)));
        }
        Ok(survey)
    }
}
