//! Lays out a storyboard: rows of small boards, each with the route of its own moves.

use super::geometry::Point;
use super::grid::PixelGrid;
use super::page::{Page, SMALL};
use super::primitives::Picture;
use super::still::panel_with_route;
use crate::render::piece_path::PiecePath;
use crate::render::replay::Replay;
use crate::render::storyboard::Storyboard;
use crate::search::{Budget, Stop};

/// Between one board and the next, with room for its labels.
const GAP: Point = Point::new(46.0, 76.0);
const MAX_WIDTH: f32 = 1800.0;
const MIN_PANEL_WIDTH: f32 = 200.0;

pub fn storyboard(replay: &Replay, size: Option<u32>, budget: &Budget) -> Result<Picture, Stop> {
    let (storyboard, grid) =
        (Storyboard::new(replay, budget)?, PixelGrid::fit(replay.size(), size, 50, 450));
    let pitch = Point::new(grid.extent().x.max(MIN_PANEL_WIDTH), grid.extent().y) + GAP;
    let columns = (((MAX_WIDTH + GAP.x) / pitch.x) as usize).clamp(1, storyboard.len());
    let mut page = Page::new(columns as f32 * pitch.x - GAP.x, budget);
    page.heading(replay);
    let mut row = Point::default();
    storyboard.for_each_panel(budget, |nth, panel| {
        if nth % columns == 0 {
            row = page.allocate_row(pitch.y) + Point::new(0.0, GAP.y - 14.0);
        }
        let grid = grid.at(row + Point::new((nth % columns) as f32 * pitch.x, 0.0));
        page.label(&panel.heading, &panel.letters, grid, pitch.x - GAP.x / 2.0);
        let paths = PiecePath::all(&panel.replay, grid.blocks, |cell| grid.block(cell), budget)?;
        let end = panel.end.scene();
        panel_with_route(&mut page, &panel.replay, &paths, [&end, &end], grid)
    })?;
    let end = replay.end(budget)?;
    page.legend(replay, [&replay.start.scene(), &end.scene()], grid)?;
    storyboard.note.inspect(|note| page.paragraph(note, SMALL, 2));
    Ok(page.into_picture())
}
