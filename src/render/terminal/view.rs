//! The space that a terminal offers, and the part of a board that fits in it.

use super::canvas::Colours;
use crate::model::{Cell, Size};

/// The space and the colours available to draw in.
#[derive(Clone, Copy)]
pub struct View {
    /// In lines and columns, for the board and its legend.
    pub room: Size,
    /// What the terminal can show.
    pub colours: Colours,
    /// Whether a small board is enlarged to fill it.
    pub may_zoom: bool,
}

impl View {
    /// For output that scrolls. It has room for a board of 64×64.
    pub const PAGE: Self =
        Self { room: Size::new(136, 132), colours: Colours::Indexed, may_zoom: false };
}

/// The part of a board that is shown.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub first: Cell,
    pub size: Size,
}

impl Viewport {
    /// As much of `board` as fits in `room` cells, round `centre`.
    pub fn new(board: Size, room: Size, centre: Cell) -> Self {
        let size = Size::new(room.rows.clamp(1, board.rows), room.cols.clamp(1, board.cols));
        let first =
            |centre: u32, shown: u32, all: u32| centre.saturating_sub(shown / 2).min(all - shown);
        let first = Cell::new(
            first(centre.row, size.rows, board.rows),
            first(centre.col, size.cols, board.cols),
        );
        Self { first, size }
    }

    /// Converts a cell of the viewport to a cell of the board.
    pub fn cell(self, shown: Cell) -> Cell {
        Cell::new(self.first.row + shown.row, self.first.col + shown.col)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.size.cells().map(move |shown| self.cell(shown))
    }

    pub fn contains(self, cell: Cell) -> bool {
        let (row, col) =
            (cell.row.wrapping_sub(self.first.row), cell.col.wrapping_sub(self.first.col));
        self.size.contains(Cell::new(row, col))
    }

    /// Says which cells are shown, unless all are.
    pub fn note(self, board: Size) -> Option<String> {
        let last = self.cell(Cell::new(self.size.rows - 1, self.size.cols - 1));
        (self.size != board).then(|| format!("(cells {} to {last} of {board})", self.first))
    }
}
