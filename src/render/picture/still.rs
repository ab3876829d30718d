//! Lays out still pictures: of a whole replay, of its storyboard, or of a board alone.

use super::board;
use super::geometry::Point;
use super::graphics::GraphicCache;
use super::grid::PixelGrid;
use super::page::{Page, SMALL};
use super::primitives::{Instance, Picture, Primitive};
use super::route::{self, Route};
use crate::model::scene::Scene;
use crate::model::{Move, plural};
use crate::render::allowance::Allowance;
use crate::render::piece_path::PiecePath;
use crate::render::replay::{Highlight, Replay};
use crate::render::storyboard::Storyboard;
use crate::search::{Budget, Stop};

/// Room for the board's frame.
const THUMBNAIL_MARGIN: Point = Point::new(3.0, 3.0);
/// Between one board and the next, with room for its labels.
const PANEL_GAP: Point = Point::new(46.0, 76.0);
const MAX_WIDTH: f32 = 1800.0;
const MIN_PANEL_WIDTH: f32 = 200.0;
const GAP: f32 = 48.0;
const LABEL_HEIGHT: f32 = 26.0;
/// More moves than this are not spelled out.
const MAX_SPELLED: usize = 200;

/// Draws the start with the route on it. If play changes the tiles, draws the start and the end
/// next to each other, with the route on the end.
pub fn still(replay: &Replay, size: Option<u32>, budget: &Budget) -> Result<Picture, Stop> {
    let (first, last) = (&replay.start, replay.end(budget)?);
    let (start, end) = (first.scene(), last.scene());
    let is_pair = !replay.moves.is_empty() && !start.has_same_tiles(&end, budget)?;
    let (cell, max_side) = if is_pair { (80, 900) } else { (95, 1200) };
    let grid = PixelGrid::fit(start.size, size, cell, max_side);
    let piece_paths = PiecePath::all(replay, grid.blocks, |cell| grid.block(cell), budget)?;

    let extent = grid.extent();
    let to_second = match is_pair {
        false => Point::default(),
        true if extent.x > 1.5 * extent.y => Point::new(0.0, extent.y + LABEL_HEIGHT + GAP),
        true => Point::new(extent.x + GAP, 0.0),
    };
    let mut page = Page::new(extent.x + to_second.x, budget);
    page.heading(replay);
    page.allocate_row(if is_pair || !start.status.is_empty() { LABEL_HEIGHT } else { 0.0 });
    let grid = grid.at(page.allocate_centred(extent + to_second));
    if is_pair {
        label(&mut page, "Start", &start, grid);
        panel(&mut page, &start, grid, Vec::new())?;
        let grid = grid.at(grid.origin + to_second);
        let after = if replay.reach.is_some() { "Nearest miss, after" } else { "After" };
        label(&mut page, &format!("{after} {}", plural(replay.moves.len(), "move")), &end, grid);
        panel_with_route(&mut page, replay, &piece_paths, [&end, &end], grid)?;
    } else {
        if !start.status.is_empty() {
            label(&mut page, "Start", &start, grid);
        }
        panel_with_route(&mut page, replay, &piece_paths, [&start, &end], grid)?;
    }
    page.legend(replay, [&start, &end], grid)?;
    if (1..=MAX_SPELLED).contains(&replay.moves.len()) {
        let groups: Vec<_> = replay.moves.chunks(5).map(Move::spell).collect();
        page.allocate_row(4.0);
        page.paragraph(&format!("Moves: {}", groups.join(" ")), SMALL, usize::MAX);
    }
    Ok(page.into_picture())
}

fn label(page: &mut Page, heading: &str, scene: &Scene, grid: PixelGrid) {
    page.label(heading, &scene.status, grid, grid.extent().x.max(page.width / 2.0));
}

/// Draws a scene, with `overlay` above its board and below its pieces.
fn panel(
    page: &mut Page,
    scene: &Scene,
    grid: PixelGrid,
    overlay: Vec<Primitive>,
) -> Result<(), Stop> {
    page.memory.spend(board::bytes(grid))?;
    let budget = page.memory.budget();
    let _while_moved = budget.reserve(board::bytes(grid))?;
    page.primitives.extend(board::axis_labels(grid));
    page.primitives.extend(board::board(scene, grid, &mut page.graphics, budget)?);
    page.primitives.extend(overlay);
    let pieces = board::pieces(scene, grid, &mut page.graphics);
    page.primitives.extend(pieces.into_iter().flatten().map(Primitive::Instance));
    Ok(())
}

