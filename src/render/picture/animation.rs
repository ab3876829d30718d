//! Turns scenes into the frames of an animation.
//!
//! A frame holds the board apart from the pieces, so that a board that has not changed is shared
//! with the previous frame, and need not be drawn again.

use std::rc::Rc;

use super::board;
use super::grid::PixelGrid;
use super::page::Page;
use super::primitives::{Instance, Primitive};
use super::route::Route;
use crate::model::scene::Scene;
use crate::render::piece_path::PiecePath;
use crate::render::replay::Replay;
use crate::search::{Budget, Stop};

/// How many tiles may be read for all the frames of an animation together.
const MAX_TILE_READS: usize = 20_000_000;
const MIN_FRAMES: usize = 20;

pub struct FrameBuilder {
    /// Everything that is the same in all frames.
    pub page: Page,
    pub grid: PixelGrid,
    /// The last board, and its revision.
    board: Option<(u64, Rc<[Primitive]>)>,
}

#[derive(Clone)]
pub struct Frame {
    /// Shared with the previous frame if their scenes have the same revision.
    pub board: Rc<[Primitive]>,
    pub pieces: Vec<Option<Instance>>,
}

impl FrameBuilder {
    /// Places the board below what is already on the page.
    pub fn new(mut page: Page, grid: PixelGrid) -> Self {
        let grid = grid.at(page.allocate_centred(grid.extent()));
        page.primitives.extend(board::axis_labels(grid));
        Self { page, grid, board: None }
    }

    pub fn legend(&mut self, replay: &Replay, budget: &Budget) -> Result<(), Stop> {
        let (first, last) = (&replay.start, replay.end(budget)?);
        self.page.legend(replay, [&first.scene(), &last.scene()], self.grid);
        Ok(())
    }

    /// How many frames can be drawn quickly. Without revisions, each frame reads every tile again.
    pub fn max_frames(replay: &Replay, grid: PixelGrid) -> usize {
        match replay.start.scene().revision {
            Some(_) => usize::MAX,
            None => (MAX_TILE_READS / grid.blocks.area()).max(MIN_FRAMES),
        }
    }

    pub fn frame(&mut self, scene: &Scene) -> Frame {
        let board = match self.board.take() {
            Some((revision, board)) if scene.revision == Some(revision) => board,
            _ => board::board(scene, self.grid, &mut self.page.graphics).into(),
        };
        self.board = scene.revision.map(|revision| (revision, board.clone()));
        Frame { board, pieces: board::pieces(scene, self.grid, &mut self.page.graphics) }
    }

    pub fn highlight(&self, replay: &Replay) -> Vec<Primitive> {
        board::highlight(&replay.highlight, self.grid)
    }

    pub fn route(&self, replay: &Replay, budget: &Budget) -> Result<Route, Stop> {
        let piece_paths =
            PiecePath::all(replay, self.grid.blocks, |cell| self.grid.block(cell), budget)?;
        Ok(Route::of_player(&piece_paths, replay.moves.len(), self.grid))
    }
}
