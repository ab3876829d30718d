//! Scenes as vector marks: the one description that every file format is written from.

pub mod font;
pub mod marks;
pub mod page;

mod board;
mod grid;
mod route;
mod stage;
mod stencils;
mod still;

pub use grid::Grid;
pub use stage::{Frame, Stage};
pub use still::still;

use crate::level::Size;

/// The longer side of a board whose cells have `cell` pixels, unless that passes `most`.
pub fn room(board: Size, cell: u32, most: u32) -> u32 {
    board.rows.max(board.cols).saturating_mul(cell).min(most)
}
