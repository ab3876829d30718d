//! A whole replay in one picture.

use super::board;
use super::grid::Grid;
use super::marks::{Mark, Picture, Point, Stamp};
use super::page::{LABEL, Page, SMALL};
use super::route::{self, Route};
use crate::model::scene::{Scene, Tile};
use crate::model::{Move, plural};
use crate::render::Replay;
use crate::render::trail::Trail;
use crate::search::{Budget, Stop};

const GAP: f32 = 48.0;
const LABEL_HEIGHT: f32 = 26.0;
/// More moves than this are not spelled out.
const MAX_SPELLED: usize = 200;

/// The start with the route on it. Where play changes the board itself, the start stands beside
/// the end, and the route is on that.
pub fn still(replay: &Replay, size: Option<u32>, budget: &Budget) -> Result<Picture, Stop> {
    let (first, last) = (&replay.start, replay.end());
    let (start, end) = (first.scene(), last.scene());
    let is_pair = !replay.moves.is_empty() && !have_same_tiles(&start, &end);
    let (cell, most) = if is_pair { (80, 900) } else { (95, 1200) };
    let grid = Grid::fit(start.size, size, cell, most);
    let trails = Trail::all(replay, grid.blocks, |cell| grid.block(cell), budget)?;

    let extent = grid.extent();
    let to_second = match is_pair {
        false => Point::default(),
        true if extent.x > 1.5 * extent.y => Point::new(0.0, extent.y + LABEL_HEIGHT + GAP),
        true => Point::new(extent.x + GAP, 0.0),
    };
    let mut page = Page::new(extent.x + to_second.x);
    page.heading(replay);
    page.take(if is_pair || !start.status.is_empty() { LABEL_HEIGHT } else { 0.0 });
    let grid = grid.at(page.place(extent + to_second));
    if is_pair {
        label(&mut page, "Start", &start, grid);
        panel(&mut page, &start, grid, Vec::new());
        let grid = grid.at(grid.origin + to_second);
        label(&mut page, &format!("After {}", plural(replay.moves.len(), "move")), &end, grid);
        with_route(&mut page, replay, &trails, [&end, &end], grid);
    } else {
        if !start.status.is_empty() {
            label(&mut page, "Start", &start, grid);
        }
        with_route(&mut page, replay, &trails, [&start, &end], grid);
    }
    page.legend(replay, [&start, &end], grid);
    if (1..=MAX_SPELLED).contains(&replay.moves.len()) {
        let groups: Vec<_> = replay.moves.chunks(5).map(Move::spell).collect();
        page.take(4.0);
        page.paragraph(&format!("Moves: {}", groups.join(" ")), SMALL, usize::MAX);
    }
    Ok(page.picture())
}

fn have_same_tiles(one: &Scene, other: &Scene) -> bool {
    let (mut this, mut that) = (Tile::default(), Tile::default());
    one.size.cells().all(|cell| {
        one.read(cell, &mut this);
        other.read(cell, &mut that);
        this == that
    })
}

fn label(page: &mut Page, when: &str, scene: &Scene, grid: Grid) {
    let at = grid.origin + Point::new(0.0, -30.0);
    page.marks.push(Mark::Text(LABEL.text(when, at)));
    let indent = LABEL.width(when) + 8.0;
    let room = grid.extent().x.max(page.width / 2.0) - indent;
    let status = SMALL.wrap(&scene.status, room, 1).into_iter();
    page.marks
        .extend(status.map(|line| Mark::Text(SMALL.text(line, at + Point::new(indent, 0.0)))));
}

/// A scene, with `between` over its board and under its pieces.
fn panel(page: &mut Page, scene: &Scene, grid: Grid, between: Vec<Mark>) {
    page.marks.extend(board::rulers(grid));
    page.marks.extend(board::board(scene, grid, &mut page.stencils));
    page.marks.extend(between);
    let pieces = board::pieces(scene, grid, &mut page.stencils);
    page.marks.extend(pieces.into_iter().flatten().map(Mark::Stamp));
}

fn with_route(
    page: &mut Page,
    replay: &Replay,
    trails: &[Trail],
    [shown, end]: [&Scene; 2],
    grid: Grid,
) {
    let mut between = board::highlight(&replay.highlight, grid);
    let pursuers = trails.iter().zip(&shown.pieces).skip(1);
    between
        .extend(pursuers.map(|(trail, piece)| route::of_pursuer(trail, piece.sprite.colour, grid)));
    let route = Route::of_player(trails, replay.moves.len(), grid);
    between.extend(route.lines);
    between.extend(ghosts(page, replay, [shown, end], grid));
    panel(page, shown, grid, between);
    page.marks.extend(route.labels);
}

/// A piece that ends somewhere else is drawn there too, but faded. The route already shows where
/// the player ends, unless that is where something went wrong.
fn ghosts(page: &mut Page, replay: &Replay, [shown, end]: [&Scene; 2], grid: Grid) -> Vec<Mark> {
    let is_free = |cell| shown.pieces.iter().all(|piece| piece.cell != cell);
    let ends = board::pieces(end, grid, &mut page.stencils).into_iter().zip(&end.pieces);
    let wanted = ends.skip(usize::from(end.player() != replay.highlight.focus));
    let stamps = wanted.filter(|(_, piece)| is_free(piece.cell)).filter_map(|(stamp, _)| stamp);
    stamps.map(|stamp| Mark::Stamp(Stamp { is_faded: true, ..stamp })).collect()
}
