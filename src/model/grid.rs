//! Cells, board sizes and sets of cells.

use std::cmp::Ordering;
use std::fmt;

use super::Move;

/// A cell, counted from 0. It is shown from 1, as `row,column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub col: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Horizontal,
    Vertical,
}

impl Cell {
    /// The cell in this row and column, both counted from 0.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// The cell that `mv` leads to. It may be off the board.
    #[inline(always)]
    pub(crate) fn moved(self, mv: Move) -> Cell {
        let (down, right) = mv.offset();
        Cell::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
    }

    /// The step along `axis` that leads closer to `target`, if one does.
    #[inline(always)]
    pub(crate) fn toward(self, target: Cell, axis: Axis) -> Option<Move> {
        let (order, back, forth) = match axis {
            Axis::Horizontal => (target.col.cmp(&self.col), Move::Left, Move::Right),
            Axis::Vertical => (target.row.cmp(&self.row), Move::Up, Move::Down),
        };
        match order {
            Ordering::Less => Some(back),
            Ordering::Equal => None,
            Ordering::Greater => Some(forth),
        }
    }

    /// The number of steps to `other` on an empty board.
    pub(crate) fn distance(self, other: Cell) -> u32 {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row + 1, self.col + 1)
    }
}

/// The size of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of rows.
    pub rows: u32,
    /// The number of columns.
    pub cols: u32,
}

impl Size {
    /// A board of `rows` by `cols` cells.
    pub const fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols }
    }

    #[inline(always)]
    pub(crate) fn area(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    #[inline(always)]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// The cell's number in reading order.
    #[inline(always)]
    pub(crate) fn index(self, cell: Cell) -> usize {
        cell.row as usize * self.cols as usize + cell.col as usize
    }

    #[inline]
    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell::new(index as u32 / self.cols, index as u32 % self.cols)
    }

    /// The cell that `mv` leads to, unless it is off the board.
    #[inline(always)]
    pub(crate) fn step(self, from: Cell, mv: Move) -> Option<Cell> {
        Some(from.moved(mv)).filter(|&to| self.contains(to))
    }

    #[inline(always)]
    pub(crate) fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        Move::STEPS.into_iter().filter_map(move |mv| self.step(cell, mv))
    }

    pub(crate) fn is_on_edge(self, cell: Cell) -> bool {
        self.neighbours(cell).count() < Move::STEPS.len()
    }

    /// The cells that a walk over open ones reaches from one of `from` that is open.
    pub(crate) fn flood(
        self,
        from: impl Iterator<Item = Cell>,
        is_open: impl Fn(Cell) -> bool,
    ) -> CellSet {
        let (mut stack, mut reached) = (Vec::from_iter(from), CellSet::new(self));
        while let Some(cell) = stack.pop() {
            if is_open(cell) && reached.insert(cell) {
                stack.extend(self.neighbours(cell));
            }
        }
        reached
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell::new(row, col)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.rows, self.cols)
    }
}

/// Some cells of a board: a bit each, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellSet {
    size: Size,
    words: Vec<u64>,
}

impl CellSet {
    pub fn new(size: Size) -> Self {
        Self { size, words: vec![0; size.area().div_ceil(64)] }
    }

    pub fn of(size: Size, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::new(size);
        cells.into_iter().for_each(|cell| _ = set.insert(cell));
        set
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let index = self.size.index(cell);
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Tells whether the cell is new to the set.
    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let (index, new) = (self.size.index(cell), !self.contains(cell));
        self.words[index / 64] |= 1 << (index % 64);
        new
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, member: bool) {
        let index = self.size.index(cell);
        let word = &mut self.words[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(member) << (index % 64);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.words.iter().enumerate().flat_map(move |(nth, &word)| {
            ones(word).map(move |bit| self.size.cell(64 * nth + bit as usize))
        })
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Bits past the last cell must stay clear.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}

/// The positions of the set bits of `word`, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}
