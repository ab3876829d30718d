//! The tests that every suite for Fishy Study has.
//!
//! A random target is almost never reachable. So the start is chosen first, and then a target among
//! the boards that it leads to.

use std::cmp::Reverse;

use super::mutant::{Flaw, Mutant, packed};
use super::survey::Survey;
use super::test_inputs::{FishyInput, MAX_DAYS, MAX_STATES};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Made, Recipe};
use crate::generate::{Arrival, Dice};
use crate::model::{Cell, Move, Size};
use crate::puzzles::fishy::rules::{Fishy, Options, State};
use crate::search::{Budget, Rules, Stop};

/// Life is chaotic, so starts are ranked by their states after a few days, which is cheap. Only
/// the best are then surveyed in full.
const CLIMBING_DAYS: u64 = 5;
const CLIMBING_STEPS_PER_CELL: usize = 40;
const FINALISTS: usize = 60;
/// A step that loses this many millionths of the states is kept half of the time.
const TEMPERATURE: u64 = 40_000;
/// How many targets are tried, for one that a wide beam misses.
const MISLEADING_TRIES: usize = 40;

/// Wins that a pruning by common sense would miss: the fish of a full-size board, with a byte for
/// each row, and the urchin's walk from the first cell, which takes every day.
const EXTREMES: &[(&str, &str, u64, &str)] = &[
    ("fast-growth", "The fish more than double in a day.", 0xFF << 32, "R"),
    ("long-growth", "Five fish become many.", 0x08_0C_18 << 24, "RDRDRLRL"),
    ("fast-decline", "A full board all but empties in a day.", u64::MAX, "D"),
    ("dense-target", "Most cells of the target have a fish.", 0x49DB_0092_DB00_92DB, "R"),
    ("symmetric", "The start is its own mirror image.", 0x0D0A_070A, "RRD"),
    ("symmetric", "The start is its own mirror image.", 0x0D0A_070A, "DDR"),
    ("still-life", "No fish changes until the last day.", 0x30_30 << 32, "RDRDRDRD"),
    ("oscillator", "The board repeats until the last day.", 0x1C << 48, "DDDDDDRR"),
];

pub struct Recipes {
    pub options: Options,
    /// The most days that any input has.
    pub max_days: u64,
}

/// How a test's target is related to its start.
#[derive(Clone, Copy)]
enum Target {
    /// One walk leads to it, on the last day.
    OneWalk,
    /// So does this one, through boards that look less like it than most do.
    Misleading,
    /// It differs in one cell from a board of the last day.
    OneCellOff,
    /// That cell is the one with this number, if that puts the target out of reach.
    CellOff(u32),
    OneDayLate,
}

