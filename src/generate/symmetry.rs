//! Telling whether two levels are the same up to reflection and rotation.

use std::hash::{DefaultHasher, Hasher};

use crate::model::{Cell, Size};

/// A level as a grid of numbers, none of which changes when the grid is flipped.
pub struct Pattern {
    pub size: Size,
    /// In reading order.
    pub marks: Vec<u64>,
    /// What a mark becomes when rows are swapped for columns, if the rules respect that.
    pub transposed: Option<fn(u64) -> u64>,
}

impl Pattern {
    pub fn new(size: Size, mark: impl Fn(Cell) -> u64, transposed: Option<fn(u64) -> u64>) -> Self {
        Self { size, marks: size.cells().map(mark).collect(), transposed }
    }

    /// A hash that is the same for all reflections and rotations of a level. A collision only makes
    /// the generator skip a level.
    pub fn fingerprint(&self) -> u64 {
        let Size { rows, cols } = self.size;
        let transposed = self.transposed.filter(|_| rows == cols).map(|swap| {
            Self::new(self.size, |cell| swap(self.mark(cell.col, cell.row)), Some(swap))
        });
        transposed.iter().fold(self.least_flip(), |least, other| least.min(other.least_flip()))
    }

    fn least_flip(&self) -> u64 {
        let flip = |flipped: bool, at: u32, side: u32| if flipped { side - 1 - at } else { at };
        let hash = |upside_down, mirrored| {
            let mut hasher = DefaultHasher::new();
            for Cell { row, col } in self.size.cells() {
                let row = flip(upside_down, row, self.size.rows);
                hasher.write_u64(self.mark(row, flip(mirrored, col, self.size.cols)));
            }
            hasher.finish()
        };
        hash(false, false).min(hash(false, true)).min(hash(true, false)).min(hash(true, true))
    }

    fn mark(&self, row: u32, col: u32) -> u64 {
        self.marks[self.size.index(Cell::new(row, col))]
    }
}
