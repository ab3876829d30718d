//! Turning a conquest into moves.
//!
//! Each cell is first met from a taken one, which makes a tree of the land. The walk goes from one
//! fight to the next along that tree, so it costs no more to find than to write down.

use super::conquest::Observer;
use crate::model::{Axis, Cell, CellSet, Move, Route};
use crate::puzzles::colonizers::rules::{Colonizers, State};
use crate::search::{Budget, BudgetSlice, BudgetVec, Step, Stop};

/// A longer walk is given as the order of its fights.
pub const MAX_WALK: usize = 10_000_000;
/// A listed fight, and its text in a report.
const BYTES_A_FIGHT: usize = 40;

pub struct Walk<'a> {
    level: &'a Colonizers,
    from: &'a State,
    /// For each cell that was met: its depth in the tree, times four, plus the step that led to it.
    tree: BudgetSlice<u32>,
    fights: BudgetVec<u32>,
}

impl Observer for Walk<'_> {
    #[inline(always)]
    fn cleared(&self) -> Option<&CellSet> {
        Some(&self.from.cleared)
    }

    /// Heading for the mine keeps the walk short where little strength is needed.
    #[inline(always)]
    fn order(&self, cell: Cell) -> [Move; 4] {
        let across = cell.toward(self.level.mine, Axis::Horizontal);
        let along = cell.toward(self.level.mine, Axis::Vertical).unwrap_or(Move::Down);
        match across {
            Some(across) => [along.opposite(), across.opposite(), along, across],
            None => [along.opposite(), Move::Left, Move::Right, along],
        }
    }

    #[inline(always)]
    fn met(&mut self, cell: Cell, step: Move) {
        let depth = self.depth(cell.moved(step.opposite())) + 1;
        self.tree[self.level.size.index(cell)] = 4 * depth + step as u32;
    }

    #[inline(always)]
    fn took(&mut self, cell: Cell) -> Result<(), Stop> {
        self.fights.push(self.level.size.index(cell) as u32)
    }
}

impl<'a> Walk<'a> {
    pub fn new(level: &'a Colonizers, from: &'a State, budget: &Budget) -> Result<Self, Stop> {
        let cells = level.size.area();
        Ok(Self {
            level,
            from,
            tree: BudgetSlice::new(cells, budget)?,
            fights: BudgetVec::with_capacity(cells, budget)?,
        })
    }

    pub fn fights(&self) -> impl Iterator<Item = Cell> {
        self.fights.iter().map(|&index| self.level.size.cell(index as usize))
    }

    /// The route of a conquest that took the mine, or nothing if it breaks the plain rules.
    pub fn route(&self, max_walk: usize, budget: &Budget) -> Result<Option<Route>, Stop> {
        let _reservation = budget.reserve((self.fights.len() * self.fights.len()).min(max_walk))?;
        let (mut moves, mut descent, mut at) = (Vec::new(), Vec::new(), self.from.player);
        for (nth, fight) in self.fights().enumerate() {
            budget.poll_periodically(nth)?;
            self.between(at, fight, &mut moves, &mut descent);
            if moves.len() > max_walk {
                drop((moves, descent));
                return self.order(budget);
            }
            at = fight;
        }
        Ok(Some(Route::Moves(moves)))
    }

    /// Climbs from both cells until the two ways meet, unless one step will do.
    fn between(
        &self,
        mut from: Cell,
        mut to: Cell,
        moves: &mut Vec<Move>,
        descent: &mut Vec<Move>,
    ) {
        while from != to {
            if let Some(step) = (from.distance(to) == 1).then(|| step_to(from, to)) {
                moves.push(step);
                break;
            }
            if self.depth(from) >= self.depth(to) {
                let back = self.step_into(from).opposite();
                moves.push(back);
                from = from.moved(back);
            } else {
                descent.push(self.step_into(to));
                to = to.moved(self.step_into(to).opposite());
            }
        }
        moves.extend(descent.drain(..).rev());
    }

    /// The fights alone, each checked under the plain rules.
    fn order(&self, budget: &Budget) -> Result<Option<Route>, Stop> {
        let _reservation = budget.reserve(self.fights.len() * BYTES_A_FIGHT)?;
        let (mut state, mut step) = (self.from.clone(), Step::On);
        for (nth, cell) in self.fights().enumerate() {
            budget.poll_periodically(nth)?;
            let is_border =
                self.level.size.neighbours(cell).any(|next| state.cleared.contains(next));
            if !matches!(step, Step::On) || !is_border || state.cleared.contains(cell) {
                return Ok(None);
            }
            step = self.level.fight(&mut state, cell);
        }
        Ok(matches!(step, Step::Won).then(|| Route::Order(self.fights().collect())))
    }

    fn depth(&self, cell: Cell) -> u32 {
        self.tree[self.level.size.index(cell)] / 4
    }

    fn step_into(&self, cell: Cell) -> Move {
        Move::STEPS[self.tree[self.level.size.index(cell)] as usize % 4]
    }
}

fn step_to(from: Cell, neighbour: Cell) -> Move {
    let step = from.toward(neighbour, Axis::Horizontal).or(from.toward(neighbour, Axis::Vertical));
    step.expect("two different cells")
}