fn panel_with_route(
    page: &mut Page,
    replay: &Replay,
    piece_paths: &[PiecePath],
    [shown, end]: [&Scene; 2],
    grid: PixelGrid,
) -> Result<(), Stop> {
    let mut overlay = board::highlight(&replay.highlight, grid, &mut page.memory)?;
    for (piece_path, piece) in piece_paths.iter().zip(&shown.pieces).skip(1) {
        overlay.push(route::of_pursuer(piece_path, piece.sprite.colour, grid, &mut page.memory)?);
    }
    let route = Route::of_player(piece_paths, replay.last_turn(), grid, &mut page.memory)?;
    overlay.extend(route.lines);
    overlay.extend(faded_end_pieces(page, replay, [shown, end], grid));
    panel(page, shown, grid, overlay)?;
    page.primitives.extend(route.labels);
    Ok(())
}

/// A piece that ends somewhere else is drawn there too, but faded. The route already shows where
/// the player ends, unless that is where something went wrong.
fn faded_end_pieces(
    page: &mut Page,
    replay: &Replay,
    [shown, end]: [&Scene; 2],
    grid: PixelGrid,
) -> Vec<Primitive> {
    let is_free = |cell| shown.pieces.iter().all(|piece| piece.cell != cell);
    let ends = board::pieces(end, grid, &mut page.graphics).into_iter().zip(&end.pieces);
    let wanted =
        ends.skip(usize::from(end.player().is_none_or(|it| !replay.highlight.focus.contains(&it))));
    let instances =
        wanted.filter(|(_, piece)| is_free(piece.cell)).filter_map(|(instance, _)| instance);
    instances.map(|instance| Primitive::Instance(Instance { is_faded: true, ..instance })).collect()
}

/// Lays out a storyboard: rows of small boards, each with the route of its own moves.
pub fn storyboard(replay: &Replay, size: Option<u32>, budget: &Budget) -> Result<Picture, Stop> {
    let (storyboard, grid) =
        (Storyboard::new(replay, budget)?, PixelGrid::fit(replay.size(), size, 50, 450));
    let pitch = Point::new(grid.extent().x.max(MIN_PANEL_WIDTH), grid.extent().y) + PANEL_GAP;
    let columns = (((MAX_WIDTH + PANEL_GAP.x) / pitch.x) as usize).clamp(1, storyboard.len());
    let mut page = Page::new(columns as f32 * pitch.x - PANEL_GAP.x, budget);
    page.heading(replay);
    let mut row = Point::default();
    storyboard.for_each_panel(budget, |nth, panel| {
        if nth % columns == 0 {
            row = page.allocate_row(pitch.y) + Point::new(0.0, PANEL_GAP.y - 14.0);
        }
        let grid = grid.at(row + Point::new((nth % columns) as f32 * pitch.x, 0.0));
        page.label(&panel.heading, &panel.letters, grid, pitch.x - PANEL_GAP.x / 2.0);
        let paths = PiecePath::all(&panel.replay, grid.blocks, |cell| grid.block(cell), budget)?;
        let end = panel.end.scene();
        panel_with_route(&mut page, &panel.replay, &paths, [&end, &end], grid)
    })?;
    let end = replay.end(budget)?;
    page.legend(replay, [&replay.start.scene(), &end.scene()], grid)?;
    storyboard.note.inspect(|note| page.paragraph(note, SMALL, 2));
    Ok(page.into_picture())
}

/// A board alone, without labels. `side` is the pixels along its longer side, if the usual won't do.
pub fn thumbnail(
    scene: &Scene,
    side: Option<u32>,
    highlight: &Highlight,
    budget: &Budget,
) -> Result<Picture, Stop> {
    let grid = PixelGrid::fit(scene.size, side, 40, 400).at(THUMBNAIL_MARGIN);
    let (mut graphics, mut memory) = (GraphicCache::new(budget), Allowance::new(budget));
    memory.spend(board::bytes(grid))?;
    let mut primitives = board::board(scene, grid, &mut graphics, budget)?;
    let pieces = board::pieces(scene, grid, &mut graphics);
    primitives.extend(pieces.into_iter().flatten().map(Primitive::Instance));
    primitives.extend(board::highlight(highlight, grid, &mut memory)?);
    let extent = grid.extent() + THUMBNAIL_MARGIN * 2.0;
    Ok(Picture { extent, primitives, _memory: [memory, graphics.memory] })
}
