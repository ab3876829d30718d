//! Generating fishy levels. Only the start is mutated. The target is chosen last, among the boards
//! that the start leads to, because a random one is almost never reachable.

use std::cmp::Reverse;

use super::rules::{DayLimit, Fishy, Options, State};
use super::{life, parse};
use crate::generate::{
    Arrival, Candidate, Dice, Evaluator, Generator, Rating, SearchSpace, Spec, VisitedStates,
    fingerprint,
};
use crate::model::{Cell, Size};
use crate::search::{Budget, Rules, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(5, 5),
    pieces: None,
    space,
    candidate: |spec, dice, budget| Ok(Box::new(FishyCandidate::new(spec, dice, budget)?)),
    input_fingerprint: Some(|input, settings, budget| {
        // The same boards with other days are another test, and may have another answer.
        let level = parse::read(input, settings)?;
        Ok(fingerprint_of(&level, budget)? ^ level.written_days)
    }),
};

const MAX_SIDE: u32 = 64;
/// The contest's day limit. A level keeps to it unless the spec asks for a longer solution.
const CONTEST_DAYS: u64 = 8;

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    spec.check_max_side(MAX_SIDE)?;
    let (Size { rows, cols }, cells) = (spec.size, spec.size.area() as u64);
    if rows != cols {
        return Err(format!("a fishy board is square, and {} is not", spec.size));
    }
    let boards = 2u64.saturating_pow(cells as u32);
    let positions = boards.saturating_mul(cells);
    let options = Options::new(&spec.settings);
    Ok(SearchSpace {
        longest: match options.days {
            _ if cells == 1 && !options.may_wait => 0,
            DayLimit::AtMost(days) => days.min(positions),
            DayLimit::AsWritten | DayLimit::Any => positions,
        },
        candidate_count: positions.saturating_mul(boards),
        // Exploring a limited number of days can't show that a target is never reached.
        is_huge: spec.unsolvable && options.days == DayLimit::Any,
        max_explored: 1 << 15,
        body_bytes: 2 * (spec.size.area() + rows as usize) + 32,
    })
}

struct FishyCandidate {
    level: Fishy,
    /// How many days ahead the target is looked for.
    max_depth: u64,
    /// How many spare days the level allows beyond its shortest solution, up to `CONTEST_DAYS`.
    slack: u64,
    /// Breaks ties between targets.
    salt: u64,
    /// Every board that the start leads to, in the order found.
    boards: VisitedStates,
    scratch: State,
    undo: Undo,
}

/// What it takes to reverse the last mutation.
#[derive(Default)]
struct Undo {
    urchin: Cell,
    toggled: Option<Cell>,
}

