//! A contestant's flood towards the mine, with one flaw. It keeps the cells on its border in a heap,
//! by the strength that each needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{Cell, Move};
use crate::puzzles::colonizers::rules::{Colonizers, Options, State};
use crate::search::{Budget, Rules, Step, Stop};

/// About how much memory a mutant takes for each cell.
pub const BYTES_PER_CELL: usize = 2 * size_of::<(i128, Cell)>();
/// Walks that never turn back are tried only on a board of at most this many cells.
const MAX_WALKED_CELLS: usize = 16;
const DIAGONALS: [[Move; 2]; 4] = [
    [Move::Up, Move::Left],
    [Move::Up, Move::Right],
    [Move::Down, Move::Left],
    [Move::Down, Move::Right],
];

/// `mistakes.rs` says what each is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Rules(Options),
    SwapsStartAndMine,
    SwapsRowAndColumn,
    MissesStartOnMine,
    CountsStartTwice,
    NeverGains,
    WinsTies,
    StepsDiagonally,
    RowsRunTogether,
    ZeroIsCleared,
    NoRevenge,
    NoRevengeAtMine,
    RevengeAtStart,
    RevengeOnTies,
    RevengeBeforeGain,
    DiagonalRevenge,
    DropsBlockedCells,
    StopsAtWeakest,
    DropsUnsafeCells,
    Signed(u32),
    Unsigned(u32),
    Float,
    CapsAt(i128),
    KeepsBorder,
    KeepsVisited,
}

/// Its tables last from one case to the next, as a program's do.
#[derive(Default)]
pub struct Mutant {
    border: BinaryHeap<Reverse<(i128, Cell)>>,
    visited: Vec<bool>,
}

impl Mutant {
    /// Whether it answers that the mine can be taken, if that can be told.
    pub fn solve(
        &mut self,
        level: &Colonizers,
        flaw: Flaw,
        budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        let size = level.size;
        let options = if let Flaw::Rules(options) = flaw { options } else { level.options };
        if !options.walk_back {
            let (start, status) = level.start();
            let is_small = size.area() <= MAX_WALKED_CELLS;
            return Ok(is_small.then(|| matches!(status, Step::Won) || walks_on(level, &start)));
        }
        let [start, mine] = match flaw {
            Flaw::SwapsStartAndMine => [level.mine, level.start],
            Flaw::SwapsRowAndColumn => {
                [level.start, level.mine].map(|at| Cell::new(at.col, at.row))
            }
            _ => [level.start, level.mine],
        };
        if !size.contains(start) || !size.contains(mine) {
            return Ok(None);
        }
        let view = View { level, flaw, options, start, mine };
        if flaw != Flaw::KeepsBorder {
            self.border.clear();
        }
        if flaw != Flaw::KeepsVisited {
            self.visited.clear();
        }
        self.visited.resize(self.visited.len().max(size.area()), false);
        if start == mine && flaw != Flaw::MissesStartOnMine {
            return Ok(Some(true));
        }
        let mut strength =
            view.strength(start) * if flaw == Flaw::CountsStartTwice { 2 } else { 1 };
        if flaw == Flaw::RevengeAtStart && view.strongest_beside(start) > strength {
            return Ok(Some(false));
        }
        self.visited[size.index(start)] = true;
        self.extend_border(&view, start, strength);
        for fight in 0.. {
            budget.poll_periodically(fight)?;
            let Some(Reverse((_, cell))) = self.border.pop() else { break };
            // Only what is left of an earlier case can be off the board.
            if !size.contains(cell) {
                return Ok(None);
            }
            if strength < view.need(cell) {
                if flaw == Flaw::DropsUnsafeCells { continue } else { break }
            }
            if cell == mine {
                return Ok(Some(true));
            }
            if flaw != Flaw::NeverGains {
                strength = view.stored(strength + view.strength(cell));
            }
            self.extend_border(&view, cell, strength);
        }
        Ok(Some(false))
    }

