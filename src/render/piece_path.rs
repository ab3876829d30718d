//! Records where each piece goes during a replay.
//!
//! A path always has its set of edges (steps between neighbouring cells), whose size is bounded by
//! the board's. Only a short path also has the order of its visits.

use super::replay::Replay;
use crate::model::{Cell, CellSet, Move, Size};
use crate::search::{Budget, Reservation, Stop};

/// A longer path forgets the order of its visits, and is drawn as its set of edges.
const MAX_VISITS: usize = 600;

/// The steps of one piece.
pub struct PiecePath {
    /// For each of [`Move::STEPS`], the cells that the piece leaves in that direction.
    exits: [CellSet; 4],
    last: Option<Cell>,
    /// Each cell entered, with the number of the move. `None` after [`MAX_VISITS`] of them.
    pub visits: Option<Vec<(Cell, usize)>>,
    _memory: Reservation,
}

impl PiecePath {
    /// A path for each piece, on a board of `size` to which `downscale` maps the level's cells.
    pub fn all(
        replay: &Replay,
        size: Size,
        downscale: impl Fn(Cell) -> Cell,
        budget: &Budget,
    ) -> Result<Vec<Self>, Stop> {
        let mut piece_paths = Vec::new();
        replay.for_each_scene(budget, |scene, timestamp| {
            while piece_paths.len() < scene.pieces.len() {
                piece_paths.push(Self::new(size, budget)?);
            }
            for (piece_path, piece) in piece_paths.iter_mut().zip(&scene.pieces) {
                piece.cell.inspect(|&cell| piece_path.visit(downscale(cell), timestamp.turn));
            }
            Ok(())
        })?;
        Ok(piece_paths)
    }

    fn new(size: Size, budget: &Budget) -> Result<Self, Stop> {
        let _memory = budget.reserve(Move::STEPS.len() * size.area() / 8)?;
        let exits = Move::STEPS.map(|_| CellSet::new(size));
        Ok(Self { exits, last: None, visits: Some(Vec::new()), _memory })
    }

    fn visit(&mut self, cell: Cell, turn: usize) {
        let last = self.last.replace(cell);
        if last == Some(cell) {
            return;
        }
        if let Some(last) = last
            && let Some(step) = Move::STEPS.into_iter().find(|&step| last.moved(step) == cell)
        {
            self.exits[step as usize].insert(last);
        }
        self.visits.take_if(|visits| visits.len() == MAX_VISITS);
        if let Some(visits) = &mut self.visits {
            visits.push((cell, turn));
        }
    }

    pub fn leaves(&self, cell: Cell, step: Move) -> bool {
        self.exits[step as usize].contains(cell)
    }

    /// Whether the piece passes, in either direction, between a cell and its neighbour.
    pub fn connects(&self, cell: Cell, step: Move) -> bool {
        let next = self.exits[0].size().step(cell, step);
        next.is_some_and(|next| self.leaves(cell, step) || self.leaves(next, step.opposite()))
    }
}
