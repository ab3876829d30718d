//! Lays out scenes as vector drawing primitives. Every file format is written from these, so all
//! formats look alike.

pub mod font;
pub mod geometry;
pub mod page;
pub mod primitives;

mod animation;
mod board;
mod graphics;
mod grid;
mod route;
mod still;

pub use animation::{Frame, FrameBuilder};
pub use grid::PixelGrid;
pub use still::{still, storyboard, thumbnail};
