//! A contestant's search for the target, with one flaw. As in most such programs, a board is one
//! word, with a bit for each cell in reading order.

use crate::model::{Cell, Move, Size};
use crate::puzzles::fishy::life;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options};
use crate::search::{Budget, BudgetVec, Rules, StateStore, Stop};

const DIAGONALS: [(i32, i32); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// `mistakes.rs` says what each is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Rules(Options),
    SwapsRowAndColumn,
    EatsAtStart,
    NeverEats,
    EatsOldCell,
    UrchinCountsAsFish,
    UrchinStepsDiagonally,
    UrchinWrapsRound,
    UrchinAvoidsFish,
    UrchinNeverTurnsBack,
    BoardWrapsRound,
    RowsRunTogether,
    UpdatesInPlace,
    CountsInTwoBits,
    BoardIn32Bits,
    SkipsDayZero,
    OnlyLastDay,
    OneDayTooFew,
    OneDayTooMany,
    ComparesBeforeEating,
    AlsoComparesBeforeEating,
    IgnoresUrchinCell,
    AllowsExtraFish,
    StopsWhenStill,
    OnlyApproaches,
    Beam(usize),
    SeenByBoard,
    SeenByUrchin,
    KeyDropsTopBits,
    KeyIn32Bits,
    KeyInFloat,
    KeyMixesUrchinIn,
    KeyDrawsUrchin,
    DepthFirstForgetsDay,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct State {
    pub fish: u64,
    /// The number of its cell.
    pub urchin: usize,
    /// Where it was a day ago.
    before: usize,
}

pub struct Mutant {
    flaw: Flaw,
    side: usize,
    erase_first: bool,
    days: u64,
    /// `None` if the program puts the urchin off the board, so that anything may happen.
    start: Option<State>,
    target: u64,
    /// For each cell, its neighbours in Life, and where the urchin can go from it.
    neighbours: Vec<u64>,
    steps: Vec<Vec<usize>>,
}

/// One word for a board that has one for each row.
pub fn packed(rows: &[u64]) -> u64 {
    rows.iter().enumerate().map(|(nth, row)| row << (nth * rows.len())).sum()
}

impl Mutant {
    /// A program with no flaw.
    pub fn right(level: &Fishy) -> Self {
        Self::new(level, Flaw::Rules(level.options), Move::STEPS)
    }

    pub fn new(level: &Fishy, flaw: Flaw, order: [Move; 4]) -> Self {
        let size = level.size();
        let options = if let Flaw::Rules(options) = flaw { options } else { level.options };
        let days = level.horizon().expect("the examiner has a limit on days");
        let days = match (flaw, options.days) {
            (Flaw::OneDayTooFew, _) => days.saturating_sub(1),
            // One more day is enough to tell a program that has no limit.
            (Flaw::OneDayTooMany, _) | (_, DayLimit::Any) => days + 1,
            (_, DayLimit::AsWritten) => level.written_days,
            _ => days,
        };
        let Cell { row, col } = level.start.urchin;
        let as_read = |at: u32| (at + level.options.origin).wrapping_sub(options.origin);
        let urchin = match flaw {
            Flaw::SwapsRowAndColumn => Cell::new(col, row),
            _ => Cell::new(as_read(row), as_read(col)),
        };
        let start = size.contains(urchin).then(|| {
            let urchin = size.index(urchin);
            let eaten = u64::from(flaw == Flaw::EatsAtStart) << urchin;
            State { fish: packed(&level.start.fish) & !eaten, urchin, before: urchin }
        });
        let mut moves = Vec::from_iter(order.map(Move::offset));
        moves.extend(options.may_wait.then_some((0, 0)));
        moves.extend(DIAGONALS.into_iter().filter(|_| flaw == Flaw::UrchinStepsDiagonally));
        let steps = |cell| {
            let step = |&offset| shifted(size, cell, offset, flaw == Flaw::UrchinWrapsRound);
            moves.iter().filter_map(step).collect()
        };
        Self {
            flaw,
            side: level.side(),
            erase_first: options.erase_first,
            days,
            start,
            target: packed(&level.target),
            neighbours: size.cells().map(|cell| neighbours(size, cell, flaw)).collect(),
            steps: size.cells().map(steps).collect(),
        }
    }

    pub fn start(&self) -> Option<State> {
        self.start
    }

    /// Whether it answers yes, if that can be told.
    pub fn solve(&self, budget: &Budget) -> Result<Option<bool>, Stop> {
        let is_target = |State { fish, urchin, .. }| match self.flaw {
            Flaw::IgnoresUrchinCell => (fish ^ self.target) & !(1 << urchin) == 0,
            Flaw::AllowsExtraFish => fish & self.target == self.target,
            Flaw::BoardIn32Bits => fish as u32 == self.target as u32,
            _ => fish == self.target,
        };
        self.start.map(|_| self.search(is_target, budget)).transpose()
    }

    /// Shows `is_target` each state that the program compares with the target, until it says yes.
    pub fn search(
        &self,
        mut is_target: impl FnMut(State) -> bool,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Some(start) = self.start else { return Ok(false) };
        let mut is_won = |state, day| {
            let is_skipped = match self.flaw {
                Flaw::SkipsDayZero => day == 0,
                Flaw::OnlyLastDay => day != self.days,
                _ => false,
            };
            !is_skipped && is_target(state)
        };
        let mut seen = StateStore::new(2, budget)?;
        if self.flaw == Flaw::DepthFirstForgetsDay {
            return self.descend(start, 0, &mut seen, &mut is_won, budget);
        }
        if is_won(start, 0) {
            return Ok(true);
        }
        let mut today = BudgetVec::new(budget)?;
        today.push(start)?;
        for day in 1..=self.days {
            // A visited set for each day hides fewer states than one for all days would.
            seen.clear();
            let mut tomorrow = BudgetVec::new(budget)?;
            for (nth, &state) in today.iter().enumerate() {
                budget.poll_periodically(nth)?;
                for next in self.successors(state) {
                    let uneaten = || State { fish: self.life(state.fish), ..next };
                    let has_won = match self.flaw {
                        Flaw::ComparesBeforeEating => is_won(uneaten(), day),
                        // A test that shows this on the last day shows it for every day too.
                        Flaw::AlsoComparesBeforeEating if day == self.days => {
                            is_won(uneaten(), day) || is_won(next, day)
                        }
                        _ => is_won(next, day),
                    };
                    if has_won {
                        return Ok(true);
                    }
                    if day < self.days && seen.insert(&self.key(next), budget)?.1 {
                        tomorrow.push(next)?;
                    }
                }
            }
            if let Flaw::Beam(width) = self.flaw {
                tomorrow.sort_by_key(|state| self.distance(state.fish));
                tomorrow.truncate(width);
            }
            today = tomorrow;
        }
        Ok(false)
    }

    fn descend(
        &self,
        state: State,
        day: u64,
        seen: &mut StateStore,
        is_won: &mut impl FnMut(State, u64) -> bool,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if is_won(state, day) {
            return Ok(true);
        }
        if day < self.days && seen.insert(&self.key(state), budget)?.1 {
            for next in self.successors(state) {
                if self.descend(next, day + 1, seen, is_won, budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// What the visited set holds of a state.
    fn key(&self, State { fish, urchin, before }: State) -> [u64; 2] {
        let (urchin, before) = (urchin as u64, before as u64);
        match self.flaw {
            Flaw::SeenByBoard => [fish, 0],
            Flaw::SeenByUrchin => [0, urchin],
            Flaw::KeyDropsTopBits => [fish << 6, urchin],
            Flaw::KeyIn32Bits => [fish << 32, urchin],
            Flaw::KeyInFloat => [(fish as f64).to_bits(), urchin],
            Flaw::KeyMixesUrchinIn => [fish ^ urchin, 0],
            Flaw::KeyDrawsUrchin => [fish | 1 << urchin, 0],
            Flaw::UrchinNeverTurnsBack => [fish, before << 6 | urchin],
            _ => [fish, urchin],
        }
    }

    pub fn successors(&self, state: State) -> impl Iterator<Item = State> {
        let State { fish, urchin: from, before } = state;
        let untouched = self.life(fish);
        self.steps[from].iter().filter_map(move |&urchin| {
            let cell = 1 << urchin;
            let grown = match self.flaw {
                Flaw::UrchinCountsAsFish => self.life(fish | cell),
                _ if self.erase_first && fish & cell != 0 => self.life(fish & !cell),
                _ => untouched,
            };
            let next = match self.flaw {
                Flaw::NeverEats => grown,
                Flaw::EatsOldCell => grown & !(1 << from),
                _ => grown & !cell,
            };
            let is_pruned = match self.flaw {
                Flaw::UrchinAvoidsFish => fish & cell != 0,
                Flaw::UrchinNeverTurnsBack => urchin == before && urchin != from,
                Flaw::StopsWhenStill => next == fish,
                Flaw::OnlyApproaches => self.distance(next) > self.distance(fish),
                _ => false,
            };
            (!is_pruned).then_some(State { fish: next, urchin, before: from })
        })
    }

    fn life(&self, fish: u64) -> u64 {
        use Flaw::{BoardWrapsRound, CountsInTwoBits, RowsRunTogether, UpdatesInPlace};
        if matches!(self.flaw, BoardWrapsRound | RowsRunTogether | UpdatesInPlace | CountsInTwoBits)
        {
            return self.life_by_cells(fish);
        }
        let row = |nth: usize| fish >> (nth * self.side) & ((1 << self.side) - 1);
        let rows = &mut std::array::from_fn::<_, 8, _>(row)[..self.side];
        life::step(rows);
        packed(rows)
    }

    fn life_by_cells(&self, fish: u64) -> u64 {
        let mut next = fish;
        for (cell, &neighbours) in self.neighbours.iter().enumerate() {
            let counted = if self.flaw == Flaw::UpdatesInPlace { next } else { fish };
            let count = (counted & neighbours).count_ones();
            let count = if self.flaw == Flaw::CountsInTwoBits { count % 4 } else { count };
            let lives = count == 3 || (count == 2 && fish >> cell & 1 == 1);
            next = next & !(1 << cell) | u64::from(lives) << cell;
        }
        next
    }

    fn distance(&self, fish: u64) -> u32 {
        (fish ^ self.target).count_ones()
    }
}

fn neighbours(size: Size, cell: Cell, flaw: Flaw) -> u64 {
    let around = Move::STEPS.map(Move::offset).into_iter().chain(DIAGONALS);
    let neighbour = |(down, right): (i32, i32)| match flaw {
        Flaw::RowsRunTogether => {
            let shift = down * size.cols as i32 + right;
            size.index(cell).checked_add_signed(shift as isize).filter(|&at| at < size.area())
        }
        _ => shifted(size, cell, (down, right), flaw == Flaw::BoardWrapsRound),
    };
    around.filter_map(neighbour).fold(0, |all, at| all | 1 << at)
}

/// The number of the cell at this offset from `cell`.
fn shifted(size: Size, cell: Cell, (down, right): (i32, i32), wraps: bool) -> Option<usize> {
    let along = |at: u32, offset: i32| match wraps {
        true => (at + size.rows).wrapping_add_signed(offset) % size.rows,
        false => at.wrapping_add_signed(offset),
    };
    let to = Cell::new(along(cell.row, down), along(cell.col, right));
    size.contains(to).then(|| size.index(to))
}
