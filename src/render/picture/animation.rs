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
/// A format holds the boards of this frame, the one before, and one more.
const BOARDS_HELD: usize = 3;

pub struct FrameBuilder {
    /// Everything that is the same in all frames.
    pub page: Page,
    pub grid: PixelGrid,
    /// The last board, and its revision.
    board: Option<(u64, Rc<Vec<Primitive>>)>,
}

#[derive(Clone)]
pub struct Frame {
    /// Shared with the previous frame if their scenes have the same revision.
    pub board: Rc<Vec<Primitive>>,
    pub pieces: Vec<Option<Instance>>,
}

impl FrameBuilder {
    /// Places the board below what is already on the page.
    pub fn new(mut page: Page, grid: PixelGrid) -> Result<Self, Stop> {
        page.memory.spend(BOARDS_HELD * board::bytes(grid))?;
        let grid = grid.at(page.allocate_centred(grid.extent()));
        page.primitives.extend(board::axis_labels(grid));
        Ok(Self { page, grid, board: None })
    }

    pub fn legend(&mut self, replay: &Replay, budget: &Budget) -> Result<(), Stop> {
        let (first, last) = (&replay.start, replay.end(budget)?);
        self.page.legend(replay, [&first.scene(), &last.scene()], self.grid)
    }

    /// How many frames can be drawn quickly. Without revisions, each frame reads every tile again.
    pub fn max_frames(replay: &Replay, grid: PixelGrid) -> usize {
        match replay.start.scene().revision {
            Some(_) => usize::MAX,
            None => (MAX_TILE_READS / grid.blocks.area()).max(MIN_FRAMES),
        }
    }

    pub fn frame(&mut self, scene: &Scene, budget: &Budget) -> Result<Frame, Stop> {
        let board = match self.board.take() {
            Some((revision, board)) if scene.revision == Some(revision) => board,
            _ => board::board(scene, self.grid, &mut self.page.graphics, budget)?.into(),
        };
        self.board = scene.revision.map(|revision| (revision, board.clone()));
        Ok(Frame { board, pieces: board::pieces(scene, self.grid, &mut self.page.graphics) })
    }

    pub fn highlight(&mut self, replay: &Replay) -> Result<Vec<Primitive>, Stop> {
        board::highlight(&replay.highlight, self.grid, &mut self.page.memory)
    }

    pub fn route(&mut self, replay: &Replay, budget: &Budget) -> Result<Route, Stop> {
        let piece_paths =
            PiecePath::all(replay, self.grid.blocks, |cell| self.grid.block(cell), budget)?;
        Route::of_player(&piece_paths, replay.last_turn(), self.grid, &mut self.page.memory)
    }
}
