//! Drafts of fishy levels. The target is chosen last, among the boards that the start leads to.

use std::cmp::Reverse;

use super::rules::{Days, Fishy, Options, State};
use super::{life, parse};
use crate::generate::{
    Arrival, Candidate, Dice, Evaluator, Generator, Pattern, Rating, SearchSpace, Spec,
    VisitedStates,
};
use crate::model::{Cell, Size};
use crate::search::{Budget, Rules, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(5, 5),
    pieces: None,
    space,
    candidate: |spec, dice, budget| Ok(Box::new(FishyCandidate::new(spec, dice, budget)?)),
};

const MAX_SIDE: u32 = 64;
/// A level keeps to the contest's limit unless it is ordered to be longer.
const CONTEST_DAYS: u64 = 8;

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    spec.limit_sides(MAX_SIDE)?;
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
            Days::AtMost(days) => days.min(positions),
            Days::AsWritten | Days::Any => positions,
        },
        candidate_count: positions.saturating_mul(boards),
        // No survey shows that a target is out of reach for ever.
        is_huge: spec.unsolvable && options.days == Days::Any,
        max_explored: 1 << 15,
    })
}

struct FishyCandidate {
    level: Fishy,
    /// How many days ahead the target is looked for.
    reach: u64,
    /// How many more days than it needs the level allows, if the contest does.
    slack: u64,
    /// Breaks ties between targets.
    salt: u64,
    boards: VisitedStates,
    scratch: State,
    /// The urchin before the last tweak, and the cell that it changed.
    before: (Cell, Option<Cell>),
}

impl FishyCandidate {
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let (size, options) = (spec.size, Options::new(&spec.settings));
        let density = dice.between(20, 50);
        let row = |_| (0..size.cols).map(|col| u64::from(dice.percent(density)) << col).sum();
        let start = State { fish: (0..size.rows).map(row).collect(), urchin: dice.cell(size) };
        let least = spec.target_length();
        let reach =
            least + dice.below(CONTEST_DAYS.min(spec.max_moves()).saturating_sub(least) + 1);
        let (reach, written_days) = match options.days {
            Days::AtMost(days) if spec.unsolvable => (days.saturating_add(1), days),
            Days::AtMost(days) => (reach.min(days), days),
            Days::AsWritten | Days::Any => (reach, reach.min(CONTEST_DAYS)),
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
        let (slack, salt, before) = (dice.below(3), dice.word(), Default::default());
        Ok(Self { level, reach, slack, salt, boards: VisitedStates::new(budget)?, scratch, before })
    }

    /// Fills `boards`.
    fn explore(&mut self, evaluator: &mut Evaluator) -> Result<(), Stop> {
        let Self { level, boards, scratch, .. } = self;
        // Life never fills a board, or anything beyond it.
        level.target.fill(u64::MAX);
        boards.clear(level.side());
        boards.add(&level.start.fish, Arrival { length: 0, ways: 1 })?;
        scratch.fish.copy_from_slice(&level.start.fish);
        scratch.urchin = level.start.urchin;
        let see = |step: &Step<_>, state: &State, arrival| match step {
            Step::On => boards.add(&state.fish, arrival),
            _ => Ok(()),
        };
        evaluator.explore(level, scratch, self.reach, see).map(drop)
    }

    /// Sets the target, and gives the day on which it is first reached. An empty board is no
    /// target, and nor is the one that Life would make on that day without the urchin.
    fn choose_target(&mut self, unique: bool) -> Option<u64> {
        let (untouched, mut day) = (&mut self.scratch.fish, 0);
        untouched.copy_from_slice(&self.level.start.fish);
        let boards = (1..self.boards.len()).map(|nth| self.boards.get(nth));
        let candidates = boards.filter(|&(fish, Arrival { length, ways })| {
            (std::mem::replace(&mut day, length)..length).for_each(|_| life::step(untouched));
            (ways == 1 || !unique) && fish != untouched && fish.iter().any(|&row| row != 0)
        });
        let mix = |hash: u64, row: &u64| (hash ^ row).wrapping_mul(self.salt | 1).rotate_left(32);
        let (fish, arrival) = candidates.max_by_key(|(fish, arrival)| {
            (arrival.length, Reverse(arrival.ways), fish.iter().fold(0, mix))
        })?;
        self.level.target.copy_from_slice(fish);
        Some(arrival.length.into())
    }
}

fn toggle(fish: &mut [u64], cell: Cell) {
    fish[cell.row as usize] ^= 1 << cell.col;
}

impl Candidate for FishyCandidate {
    fn mutate(&mut self, dice: &mut Dice) {
        let (cell, start) = (dice.cell(self.level.size()), &mut self.level.start);
        self.before = (start.urchin, Some(cell).filter(|_| dice.percent(85)));
        match self.before.1 {
            Some(cell) => toggle(&mut start.fish, cell),
            None => start.urchin = cell,
        }
    }

    fn undo(&mut self) {
        self.level.start.urchin = self.before.0;
        if let Some(cell) = self.before.1 {
            toggle(&mut self.level.start.fish, cell);
        }
    }

    /// An unsolvable level is a near miss: its target comes one day too late.
    fn rate(&mut self, evaluator: &mut Evaluator, _: u64) -> Result<Rating, Stop> {
        self.explore(evaluator)?;
        let spec = evaluator.spec;
        let Some(length) = self.choose_target(spec.unique) else { return Ok(Rating::USELESS) };
        self.level.written_days = match self.level.options.days {
            Days::AtMost(days) => days,
            _ if spec.unsolvable => length - 1,
            _ => length.max(CONTEST_DAYS.min(length + self.slack)),
        };
        let is_in_time = length <= self.level.written_days;
        Ok(Rating { length, flaws: (is_in_time == spec.unsolvable).into() })
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    fn pattern(&self) -> Pattern {
        let Fishy { start, target, .. } = &self.level;
        let bit = |rows: &[u64], cell: Cell| rows[cell.row as usize] >> cell.col & 1;
        let mark = |cell| {
            bit(&start.fish, cell) | bit(target, cell) << 1 | u64::from(cell == start.urchin) << 2
        };
        Pattern::new(self.level.size(), mark, Some(|mark| mark))
    }
}
