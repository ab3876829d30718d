//! The mistakes that programs for Fishy Study make, and the tests that every suite has.
//!
//! A random target is almost never reachable. So the start is chosen first, and then a target among
//! the boards that it leads to.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::mutant::{self, Flaw, Mutant, packed};
use super::survey::Survey;
use super::test_inputs::{self, FishyInput, MAX_DAYS, MAX_SIDE, MAX_STATES};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe, move_orders};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::{Arrival, Dice};
use crate::model::{Cell, Move, Size};
use crate::puzzles::fishy::parse;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options, State};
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

/// Each has the fewest days in which it surely shows.
const FLAWS: &[(Flaw, u64, &str, &str)] = &[
    (Flaw::SwapsRowAndColumn, 1, "swaps-row-and-column", "reads the urchin's column first"),
    (Flaw::EatsAtStart, 0, "eats-at-start", "removes a fish that starts under the urchin"),
    (Flaw::NeverEats, 1, "never-eats", "doesn't empty the urchin's cell after Life's step"),
    (Flaw::EatsOldCell, 1, "eats-old-cell", "empties the cell that the urchin has left"),
    (Flaw::UrchinCountsAsFish, 1, "urchin-counts-as-fish", "counts the urchin as a neighbour"),
    (Flaw::UrchinStepsDiagonally, 1, "urchin-steps-diagonally", "gives the urchin eight steps"),
    (Flaw::UrchinWrapsRound, 1, "urchin-wraps-round", "lets the urchin wrap round the edge"),
    (Flaw::UrchinAvoidsFish, 1, "urchin-avoids-fish", "never lets the urchin step onto a fish"),
    (Flaw::UrchinNeverTurnsBack, 2, "urchin-never-turns-back", "never undoes a step"),
    (Flaw::BoardWrapsRound, 1, "board-wraps-round", "plays Life on a torus"),
    (Flaw::RowsRunTogether, 1, "rows-run-together", "shifts a row's last cell into the next row"),
    (Flaw::UpdatesInPlace, 1, "updates-in-place", "counts neighbours on a half-updated board"),
    (Flaw::CountsInTwoBits, 1, "counts-in-two-bits", "takes seven neighbours for three"),
    (Flaw::BoardIn32Bits, 0, "board-in-32-bits", "compares only the first 32 cells"),
    (Flaw::SkipsDayZero, 0, "skips-day-zero", "doesn't compare the start with the target"),
    (Flaw::OnlyLastDay, 1, "only-last-day", "wants the target on the last day, and no sooner"),
    (Flaw::OneDayTooFew, 1, "one-day-too-few", "stops a day early"),
    (Flaw::OneDayTooMany, 0, "one-day-too-many", "lets one more day pass"),
    (Flaw::ComparesBeforeEating, 1, "compares-before-eating", "compares before the urchin eats"),
    (Flaw::AlsoComparesBeforeEating, 1, "compares-twice", "compares both before and after eating"),
    (Flaw::IgnoresUrchinCell, 0, "ignores-urchin-cell", "doesn't compare the urchin's cell"),
    (Flaw::AllowsExtraFish, 0, "allows-extra-fish", "accepts fish that the target lacks"),
    (Flaw::StopsWhenStill, 3, "stops-when-still", "gives up once a day has changed no fish"),
    (Flaw::OnlyApproaches, 2, "only-approaches", "drops boards that get less like the target"),
    (Flaw::Beam(1000), 8, "beam-search", "keeps only the 1,000 likeliest states of each day"),
    (Flaw::SeenByBoard, 3, "seen-by-board", "leaves the urchin out of its visited set"),
    (Flaw::SeenByUrchin, 4, "seen-by-urchin", "leaves the fish out of its visited set"),
    (Flaw::KeyDropsTopBits, 5, "key-drops-top-bits", "packs 64 cells and the urchin into 64 bits"),
    (Flaw::KeyIn32Bits, 5, "key-in-32-bits", "keys a state by only its first 32 cells"),
    (Flaw::KeyInFloat, 5, "key-in-float64", "keys a state by a number with 53 bits"),
    (Flaw::KeyDrawsUrchin, 5, "key-draws-urchin", "keys a state as if the urchin were a fish"),
    (Flaw::KeyMixesUrchinIn, 5, "key-mixes-urchin-in", "keys a state by its fish XOR its urchin"),
    (Flaw::DepthFirstForgetsDay, 6, "depth-first-forgets-day", "never revisits a state sooner"),
];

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

