//! Records where each piece goes during a replay.
//!
//! A path always has its set of edges (steps between neighbouring cells), whose size is bounded by
//! the board's. Only a short path also has the order of its visits.

use super::replay::Replay;
use crate::model::{Axis, Cell, CellSet, Move, Size};
use crate::search::{Budget, Reservation, Stop};

/// A longer path forgets the order of its visits, and is drawn as its set of edges.
const MAX_VISITS: usize = 600;

/// The steps of one piece.
pub struct PiecePath {
    /// For each of [`Move::STEPS`], the cells that the piece leaves in that direction.
    exits: [CellSet; 4],
    last: Option<Cell>,
    /// `None` after [`MAX_VISITS`] of them.
    pub visits: Option<Vec<Visit>>,
    _memory: Reservation,
}

/// A cell that a piece enters.
#[derive(Clone, Copy)]
pub struct Visit {
    pub cell: Cell,
    /// The number of the move.
    pub turn: usize,
    /// Whether the piece has come over the board from the cell before. If not, it has jumped, or
    /// control has passed to another character.
    pub is_joined: bool,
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
                let mv = timestamp.turn.checked_sub(1).map_or(Move::Wait, |nth| replay.moves[nth]);
                let turn = replay.start.played() as usize + timestamp.turn;
                piece.cell.inspect(|&cell| piece_path.visit(downscale(cell), turn, mv));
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

    fn visit(&mut self, cell: Cell, turn: usize, mv: Move) {
        let last = self.last.replace(cell);
        if last == Some(cell) {
            return;
        }
        let way = last.and_then(|last| way_between(last, cell, mv));
        if let Some((last, step)) = last.zip(way) {
            let passed = std::iter::successors(Some(last), |it| Some(it.moved(step)));
            passed
                .take_while(|&it| it != cell)
                .for_each(|it| self.exits[step as usize].set(it, true));
        }
        self.visits.take_if(|visits| visits.len() == MAX_VISITS);
        if let Some(visits) = &mut self.visits {
            visits.push(Visit { cell, turn, is_joined: way.is_some() });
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

/// The direction in which a piece has gone, if it has taken a step or slid along with `mv`. The
/// action key moves nobody, but often passes control.
fn way_between(from: Cell, to: Cell, mv: Move) -> Option<Move> {
    let ways = [Axis::Horizontal, Axis::Vertical].map(|axis| from.toward(to, axis));
    let ([Some(way), None] | [None, Some(way)]) = ways else { return None };
    (way == mv || (from.distance(to) == 1 && mv != Move::Action)).then_some(way)
}