impl Recipes {
    pub fn all(&self) -> Vec<Recipe<'_>> {
        let one_walk = "One walk wins, on the last day.";
        let misleading = "One walk wins, through boards that look little like the target.";
        let one_cell = "The target is one cell away from a board of the last day.";
        let one_day = "The target comes a day too late.";
        let heavy = [
            ("most-states-no", one_cell, Target::OneCellOff, 8),
            ("most-states-yes", misleading, Target::Misleading, 8),
            ("most-states-late", one_day, Target::OneDayLate, 8),
            ("most-states-yes", one_walk, Target::OneWalk, 8),
            ("most-states-yes", misleading, Target::Misleading, 7),
        ];
        let heavy = heavy.map(|(name, about, target, side)| {
            Recipe::heavy(
                name,
                format!("As many states as could be found. {about}"),
                move |dice, budget| {
                    self.with_target(self.crowded(side, dice, budget)?, target, dice, budget)
                },
            )
        });
        let light = [
            ("every-walk", "Every walk has to be tried.", Target::OneCellOff, 8, 8, [4, 3]),
            ("first-cell", one_cell, Target::CellOff(0), 8, 3, [2, 5]),
            ("last-cell", one_cell, Target::CellOff(63), 8, 8, [1, 1]),
            ("corner-yes", one_walk, Target::OneWalk, 8, 8, [7, 7]),
            ("corner-no", one_day, Target::OneDayLate, 8, 7, [0, 7]),
            ("edge-yes", one_walk, Target::OneWalk, 6, 7, [5, 2]),
            ("few-days", one_walk, Target::OneWalk, 8, 4, [3, 4]),
            ("small-yes", one_walk, Target::OneWalk, 5, 8, [1, 3]),
            ("small-no", one_cell, Target::OneCellOff, 4, 8, [2, 0]),
            ("one-walk", misleading, Target::Misleading, 8, 8, [6, 0]),
            ("one-walk", one_walk, Target::OneWalk, 7, 6, [0, 0]),
        ];
        let light = light.map(|(name, about, target, side, days, [row, col])| {
            Recipe::light(name, about, move |dice, budget| {
                let level = self.lively(side, days, Cell::new(row, col), dice, budget)?;
                self.with_target(level, target, dice, budget)
            })
        });
        let extremes = EXTREMES.iter().map(|&(name, about, fish, moves)| {
            Recipe::light(name, about, move |_, _| {
                Ok(FishyInput::walked(fish, moves, self.options.erase_first).boxed())
            })
        });
        heavy.into_iter().chain(extremes).chain(light).collect()
    }

    pub fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        self.with_target(self.crowded(size.rows, dice, budget)?, Target::OneCellOff, dice, budget)
    }

    /// A level whose target is still its start.
    pub fn random_start(
        &self,
        side: u32,
        written_days: u64,
        urchin: Cell,
        dice: &mut Dice,
    ) -> Fishy {
        let density = dice.between(15, 60);
        let row = |_| (0..side).map(|col| u64::from(dice.percent(density)) << col).sum();
        let start = State { fish: (0..side).map(row).collect(), urchin };
        Fishy { target: start.fish.clone(), start, written_days, options: self.options }
    }

    /// A start from which the urchin, in the middle, can reach many states.
    fn crowded(&self, side: u32, dice: &mut Dice, budget: &Budget) -> Result<Fishy, Stop> {
        let middle = Cell::new(dice.side((side - 1) / 2, side / 2), side / 2);
        let states = |level: &Fishy, days: u64| {
            Survey::of(level, days.min(self.max_days), budget).map(|survey| survey.states())
        };
        let mut current = (0, self.random_start(side, self.max_days, middle, dice));
        let mut tried = Vec::new();
        for _ in 0..CLIMBING_STEPS_PER_CELL * current.1.size().area() {
            let mut level = current.1.clone();
            let Cell { row, col } = dice.cell(level.size());
            level.start.fish[row as usize] ^= 1 << col;
            let next = (states(&level, CLIMBING_DAYS)?, level);
            if next.0 >= dice.floor(current.0, TEMPERATURE) {
                current = next.clone();
            }
            tried.push(next);
        }
        tried.sort_by_key(|(states, level)| (Reverse(*states), packed(&level.start.fish)));
        tried.dedup_by_key(|(_, level)| packed(&level.start.fish));
        tried.truncate(FINALISTS);
        for (rating, level) in &mut tried {
            *rating = states(level, MAX_DAYS)?;
        }
        Ok(tried.into_iter().max_by_key(|(states, _)| *states).expect("it has tried some").1)
    }

    /// A light start, from which new boards keep coming until after the last day.
    fn lively(
        &self,
        side: u32,
        written_days: u64,
        urchin: Cell,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Fishy, Stop> {
        loop {
            let level = self.random_start(side, written_days, urchin, dice);
            let days = days_of(&level) as u32;
            let survey = Survey::of(&level, days_of(&level) + 1, budget)?;
            let has_one_walk =
                |length| survey.boards().any(|it| it.1 == Arrival { length, ways: 1 });
            if survey.states_by(days) <= MAX_STATES && has_one_walk(days) && has_one_walk(days + 1)
            {
                return Ok(level);
            }
        }
    }

    /// `level` with such a target, or with the nearest thing to one that its start allows.
    fn with_target(&self, level: Fishy, target: Target, dice: &mut Dice, budget: &Budget) -> Made {
        let days = days_of(&level) + u64::from(matches!(target, Target::OneDayLate));
        let survey = Survey::of(&level, days, budget)?;
        let rarity = |arrival: Arrival| (arrival.length, arrival.ways == 1);
        let rarest = survey.boards().map(|(_, arrival)| rarity(arrival)).max();
        let rare = survey.boards().filter(|&(_, arrival)| Some(rarity(arrival)) == rarest);
        let rare = Vec::from_iter(rare.map(|(fish, _)| fish));
        let mut fish = dice.pick(&rare);
        match target {
            Target::OneWalk | Target::OneDayLate => {}
            Target::OneCellOff => {
                let near = (0..level.size().area()).map(|cell| fish ^ 1 << cell);
                let near = Vec::from_iter(near.filter(|&fish| survey.arrival(fish).is_none()));
                fish = near.get(dice.index(near.len())).copied().unwrap_or(fish);
            }
            Target::CellOff(cell) => {
                let mut near = rare.iter().map(|fish| fish ^ 1 << cell);
                fish = near.find(|&fish| survey.arrival(fish).is_none()).unwrap_or(fish);
            }
            Target::Misleading => {
                let beam = Flaw::Beam(survey.states_by(days.saturating_sub(1) as u32) as usize / 2);
                for _ in 0..MISLEADING_TRIES {
                    let aimed = FishyInput::of(&level, fish).level(self.options);
                    if Mutant::new(&aimed, beam, Move::STEPS).solve(budget)? == Some(false) {
                        break;
                    }
                    fish = dice.pick(&rare);
                }
            }
        }
        Ok(FishyInput::of(&level, fish).boxed())
    }
}

pub fn days_of(level: &Fishy) -> u64 {
    level.horizon().expect("the examiner has a limit on days")
}
