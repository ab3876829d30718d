//! Lays out a board alone, small and without labels.

use super::board;
use super::geometry::Point;
use super::graphics::GraphicCache;
use super::grid::PixelGrid;
use super::primitives::{Picture, Primitive};
use crate::model::scene::Scene;
use crate::render::allowance::Allowance;
use crate::render::replay::Highlight;
use crate::search::{Budget, Stop};

/// Room for the board's frame.
const MARGIN: Point = Point::new(3.0, 3.0);

/// `side` is the pixels along the longer side of the board, if the usual won't do.
pub fn thumbnail(
    scene: &Scene,
    side: Option<u32>,
    highlight: &Highlight,
    budget: &Budget,
) -> Result<Picture, Stop> {
    let grid = PixelGrid::fit(scene.size, side, 40, 400).at(MARGIN);
    let (mut graphics, mut memory) = (GraphicCache::new(budget), Allowance::new(budget));
    memory.spend(board::bytes(grid))?;
    let mut primitives = board::board(scene, grid, &mut graphics, budget)?;
    let pieces = board::pieces(scene, grid, &mut graphics);
    primitives.extend(pieces.into_iter().flatten().map(Primitive::Instance));
    primitives.extend(board::highlight(highlight, grid, &mut memory)?);
    let extent = grid.extent() + MARGIN * 2.0;
    Ok(Picture { extent, primitives, _memory: [memory, graphics.memory] })
}
