//! Telling whether two levels are the same up to reflection and rotation.

use crate::model::{Cell, Size};
use crate::search::{Budget, Stop};

/// A hash that is the same for all reflections and rotations of a level. A collision only makes the
/// generator skip a level.
///
/// `mark` gives each cell a number that doesn't change when the board is flipped. `transposed` is
/// what a mark becomes when rows are swapped for columns, if the rules respect that.
///
/// Each image of the board hashes to a sum over its cells, so one pass serves them all, with no
/// copy.
pub fn fingerprint(
    size: Size,
    mark: impl Fn(Cell) -> u64,
    transposed: Option<fn(u64) -> u64>,
    budget: &Budget,
) -> Result<u64, Stop> {
    let (mut upright, mut turned) = ([0u64; 4], [0u64; 4]);
    let add = |sum: &mut u64, mark: u64, row: u32, col: u32| {
        *sum = sum.wrapping_add(mix(mark ^ (u64::from(row) << 32 | u64::from(col))));
    };
    for (nth, cell) in size.cells().enumerate() {
        budget.poll_periodically(nth + 1)?;
        let (Cell { row, col }, mark) = (cell, mark(cell));
        let (last_row, last_col) = (size.rows - 1 - row, size.cols - 1 - col);
        let (mark, swapped) = (mix(mark), transposed.map(|swap| mix(swap(mark))));
        let images = [(row, col), (row, last_col), (last_row, col), (last_row, last_col)];
        for (image, (row, col)) in images.into_iter().enumerate() {
            add(&mut upright[image], mark, row, col);
            if let Some(swapped) = swapped {
                add(&mut turned[image], swapped, col, row);
            }
        }
    }
    let turned = turned.into_iter().filter(|_| transposed.is_some());
    Ok(upright.into_iter().chain(turned).fold(u64::MAX, u64::min))
}

/// SplitMix64's step, which spreads each bit over the whole word.
#[inline(always)]
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}
