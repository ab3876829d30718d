//! The page on which an animation plays, and its frames.

use std::rc::Rc;

use super::board;
use super::grid::Grid;
use super::marks::{Mark, Stamp};
use super::page::Page;
use super::route::Route;
use crate::model::scene::Scene;
use crate::render::Replay;
use crate::render::trail::Trail;
use crate::search::{Budget, Stop};

/// How many tiles may be read for all the frames of an animation together.
const MAX_READS: usize = 20_000_000;
const MIN_FRAMES: usize = 20;

pub struct Stage {
    pub page: Page,
    pub grid: Grid,
    /// The last board, and its revision.
    board: Option<(u64, Rc<[Mark]>)>,
}

#[derive(Clone)]
pub struct Frame {
    /// It is the very same as the last frame's, if the puzzle says that nothing changed.
    pub board: Rc<[Mark]>,
    pub pieces: Vec<Option<Stamp>>,
}

impl Stage {
    /// Puts the board next on a page.
    pub fn new(mut page: Page, grid: Grid) -> Self {
        let grid = grid.at(page.place(grid.extent()));
        page.marks.extend(board::rulers(grid));
        Self { page, grid, board: None }
    }

    pub fn legend(&mut self, replay: &Replay) {
        let (first, last) = (&replay.start, replay.end());
        self.page.legend(replay, [&first.scene(), &last.scene()], self.grid);
    }

    /// How many frames can be drawn in good time.
    pub fn max_frames(replay: &Replay, grid: Grid) -> usize {
        match replay.start.scene().revision {
            Some(_) => usize::MAX,
            None => (MAX_READS / grid.blocks.area()).max(MIN_FRAMES),
        }
    }

    pub fn frame(&mut self, scene: &Scene) -> Frame {
        let board = match self.board.take() {
            Some((revision, board)) if scene.revision == Some(revision) => board,
            _ => board::board(scene, self.grid, &mut self.page.stencils).into(),
        };
        self.board = scene.revision.map(|revision| (revision, board.clone()));
        Frame { board, pieces: board::pieces(scene, self.grid, &mut self.page.stencils) }
    }

    pub fn highlight(&self, replay: &Replay) -> Vec<Mark> {
        board::highlight(&replay.highlight, self.grid)
    }

    pub fn route(&self, replay: &Replay, budget: &Budget) -> Result<Route, Stop> {
        let trails = Trail::all(replay, self.grid.blocks, |cell| self.grid.block(cell), budget)?;
        Ok(Route::of_player(&trails, replay.moves.len(), self.grid))
    }
}
