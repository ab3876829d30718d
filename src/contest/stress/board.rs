//! A grid of numbers with marked cells, and the ways to shrink it. Every contest's input is built
//! on one, so they all share these steps.

use std::iter::successors;
use std::ops::{Index, IndexMut, Range};

use crate::model::{Axis, Cell, Size};

const AXES: [Axis; 2] = [Axis::Vertical, Axis::Horizontal];

/// A number in every cell, where 0 is the simplest, and some marked cells.
#[derive(Clone)]
pub struct Board {
    pub size: Size,
    /// In reading order.
    pub values: Vec<u64>,
    /// Cells with a role of their own, such as the start or the goal.
    pub marks: Vec<Cell>,
}

/// Ranges of `0..length`, as in delta debugging: all of it, then its halves, its quarters and so on
/// down to single items.
pub fn bands(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = successors(Some(length.max(1)), |&width| (width > 1).then(|| width.div_ceil(2)));
    widths.flat_map(move |width| {
        (0..length).step_by(width).map(move |start| start..length.min(start + width))
    })
}

impl Board {
    pub fn new(size: Size, marks: Vec<Cell>, value: impl FnMut(Cell) -> u64) -> Self {
        Self { size, values: size.cells().map(value).collect(), marks }
    }

    /// The board with rows or columns cut out, then with lower values, then with its marks moved.
    pub fn simpler(&self) -> impl Iterator<Item = Self> {
        let cuts = AXES.into_iter().flat_map(|axis| self.cuts(axis));
        cuts.chain(self.with_lower_values()).chain(self.with_mark_moved())
    }

    /// The board made shorter along `axis`.
    fn cuts(&self, axis: Axis) -> impl Iterator<Item = Self> {
        // The first band is the whole board.
        bands(self.length(axis) as usize).skip(1).map(move |band| self.without(axis, band))
    }

    /// The board without the rows or columns in `band`. A mark inside the band moves to the first
    /// line after it, or to the last one before it if none follows.
    pub fn without(&self, axis: Axis, band: Range<usize>) -> Self {
        let (start, width) = (band.start as u32, band.len() as u32);
        let length = self.length(axis) - width;
        let size = match axis {
            Axis::Vertical => Size::new(length, self.size.cols),
            Axis::Horizontal => Size::new(self.size.rows, length),
        };
        let shifted = |at: u32| at.min(at.saturating_sub(width).max(start)).min(length - 1);
        let marks = self.marks.iter().map(|&mark| map_coordinate(axis, mark, shifted)).collect();
        let source = |at: u32| if at < start { at } else { at + width };
        Self::new(size, marks, |cell| self[map_coordinate(axis, cell, source)])
    }

    /// The board with the values in one band of cells reduced.
    pub fn with_lower_values(&self) -> impl Iterator<Item = Self> {
        let changes: [fn(u64) -> u64; 5] = [
            |_| 0,
            |value| value.min(1),
            |value| value / 1000,
            |value| value / 2,
            previous_round_number,
        ];
        let with_each_change =
            move |band: Range<usize>| changes.map(|change| (band.clone(), change));
        bands(self.values.len()).flat_map(with_each_change).filter_map(|(band, change)| {
            self.values[band.clone()].iter().any(|&value| change(value) != value).then(|| {
                let mut board = self.clone();
                board.values[band].iter_mut().for_each(|value| *value = change(*value));
                board
            })
        })
    }

    /// The board with one mark nearer to the first cell.
    pub fn with_mark_moved(&self) -> impl Iterator<Item = Self> {
        let changes: [fn(u32) -> u32; 3] = [|_| 0, |at| at / 2, |at| at.saturating_sub(1)];
        let axes = (0..self.marks.len()).flat_map(|index| AXES.map(|axis| (index, axis)));
        let moves = axes.flat_map(move |(index, axis)| {
            changes.map(|change| (index, map_coordinate(axis, self.marks[index], change)))
        });
        moves.filter(|&(index, to)| to != self.marks[index]).map(|(index, to)| {
            let mut board = self.clone();
            board.marks[index] = to;
            board
        })
    }

    pub fn mirrored(&self, axis: Axis) -> Self {
        let reflect = |cell| map_coordinate(axis, cell, |at| self.length(axis) - 1 - at);
        let marks = self.marks.iter().copied().map(reflect).collect();
        Self::new(self.size, marks, |cell| self[reflect(cell)])
    }

    fn length(&self, axis: Axis) -> u32 {
        match axis {
            Axis::Vertical => self.size.rows,
            Axis::Horizontal => self.size.cols,
        }
    }
}

impl Index<Cell> for Board {
    type Output = u64;

    fn index(&self, cell: Cell) -> &u64 {
        &self.values[self.size.index(cell)]
    }
}

impl IndexMut<Cell> for Board {
    fn index_mut(&mut self, cell: Cell) -> &mut u64 {
        &mut self.values[self.size.index(cell)]
    }
}

/// Applies `change` to the coordinate of `cell` along `axis`.
fn map_coordinate(axis: Axis, cell: Cell, change: impl Fn(u32) -> u32) -> Cell {
    match axis {
        Axis::Vertical => Cell::new(change(cell.row), cell.col),
        Axis::Horizontal => Cell::new(cell.row, change(cell.col)),
    }
}

/// The next lower number with at most one non-zero digit: 345 gives 300, and 300 gives 200.
fn previous_round_number(value: u64) -> u64 {
    let below = value.saturating_sub(1);
    below - below % 10u64.pow(below.checked_ilog10().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_halve_down_to_single_items() {
        assert_eq!(bands(3).collect::<Vec<_>>(), [0..3, 0..2, 2..3, 0..1, 1..2, 2..3]);
        assert_eq!(bands(0).count(), 0);
    }

    #[test]
    fn a_cut_keeps_each_mark_on_its_value_or_beside_the_gap() {
        let size = Size::new(1, 5);
        let board = Board::new(size, size.cells().collect(), |cell| cell.col.into());
        let marked = |board: Board| board.marks.iter().map(|&it| board[it]).collect::<Vec<_>>();
        assert_eq!(marked(board.without(Axis::Horizontal, 1..3)), [0, 3, 3, 3, 4]);
        assert_eq!(marked(board.without(Axis::Horizontal, 3..5)), [0, 1, 2, 2, 2]);
    }
}
