//! Counts ordinary strings and vectors against the budget as they grow.

use crate::search::{Budget, Reservation, Stop};

/// Memory is reserved at least this much at a time.
const STEP: usize = 16 << 10;

/// The memory that has been reserved for some buffers, until this is dropped.
pub struct Allowance {
    budget: Budget,
    reservations: Vec<Reservation>,
    unspent: usize,
}

impl Allowance {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), reservations: Vec::new(), unspent: 0 }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Makes room for `bytes` more. It polls whenever it reserves, so a loop that keeps spending
    /// needs no poll of its own.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.unspent {
            self.budget.poll()?;
            let step = bytes.max(STEP);
            self.reservations.push(self.budget.reserve(step)?);
            self.unspent += step;
        }
        self.unspent -= bytes;
        Ok(())
    }

    pub fn append(&mut self, text: &mut String, more: &str) -> Result<(), Stop> {
        self.spend(more.len())?;
        text.push_str(more);
        Ok(())
    }

    pub fn concat(&mut self, mut parts: impl Iterator<Item = String>) -> Result<String, Stop> {
        let mut text = String::new();
        parts.try_for_each(|part| self.append(&mut text, &part))?;
        Ok(text)
    }
}
