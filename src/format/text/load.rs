//! Reading a stream into a budget's memory.

use std::io::{self, ErrorKind, Read};

use crate::search::{Budget, BudgetVec, Stop};

/// The most that is read between two checks of the limits.
const READ_SIZE: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum LoadError {
    Io(#[from] io::Error),
    Stopped(#[from] Stop),
}

/// Reads all of `source`, which is likely to hold `expected` bytes.
pub fn load(
    mut source: impl Read,
    expected: usize,
    budget: &Budget,
) -> Result<BudgetVec<u8>, LoadError> {
    let mut bytes = BudgetVec::with_capacity(expected.max(1 << 12) + 1, budget)?;
    loop {
        budget.poll()?;
        let spare = bytes.spare(1)?;
        let room = spare.len().min(READ_SIZE);
        match source.read(&mut spare[..room]) {
            Ok(0) => return Ok(bytes),
            Ok(count) => bytes.keep(count),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}
