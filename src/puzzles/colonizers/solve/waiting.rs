//! The border cells that are still too strong, cheapest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::Cell;
use crate::search::{Budget, Reservation, Stop};

pub struct Waiting {
    heap: BinaryHeap<Reverse<(u64, Cell)>>,
    reservation: Reservation,
}

impl Waiting {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { heap: BinaryHeap::new(), reservation: budget.reserve(0)? })
    }

    pub fn clear(&mut self) {
        self.heap.clear();
    }

    #[inline]
    pub fn push(&mut self, cell: Cell, needs: u64, budget: &Budget) -> Result<(), Stop> {
        budget.poll_periodically(self.heap.len() + 1)?;
        if self.heap.len() == self.heap.capacity() {
            let more = self.heap.len().max(16);
            self.reservation =
                budget.reserve((self.heap.len() + more) * size_of::<(u64, Cell)>())?;
            self.heap.reserve_exact(more);
        }
        self.heap.push(Reverse((needs, cell)));
        Ok(())
    }

    /// Takes out a cell that falls to `strength`.
    #[inline]
    pub fn pop(&mut self, strength: u64) -> Option<Cell> {
        self.cheapest().filter(|&(_, needs)| strength >= needs)?;
        self.heap.pop().map(|Reverse((_, cell))| cell)
    }

    /// The cell that needs least, and what it needs.
    pub fn cheapest(&self) -> Option<(Cell, u64)> {
        self.heap.peek().map(|&Reverse((needs, cell))| (cell, needs))
    }
}