pub struct FishyExaminer {
    settings: Settings,
    options: Options,
    /// The most days that any input has.
    max_days: u64,
    mutants: Vec<(Flaw, [Move; 4], Mistake)>,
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

impl FishyExaminer {
    pub fn boxed(settings: &Settings) -> Result<Box<dyn Examiner>, String> {
        let options = Options::new(settings);
        let max_days = match options.days {
            DayLimit::AsWritten => MAX_DAYS,
            DayLimit::AtMost(days) if days <= MAX_DAYS => days,
            _ => {
                return Err(format!(
                    "a contest has at most {MAX_DAYS} days, since each one more takes a program \
                     up to four times as long"
                ));
            }
        };
        let flaws =
            FLAWS.iter().map(|&(flaw, days, name, about)| (flaw, days, Mistake::new(name, about)));
        let mut mutants = Vec::new();
        for (flaw, days, mistake) in rule_variants(options).into_iter().chain(flaws) {
            let orders = match flaw {
                _ if days > max_days => Vec::new(),
                // Which of two states hides the other depends on which is found first.
                Flaw::SeenByBoard
                | Flaw::SeenByUrchin
                | Flaw::KeyDropsTopBits
                | Flaw::KeyIn32Bits
                | Flaw::KeyInFloat
                | Flaw::KeyDrawsUrchin
                | Flaw::KeyMixesUrchinIn
                | Flaw::DepthFirstForgetsDay => move_orders().collect(),
                _ => vec![Move::STEPS],
            };
            mutants.extend(orders.into_iter().map(|order| (flaw, order, mistake.clone())));
        }
        Ok(Box::new(Self { settings: settings.clone(), options, max_days, mutants }))
    }

    fn read(&self, input: &str) -> Result<Fishy, ReadError> {
        Ok(parse::read(Lines::of(input), &self.settings)?)
    }

