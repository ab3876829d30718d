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
    while read_some(&mut source, &mut bytes, READ_SIZE, budget)? {}
    Ok(bytes)
}

/// Adds at most `most` bytes of `source` to `bytes`. Returns false at the end of the source.
pub(super) fn read_some(
    source: &mut impl Read,
    bytes: &mut BudgetVec<u8>,
    most: usize,
    budget: &Budget,
) -> Result<bool, LoadError> {
    budget.poll()?;
    let spare = bytes.spare(1)?;
    let room = spare.len().min(most);
    match source.read(&mut spare[..room]) {
        Ok(0) => return Ok(false),
        Ok(count) => bytes.keep(count),
        Err(error) if error.kind() == ErrorKind::Interrupted => {}
        Err(error) => return Err(error.into()),
    }
    Ok(true)
}
