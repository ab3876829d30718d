//! Where each piece goes in the course of a replay.

use super::Replay;
use crate::model::{Cell, CellSet, Move, Size};
use crate::search::{Budget, Stop};

/// A longer route is drawn as the ways that it uses, and not step by step.
const MAX_LISTED: usize = 600;

/// The steps of one piece.
pub struct Trail {
    /// For each of [`Move::STEPS`], the cells that the piece leaves by it.
    exits: [CellSet; 4],
    last: Option<Cell>,
    /// Each cell that it enters and the move that takes it there, while they are few.
    pub visits: Option<Vec<(Cell, usize)>>,
}

impl Trail {
    /// A trail for each piece, on a board of `size` to which `shrink` maps the level's cells.
    pub fn all(
        replay: &Replay,
        size: Size,
        shrink: impl Fn(Cell) -> Cell,
        budget: &Budget,
    ) -> Result<Vec<Self>, Stop> {
        let mut trails = Vec::new();
        replay.film_all(budget, |scene, moment| {
            trails.resize_with(scene.pieces.len(), || Self::new(size));
            for (trail, piece) in trails.iter_mut().zip(&scene.pieces) {
                piece.cell.inspect(|&cell| trail.reach(shrink(cell), moment.turn));
            }
        })?;
        Ok(trails)
    }

    fn new(size: Size) -> Self {
        let exits = Move::STEPS.map(|_| CellSet::new(size));
        Self { exits, last: None, visits: Some(Vec::new()) }
    }

    fn reach(&mut self, cell: Cell, turn: usize) {
        let last = self.last.replace(cell);
        if last == Some(cell) {
            return;
        }
        if let Some(last) = last
            && let Some(step) = Move::STEPS.into_iter().find(|&step| last.moved(step) == cell)
        {
            self.exits[step as usize].insert(last);
        }
        self.visits.take_if(|visits| visits.len() == MAX_LISTED);
        if let Some(visits) = &mut self.visits {
            visits.push((cell, turn));
        }
    }

    pub fn leaves(&self, cell: Cell, step: Move) -> bool {
        self.exits[step as usize].contains(cell)
    }

    /// Whether the piece passes, in either direction, between a cell and its neighbour.
    pub fn joins(&self, cell: Cell, step: Move) -> bool {
        let next = self.exits[0].size().step(cell, step);
        next.is_some_and(|next| self.leaves(cell, step) || self.leaves(next, step.opposite()))
    }
}