    /// A level whose target is still its start.
    fn random_start(&self, side: u32, written_days: u64, urchin: Cell, dice: &mut Dice) -> Fishy {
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

fn days_of(level: &Fishy) -> u64 {
    level.horizon().expect("the examiner has a limit on days")
}

fn rule_variants(options: Options) -> Vec<(Flaw, u64, Mistake)> {
    let Options { origin, may_wait, erase_first, days } = options;
    let about = format!("counts the urchin's row and column from {}", 1 - origin);
    let counting = Mistake::new(format!("origin={}", 1 - origin), about);
    let wait = match may_wait {
        true => Mistake::new("wait=no", "never lets the urchin stay"),
        false => Mistake::new("wait=yes", "lets the urchin stay"),
    };
    let erase = match erase_first {
        true => Mistake::new("erase=after", "counts the fish on the urchin's new cell"),
        false => {
            Mistake::new("erase=both", "empties the urchin's cell before it counts neighbours")
        }
    };
    let mut variants = vec![
        (Options { origin: 1 - origin, ..options }, 1, counting),
        (Options { may_wait: !may_wait, ..options }, 1, wait),
        (Options { erase_first: !erase_first, ..options }, 1, erase),
        (
            Options { days: DayLimit::Any, ..options },
            0,
            Mistake::new("days=any", "has no day limit"),
        ),
    ];
    if days != DayLimit::AsWritten {
        let mistake = Mistake::new("days-as-written", "takes the day limit from the input");
        variants.push((Options { days: DayLimit::AsWritten, ..options }, 0, mistake));
    }
    variants.into_iter().map(|(rules, days, mistake)| (Flaw::Rules(rules), days, mistake)).collect()
}

/// The boards that `program` compares with its target.
fn boards_of(program: &Mutant, budget: &Budget) -> Result<BTreeSet<u64>, Stop> {
    let mut boards = Vec::new();
    let note = |state: mutant::State| {
        boards.push(state.fish);
        false
    };
    program.search(note, budget)?;
    Ok(BTreeSet::from_iter(boards))
}

impl Examiner for FishyExaminer {
    fn mutants(&self) -> Vec<Mistake> {
        self.mutants.iter().map(|(.., mistake)| mistake.clone()).collect()
    }

    fn rejected(
        &self,
        input: &str,
        mutants: &[usize],
        budget: &Budget,
    ) -> Result<Vec<usize>, ReadError> {
        let level = self.read(input)?;
        let wrong = Mutant::right(&level).solve(budget)?.map(|right| !right);
        let mut rejected = Vec::new();
        for &nth in mutants {
            let (flaw, order, _) = self.mutants[nth];
            let answer = Mutant::new(&level, flaw, order).solve(budget)?;
            rejected.extend((answer == wrong).then_some(nth));
        }
        Ok(rejected)
    }

    fn limits(&self) -> Vec<Limit> {
        let moves = Move::steps(self.options.may_wait).len() as u64;
        let walks = (0..=self.max_days as u32).map(|days| moves.pow(days)).sum();
        let side = Limit::new("rows", MAX_SIDE.into());
        let days = Limit::new("days", self.max_days);
        let yes = Limit::new("states searched, for a Yes with one winning walk", walks);
        let no = Limit::new("states searched, for No", walks);
        let side = side.rejects(MAX_SIDE.into(), "too-few-rows", "has room for under 8 rows");
        // With fewer days, no program is too slow.
        if self.max_days < MAX_DAYS {
            return vec![side, days, yes, no];
        }
        vec![
            side,
            days.rejects(MAX_DAYS, "too-few-days", "has room for under 8 days"),
            yes.rejects(15_000, "samples-walks", "tries only some of the walks"),
            no.rejects(15_000, "slow-to-refute", "is slow over many states, or short of room"),
        ]
    }

    fn measure(&self, input: &str, budget: &Budget) -> Result<Vec<u64>, ReadError> {
        let level = self.read(input)?;
        let days = days_of(&level);
        let survey = Survey::of(&level, days, budget)?;
        let [yes, no] = match survey.arrival(packed(&level.target)) {
            None => [0, survey.states()],
            Some(Arrival { length, ways: 1 }) if days == u64::from(length) => [survey.states(), 0],
            Some(_) => [0, 0],
        };
        Ok(vec![level.side() as u64, days, yes, no])
    }

    fn aim(
        &self,
        mutant: usize,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Box<dyn TestInput>>, Stop> {
        let (flaw, order, _) = self.mutants[mutant];
        let (side, days) = match flaw {
            Flaw::Beam(_) => (MAX_SIDE, MAX_DAYS),
            Flaw::KeyDropsTopBits | Flaw::KeyInFloat => (MAX_SIDE, dice.between(4, MAX_DAYS)),
            _ => (dice.side(3, MAX_SIDE), dice.up_to(MAX_DAYS)),
        };
        let size = Size::new(side, side);
        if matches!(flaw, Flaw::IgnoresUrchinCell | Flaw::AllowsExtraFish | Flaw::BoardIn32Bits) {
            return Ok(Some(test_inputs::random(dice, size)));
        }
        let level = self.random_start(side, days, dice.cell(size), dice);
        let days = days_of(&level);
        if Survey::of(&level, days, budget)?.states() > MAX_STATES {
            return Ok(None);
        }
        let right = boards_of(&Mutant::right(&level), budget)?;
        let wrong = boards_of(&Mutant::new(&level, flaw, order), budget)?;
        let disputed = Vec::from_iter(right.symmetric_difference(&wrong));
        let target = disputed.get(dice.index(disputed.len()));
        Ok(target.map(|&&fish| FishyInput::of(&level, fish).boxed()))
    }

    fn recipes(&self) -> Vec<Recipe<'_>> {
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

    fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        self.with_target(self.crowded(size.rows, dice, budget)?, Target::OneCellOff, dice, budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Outcome, solve};

    #[test]
    fn the_survey_and_a_mutant_without_a_flaw_agree_with_the_plain_search() {
        let (dice, budget) = (&mut Dice::new(1, 0), &Budget::new().threads(1));
        let settings = Settings::new(crate::puzzles::fishy::KIND.format.options);
        for _ in 0..400 {
            let size = dice.within(Size::new(MAX_SIDE, MAX_SIDE));
            let text = test_inputs::random(dice, size).text(&settings);
            let mut level = parse::read(Lines::of(&text), &settings).unwrap();
            level.options.may_wait = dice.percent(30);
            level.options.erase_first = dice.percent(30);
            level.written_days = level.written_days.min(6);
            let length = match solve(&level, budget) {
                Outcome::Solved(moves) => Some(moves.len() as u32),
                _ => None,
            };
            let survey = Survey::of(&level, level.written_days, budget).unwrap();
            assert_eq!(survey.arrival(packed(&level.target)).map(|it| it.length), length, "{text}");
            let program = Mutant::right(&level);
            assert_eq!(program.solve(budget).unwrap(), Some(length.is_some()), "{text}");
        }
    }
}