impl FishyCandidate {
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let (size, options) = (spec.size, Options::new(&spec.settings));
        let density = dice.between(20, 50);
        let row = |_| (0..size.cols).map(|col| u64::from(dice.percent(density)) << col).sum();
        let start = State { fish: (0..size.rows).map(row).collect(), urchin: dice.cell(size) };
        let min_length = spec.target_length();
        let max_depth = min_length
            + dice.below(CONTEST_DAYS.min(spec.max_moves()).saturating_sub(min_length) + 1);
        let (max_depth, written_days) = match options.days {
            DayLimit::AtMost(days) if spec.unsolvable => (days.saturating_add(1), days),
            DayLimit::AtMost(days) => (max_depth.min(days), days),
            DayLimit::AsWritten | DayLimit::Any => (max_depth, max_depth.min(CONTEST_DAYS)),
        };
        let mut level = Fishy { start: start.clone(), target: start.fish, written_days, options };
        let mut scratch = level.start.clone();
        for _ in 0..dice.below(written_days.min(CONTEST_DAYS) + 1) {
            level.step(&mut scratch, dice.pick(level.moves()));
        }
        level.target.copy_from_slice(&scratch.fish);
        if spec.unsolvable {
            toggle(&mut level.target, dice.cell(size));
        }
        let (slack, salt, undo) = (dice.below(3), dice.word(), Default::default());
        Ok(Self {
            level,
            max_depth,
            slack,
            salt,
            boards: VisitedStates::new(budget)?,
            scratch,
            undo,
        })
    }

    /// Fills `boards` with the boards that can be reached within `max_depth` days.
    fn explore(&mut self, evaluator: &mut Evaluator) -> Result<(), Stop> {
        let Self { level, boards, scratch, .. } = self;
        // A target that can't be reached, so that no win ends the search: Life never fills a board.
        level.target.fill(u64::MAX);
        boards.clear(level.side())?;
        boards.add(&level.start.fish, Arrival { length: 0, ways: 1 })?;
        scratch.fish.copy_from_slice(&level.start.fish);
        scratch.urchin = level.start.urchin;
        let visit = |step: &Step<_>, state: &State, arrival| match step {
            Step::On => boards.add(&state.fish, arrival),
            _ => Ok(()),
        };
        evaluator.explore(level, scratch, self.max_depth, visit).map(drop)
    }

    /// Makes the target the board that takes longest to reach, and returns how many days it takes.
    /// It skips an empty board, and the one that Life would make on that day without the urchin.
    fn choose_target(&mut self, unique: bool) -> Option<u64> {
        let (without_urchin, mut day) = (&mut self.scratch.fish, 0);
        without_urchin.copy_from_slice(&self.level.start.fish);
        let mix = |hash: u64, row: &u64| (hash ^ row).wrapping_mul(self.salt | 1).rotate_left(32);
        let fish = &mut [0; MAX_SIDE as usize][..self.level.target.len()];
        let targets = (1..self.boards.len()).filter_map(|nth| {
            let Arrival { length, ways } = self.boards.read(nth, fish);
            (std::mem::replace(&mut day, length)..length).for_each(|_| life::step(without_urchin));
            let is_target = (ways == 1 || !unique)
                && *fish != **without_urchin
                && fish.iter().any(|&row| row != 0);
            is_target.then(|| (length, Reverse(ways), fish.iter().fold(0, mix), nth))
        });
        let (.., best) = targets.max()?;
        Some(self.boards.read(best, &mut self.level.target).length.into())
    }
}

fn toggle(fish: &mut [u64], cell: Cell) {
    fish[cell.row as usize] ^= 1 << cell.col;
}

impl Candidate for FishyCandidate {
    fn mutate(&mut self, dice: &mut Dice) {
        let (cell, start) = (dice.cell(self.level.size()), &mut self.level.start);
        self.undo = Undo { urchin: start.urchin, toggled: Some(cell).filter(|_| dice.percent(85)) };
        match self.undo.toggled {
            Some(cell) => toggle(&mut start.fish, cell),
            None => start.urchin = cell,
        }
    }

    fn undo(&mut self) {
        self.level.start.urchin = self.undo.urchin;
        if let Some(cell) = self.undo.toggled {
            toggle(&mut self.level.start.fish, cell);
        }
    }

    /// An unsolvable level is a near miss: its target comes one day too late.
    fn rate(&mut self, evaluator: &mut Evaluator, _: u64) -> Result<Rating, Stop> {
        self.explore(evaluator)?;
        let spec = evaluator.spec;
        let Some(length) = self.choose_target(spec.unique) else { return Ok(Rating::UNUSABLE) };
        self.level.written_days = match self.level.options.days {
            DayLimit::AtMost(days) => days,
            _ if spec.unsolvable => length - 1,
            _ => length.max(CONTEST_DAYS.min(length + self.slack)),
        };
        let is_in_time = length <= self.level.written_days;
        Ok(Rating { length, flaws: (is_in_time == spec.unsolvable).into() })
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    fn fingerprint(&self, budget: &Budget) -> Result<u64, Stop> {
        fingerprint_of(&self.level, budget)
    }
}

fn fingerprint_of(level: &Fishy, budget: &Budget) -> Result<u64, Stop> {
    let Fishy { start, target, .. } = level;
    let bit = |rows: &[u64], cell: Cell| rows[cell.row as usize] >> cell.col & 1;
    let mark = |cell| {
        bit(&start.fish, cell) | bit(target, cell) << 1 | u64::from(cell == start.urchin) << 2
    };
    fingerprint(level.size(), mark, Some(|mark| mark), budget)
}
