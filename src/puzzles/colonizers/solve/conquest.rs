//! Taking every cell that can be taken.
//!
//! With walking back allowed, strength only grows and every cleared cell stays in reach, so taking a
//! border cell that can fall is never a mistake, and the order doesn't matter. Cells that fall at
//! once go through a plain stack. Only those that have to wait are put in order.

use super::waiting::Waiting;
use crate::model::{Cell, CellSet, Move};
use crate::puzzles::colonizers::rules::Colonizers;
use crate::search::{Budget, BudgetVec, Stop};

/// What a caller may want to know of a conquest, or to change about it.
pub trait Observer {
    /// The cells that were cleared before it began, if any but the player's.
    fn cleared(&self) -> Option<&CellSet> {
        None
    }

    /// The steps from `cell` in the order they are stacked: the last is tried first.
    #[inline(always)]
    fn order(&self, _cell: Cell) -> [Move; 4] {
        // Running along rows is kindest to the cache.
        Move::STEPS
    }

    /// `cell` joins the border, by a `step` from a taken cell.
    #[inline(always)]
    fn met(&mut self, _cell: Cell, _step: Move) {}

    #[inline(always)]
    fn took(&mut self, _cell: Cell) -> Result<(), Stop> {
        Ok(())
    }
}

impl Observer for () {}

/// Memory that one conquest after another can use.
pub struct Conquest {
    /// For each cell, whether it has joined the border.
    met: BudgetVec<bool>,
    stack: BudgetVec<(u32, u32)>,
    /// Border cells with what they need. They are sorted only if the stack runs out.
    postponed: BudgetVec<(u64, u32, u32)>,
    pub waiting: Waiting,
}

impl Conquest {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            met: BudgetVec::new(budget)?,
            stack: BudgetVec::new(budget)?,
            postponed: BudgetVec::new(budget)?,
            waiting: Waiting::new(budget)?,
        })
    }

    /// Tells whether the mine falls to a player at `from` with so much `strength`. Strength
    /// saturates, which is exact: long before then it beats every cell.
    #[inline(always)]
    pub fn run(
        &mut self,
        level: &Colonizers,
        from: Cell,
        mut strength: u64,
        observer: &mut impl Observer,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let size = level.size;
        self.stack.clear();
        self.postponed.clear();
        self.waiting.clear();
        self.met.clear();
        self.met.spare(size.area())?[..size.area()].fill(false);
        self.met.keep(size.area());
        self.met[size.index(from)] = true;
        let (mut cell, mine, mine_needs) = (from, size.index(level.mine), level.needs(level.mine));
        for round in 1.. {
            budget.poll_periodically(round)?;
            // The positions along the way are the only states that it sees.
            budget.check_states(round as u64)?;
            let (met, stack, mut stacked) = (&mut *self.met, self.stack.spare(4)?, 0);
            for step in observer.order(cell) {
                if let Some(next) = size.step(cell, step) {
                    let is_new = !std::mem::replace(&mut met[size.index(next)], true);
                    if is_new {
                        observer.met(next, step);
                    }
                    stack[stacked] = (next.row, next.col);
                    stacked += usize::from(is_new);
                }
            }
            self.stack.keep(stacked);
            if met[mine] && strength >= mine_needs {
                observer.took(level.mine)?;
                return Ok(true);
            }
            let Some(next) = self.next_to_fall(level, strength, observer, budget)? else { break };
            cell = next;
            if !observer.cleared().is_some_and(|cleared| cleared.contains(cell)) {
                strength = strength.saturating_add(level.strength_at(cell));
                observer.took(cell)?;
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn next_to_fall(
        &mut self,
        level: &Colonizers,
        strength: u64,
        observer: &impl Observer,
        budget: &Budget,
    ) -> Result<Option<Cell>, Stop> {
        while let Some((row, col)) = self.stack.pop() {
            let cell = Cell::new(row, col);
            let needs = level.needs(cell);
            if strength >= needs || observer.cleared().is_some_and(|cleared| cleared.contains(cell))
            {
                return Ok(Some(cell));
            }
            self.postponed.push((needs, row, col))?;
        }
        self.wake(strength, budget)
    }

    /// A cell that had to wait, and now can fall.
    fn wake(&mut self, strength: u64, budget: &Budget) -> Result<Option<Cell>, Stop> {
        while let Some((needs, row, col)) = self.postponed.pop() {
            if strength >= needs {
                return Ok(Some(Cell::new(row, col)));
            }
            self.waiting.push(Cell::new(row, col), needs, budget)?;
        }
        Ok(self.waiting.pop(strength))
    }
}

impl Colonizers {
    /// The least strength with which `cell` falls: enough to beat it, and then its strongest
    /// neighbour. Cleared neighbours may as well count, since the player has their strength.
    #[inline(always)]
    pub fn needs(&self, cell: Cell) -> u64 {
        let enemy = |cell| if self.is_enemy(cell) { self.strength_at(cell) } else { 0 };
        let around = |step| self.size.step(cell, step).map_or(0, enemy);
        let strongest = around(Move::Up)
            .max(around(Move::Down))
            .max(around(Move::Left))
            .max(around(Move::Right));
        let own = self.strength_at(cell);
        if self.is_enemy(cell) { (own + 1).max(strongest.saturating_sub(own)) } else { 0 }
    }
}
