//! A scene as lines of text, in colour or without.

mod borders;
mod canvas;
mod legend;
mod pixels;
mod steps;
mod symbols;

pub use canvas::Colours;
pub use steps::steps;

use super::trail::Trail;
use super::{Highlight, Replay};
use crate::model::scene::Scene;
use crate::model::{Cell, Size};
use crate::search::{Budget, Stop};

/// The room that there is to draw in.
#[derive(Clone, Copy)]
pub struct View {
    /// In lines and columns, for the board and the words under it.
    pub room: Size,
    pub colours: Colours,
    /// Whether a small board is enlarged to fill it.
    pub may_zoom: bool,
}

impl View {
    /// For output that scrolls. It has room for a board of 64×64.
    pub const PAGE: Self =
        Self { room: Size::new(136, 132), colours: Colours::Indexed, may_zoom: false };
}

/// What is drawn over a scene.
#[derive(Clone, Copy, Default)]
struct Overlay<'a> {
    route: Option<&'a Trail>,
    highlight: Option<&'a Highlight>,
}

/// A board and its legend, which read as well with their styles stripped. Of a large board, it is
/// the part round the player.
pub fn draw(scene: &Scene) -> String {
    symbols::draw(scene, View::PAGE, Overlay::default())
}

/// A board at its best for the room and the colours that there are.
pub fn draw_in(scene: &Scene, view: View) -> String {
    pixels::draw(scene, view).unwrap_or_else(|| symbols::draw(scene, view, Overlay::default()))
}

/// The start of a replay, with its route and the cells that it highlights.
pub fn draw_replay(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let game = &replay.start;
    let scene = game.scene();
    let trails = Trail::all(replay, scene.size, |cell| cell, budget)?;
    let overlay = Overlay { route: trails.first(), highlight: Some(&replay.highlight) };
    Ok(pixels::draw(&scene, view).unwrap_or_else(|| symbols::draw(&scene, view, overlay)))
}

/// The part of a board that is shown.
#[derive(Clone, Copy)]
struct Window {
    first: Cell,
    size: Size,
}

impl Window {
    /// As much of `board` as fits in `room` cells, round `centre`.
    fn new(board: Size, room: Size, centre: Cell) -> Self {
        let size = Size::new(room.rows.clamp(1, board.rows), room.cols.clamp(1, board.cols));
        let first =
            |centre: u32, shown: u32, all: u32| centre.saturating_sub(shown / 2).min(all - shown);
        let first = Cell::new(
            first(centre.row, size.rows, board.rows),
            first(centre.col, size.cols, board.cols),
        );
        Self { first, size }
    }

    /// The cell of the board that is shown at a cell of the window.
    fn cell(self, shown: Cell) -> Cell {
        Cell::new(self.first.row + shown.row, self.first.col + shown.col)
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        self.size.cells().map(move |shown| self.cell(shown))
    }

    fn contains(self, cell: Cell) -> bool {
        let (row, col) =
            (cell.row.wrapping_sub(self.first.row), cell.col.wrapping_sub(self.first.col));
        self.size.contains(Cell::new(row, col))
    }

    fn note(self, board: Size) -> Option<String> {
        let last = self.cell(Cell::new(self.size.rows - 1, self.size.cols - 1));
        (self.size != board).then(|| format!("(cells {} to {last} of {board})", self.first))
    }
}
