//! A priority queue of the frontier cells that the player can't clear yet, cheapest first.
//!
//! It is a binary heap whose memory counts against the budget.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::Cell;
use crate::search::{Budget, Reservation, Stop};

pub struct BlockedQueue {
    /// Each cell with the strength that it requires.
    heap: BinaryHeap<Reverse<(u64, Cell)>>,
    reservation: Reservation,
}

impl BlockedQueue {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { heap: BinaryHeap::new(), reservation: budget.reserve(0)? })
    }

    pub fn clear(&mut self) {
        self.heap.clear();
    }

    #[inline]
    pub fn push(&mut self, cell: Cell, required: u64, budget: &Budget) -> Result<(), Stop> {
        budget.poll_periodically(self.heap.len() + 1)?;
        if self.heap.len() == self.heap.capacity() {
            let more = self.heap.len().max(16);
            self.reservation =
                budget.reserve((self.heap.len() + more) * size_of::<(u64, Cell)>())?;
            self.heap.reserve_exact(more);
        }
        self.heap.push(Reverse((required, cell)));
        Ok(())
    }

    /// Removes the cheapest cell, if `strength` is enough to clear it.
    #[inline]
    pub fn pop(&mut self, strength: u64) -> Option<Cell> {
        self.cheapest().filter(|&(_, required)| strength >= required)?;
        self.heap.pop().map(|Reverse((_, cell))| cell)
    }

    /// The cell that requires the least strength, and that strength.
    pub fn cheapest(&self) -> Option<(Cell, u64)> {
        self.heap.peek().map(|&Reverse((required, cell))| (cell, required))
    }
}
