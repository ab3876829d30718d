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