    fn extend_border(&mut self, view: &View, cleared: Cell, strength: i128) {
        for cell in view.steps(cleared) {
            let is_dropped = match view.flaw {
                Flaw::DropsBlockedCells => strength < view.need(cell),
                Flaw::ZeroIsCleared => view.strength(cell) == 0,
                _ => false,
            };
            let visited = &mut self.visited[view.level.size.index(cell)];
            if !is_dropped && !std::mem::replace(visited, true) {
                let by_strength =
                    matches!(view.flaw, Flaw::StopsAtWeakest | Flaw::DropsUnsafeCells);
                let rank = if by_strength { view.strength(cell) } else { view.need(cell) };
                self.border.push(Reverse((rank, cell)));
            }
        }
    }
}

/// Whether a walk from `state` wins without stepping onto a cleared cell.
fn walks_on(level: &Colonizers, state: &State) -> bool {
    let mut fresh = level.size.neighbours(state.player).filter(|&at| !state.cleared.contains(at));
    fresh.any(|cell| {
        let mut next = state.clone();
        match level.fight(&mut next, cell) {
            Step::Won => true,
            Step::On => walks_on(level, &next),
            Step::Lost(_) | Step::Illegal(_) => false,
        }
    })
}

/// A case as a flawed program sees it.
struct View<'a> {
    level: &'a Colonizers,
    flaw: Flaw,
    options: Options,
    start: Cell,
    mine: Cell,
}

impl View<'_> {
    fn strength(&self, cell: Cell) -> i128 {
        let strength = self.level.strength_at(cell).into();
        if self.flaw == Flaw::Float { self.stored(strength) } else { strength }
    }

    /// What is left of a sum in the program's variable.
    fn stored(&self, sum: i128) -> i128 {
        match self.flaw {
            Flaw::Signed(bits) => sum << (128 - bits) >> (128 - bits),
            Flaw::Unsigned(bits) => sum & ((1 << bits) - 1),
            Flaw::Float => sum as f64 as i128,
            Flaw::CapsAt(cap) => sum.min(cap),
            _ => sum,
        }
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.options.mine_is_free && cell == self.mine
    }

    /// The least strength with which a step onto `cell` is survived.
    fn need(&self, cell: Cell) -> i128 {
        if self.is_free(cell) {
            return i128::MIN;
        }
        let enemy = self.strength(cell);
        let avenger = self.strongest_beside(cell);
        let against_revenge = match self.flaw {
            Flaw::NoRevenge => 0,
            Flaw::NoRevengeAtMine if cell == self.mine => 0,
            Flaw::RevengeOnTies => avenger - enemy + 1,
            Flaw::RevengeBeforeGain | Flaw::NeverGains => avenger,
            _ => avenger - enemy,
        };
        against_revenge.max(enemy + i128::from(self.flaw != Flaw::WinsTies))
    }

    /// Any cleared cell but the start is weaker than the player, so it does no harm to count it.
    fn strongest_beside(&self, cell: Cell) -> i128 {
        let around = self.around(cell, self.flaw == Flaw::DiagonalRevenge);
        let enemies = around.filter(|&at| at != self.start && !self.is_free(at));
        enemies.map(|at| self.strength(at)).max().unwrap_or(0)
    }

    fn steps(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let size = self.level.size;
        let index = size.index(cell);
        let in_reading_order = [index.wrapping_sub(1), index + 1].into_iter();
        let run_on = in_reading_order
            .filter(move |&at| self.flaw == Flaw::RowsRunTogether && at < size.area());
        let around = self.around(cell, self.flaw == Flaw::StepsDiagonally);
        around.chain(run_on.map(move |at| size.cell(at)))
    }

    fn around(&self, cell: Cell, with_diagonals: bool) -> impl Iterator<Item = Cell> {
        let size = self.level.size;
        let diagonals = DIAGONALS[..if with_diagonals { 4 } else { 0 }].iter();
        let diagonal = move |&[first, second]: &[Move; 2]| size.step(cell.moved(first), second);
        size.neighbours(cell).chain(diagonals.filter_map(diagonal))
    }
}
