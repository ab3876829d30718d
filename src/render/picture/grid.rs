//! Where the cells of a board fall in a picture.

use super::marks::Point;
use crate::model::scene::PIXELS;
use crate::model::{Cell, Move, Size};

/// Art can't be made out in a smaller cell, so the board becomes a map of plain colours.
const MIN_TILE: u32 = 10;
const MIN_BLOCK: u32 = 2;
/// However long and thin a board is, its map is this thick.
const MIN_THICKNESS: u32 = 32;

/// A board as blocks of pixels. A block is one cell, but on a map it may stand for many.
#[derive(Clone, Copy)]
pub struct Grid {
    pub blocks: Size,
    /// The cells in a block.
    pub grain: Size,
    /// The pixels in a block.
    pub unit: Point,
    pub origin: Point,
    pub is_map: bool,
}

impl Grid {
    /// No side of the board is longer than `room`.
    pub fn new(board: Size, room: u32) -> Self {
        let cell = room / board.rows.max(board.cols);
        let is_map = cell < MIN_TILE;
        // Pixel art stays sharp only at whole multiples of its size.
        let unit = if is_map { cell.max(MIN_BLOCK) } else { cell - cell % PIXELS as u32 };
        let coarsest = board.rows.max(board.cols).div_ceil(room / unit);
        let side = |cells: u32| {
            let grain = coarsest.min(cells.div_ceil(MIN_THICKNESS / MIN_BLOCK));
            let blocks = cells.div_ceil(grain);
            (grain, blocks, if is_map { unit.max(MIN_THICKNESS / blocks) } else { unit } as f32)
        };
        let (down, across) = (side(board.rows), side(board.cols));
        Self {
            grain: Size::new(down.0, across.0),
            blocks: Size::new(down.1, across.1),
            unit: Point::new(across.2, down.2),
            origin: Point::default(),
            is_map,
        }
    }

    /// With cells of `cell` pixels and no side over `most`, unless a size is `asked` for.
    pub fn fit(board: Size, asked: Option<u32>, cell: u32, most: u32) -> Self {
        Self::new(board, asked.unwrap_or(board.rows.max(board.cols).saturating_mul(cell).min(most)))
    }

    pub fn at(self, origin: Point) -> Self {
        Self { origin: origin.round(), ..self }
    }

    /// The shorter side of a block.
    pub fn side(self) -> f32 {
        self.unit.x.min(self.unit.y)
    }

    pub fn extent(self) -> Point {
        self.corner(Cell::new(self.blocks.rows, self.blocks.cols)) - self.origin
    }

    pub fn block(self, cell: Cell) -> Cell {
        Cell::new(cell.row / self.grain.rows, cell.col / self.grain.cols)
    }

    /// The first cell that a block stands for.
    pub fn cell(self, block: Cell) -> Cell {
        Cell::new(block.row * self.grain.rows, block.col * self.grain.cols)
    }

    /// The top left corner of a block.
    pub fn corner(self, block: Cell) -> Point {
        self.origin + Point::new(block.col as f32 * self.unit.x, block.row as f32 * self.unit.y)
    }

    pub fn centre(self, block: Cell) -> Point {
        self.corner(block) + self.unit * 0.5
    }

    /// A path along `step` from the corner of every block for which `has` holds, moved by `shift`.
    /// Stretches that meet are joined.
    pub fn lines(self, step: Move, shift: Point, has: impl Fn(Cell) -> bool) -> String {
        let holds = |block: &Cell| self.blocks.contains(*block) && has(*block);
        let starts =
            self.blocks.cells().filter(|at| holds(at) && !holds(&at.moved(step.opposite())));
        let line = |start: Cell| {
            let stretch = std::iter::successors(Some(start), |at| Some(at.moved(step)));
            let length = stretch.take_while(holds).count() as f32;
            match step {
                Move::Right => format!("M{}h{}", self.corner(start) + shift, length * self.unit.x),
                _ => format!("M{}v{}", self.corner(start) + shift, length * self.unit.y),
            }
        };
        starts.map(line).collect()
    }

    /// A path along every side of a block for which `has` holds. A side between two blocks is asked
    /// about from both.
    pub fn sides(self, has: impl Fn(Cell, Move) -> bool) -> String {
        let corners =
            Self { blocks: Size::new(self.blocks.rows + 1, self.blocks.cols + 1), ..self };
        let ask = |block, side| self.blocks.contains(block) && has(block, side);
        let along = |step, side: Move| {
            let either = |at: Cell| ask(at, side) || ask(at.moved(side), side.opposite());
            corners.lines(step, Point::default(), either)
        };
        along(Move::Right, Move::Up) + &along(Move::Down, Move::Left)
    }
}
