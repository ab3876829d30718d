//! Maps the cells of a board to the pixels of a picture.
//!
//! The board is drawn as a grid of blocks, and normally a block is one cell. If cells would be too
//! small for their art, the board is drawn as a minimap, in which each block is one flat colour and
//! may cover many cells.

use super::geometry::Point;
use crate::model::scene::PIXELS;
use crate::model::{Cell, Move, Size};

/// In pixels. With smaller cells, the board becomes a minimap.
const MIN_TILE: u32 = 10;
const MIN_BLOCK: u32 = 2;
/// However long and thin a board is, its minimap is at least this many pixels thick.
const MIN_THICKNESS: u32 = 32;

#[derive(Clone, Copy)]
pub struct PixelGrid {
    pub blocks: Size,
    pub cells_per_block: Size,
    /// In pixels.
    pub block_size: Point,
    pub origin: Point,
    pub is_minimap: bool,
}

impl PixelGrid {
    /// No side of the board is longer than `max_side` pixels.
    pub fn new(board: Size, max_side: u32) -> Self {
        let cell = max_side / board.rows.max(board.cols);
        let is_minimap = cell < MIN_TILE;
        // Pixel art stays sharp only at whole multiples of its size.
        let block_size = if is_minimap { cell.max(MIN_BLOCK) } else { cell - cell % PIXELS as u32 };
        let coarsest = board.rows.max(board.cols).div_ceil(max_side / block_size);
        let side = |cells: u32| {
            let cells_per_block = coarsest.min(cells.div_ceil(MIN_THICKNESS / MIN_BLOCK));
            let blocks = cells.div_ceil(cells_per_block);
            (
                cells_per_block,
                blocks,
                if is_minimap { block_size.max(MIN_THICKNESS / blocks) } else { block_size } as f32,
            )
        };
        let (down, across) = (side(board.rows), side(board.cols));
        Self {
            cells_per_block: Size::new(down.0, across.0),
            blocks: Size::new(down.1, across.1),
            block_size: Point::new(across.2, down.2),
            origin: Point::default(),
            is_minimap,
        }
    }

    /// With cells of `cell` pixels and no side over `max_side`, unless a size is `requested`.
    pub fn fit(board: Size, requested: Option<u32>, cell: u32, max_side: u32) -> Self {
        Self::new(
            board,
            requested.unwrap_or(board.rows.max(board.cols).saturating_mul(cell).min(max_side)),
        )
    }

    pub fn at(self, origin: Point) -> Self {
        Self { origin: origin.round(), ..self }
    }

    /// The shorter side of a block.
    pub fn side(self) -> f32 {
        self.block_size.x.min(self.block_size.y)
    }

    pub fn extent(self) -> Point {
        self.corner(Cell::new(self.blocks.rows, self.blocks.cols)) - self.origin
    }

    pub fn block(self, cell: Cell) -> Cell {
        Cell::new(cell.row / self.cells_per_block.rows, cell.col / self.cells_per_block.cols)
    }

    /// The first cell that a block covers.
    pub fn cell(self, block: Cell) -> Cell {
        Cell::new(block.row * self.cells_per_block.rows, block.col * self.cells_per_block.cols)
    }

    /// The top left corner of a block.
    pub fn corner(self, block: Cell) -> Point {
        self.origin
            + Point::new(block.col as f32 * self.block_size.x, block.row as f32 * self.block_size.y)
    }

    pub fn centre(self, block: Cell) -> Point {
        self.corner(block) + self.block_size * 0.5
    }

    /// Path data with a line one block long, in direction `step`, from the corner of each block
    /// that passes `include`. Lines that meet are merged, and all are moved by `shift`.
    pub fn lines(
        self,
        step: Move,
        shift: Point,
        include: impl Fn(Cell) -> bool + Copy,
    ) -> impl Iterator<Item = String> {
        let is_included = move |block: &Cell| self.blocks.contains(*block) && include(*block);
        let starts = self
            .blocks
            .cells()
            .filter(move |at| is_included(at) && !is_included(&at.moved(step.opposite())));
        let line = move |start: Cell| {
            let run = std::iter::successors(Some(start), |at| Some(at.moved(step)));
            let length = run.take_while(is_included).count() as f32;
            match step {
                Move::Right => {
                    format!("M{}h{}", self.corner(start) + shift, length * self.block_size.x)
                }
                _ => format!("M{}v{}", self.corner(start) + shift, length * self.block_size.y),
            }
        };
        starts.map(line)
    }

    /// Path data along every side of a block that passes `include`. A side between two blocks is
    /// drawn if it passes for either.
    pub fn sides(self, include: impl Fn(Cell, Move) -> bool) -> String {
        let corners =
            Self { blocks: Size::new(self.blocks.rows + 1, self.blocks.cols + 1), ..self };
        let is_included = |block, side| self.blocks.contains(block) && include(block, side);
        let along = |step, side: Move| {
            let either =
                |at: Cell| is_included(at, side) || is_included(at.moved(side), side.opposite());
            corners.lines(step, Point::default(), either).collect::<String>()
        };
        along(Move::Right, Move::Up) + &along(Move::Down, Move::Left)
    }
}
