//! The mistakes that programs for Space Colonizers make, and the tests that every suite has.

use super::boards::{self, MIN_GATED_SIZE, with_mine_last};
use super::limits::MAX_CELLS;
use super::mutant::{BYTES_PER_CELL, Flaw, Mutant};
use super::survey::Survey;
use super::test_inputs::{self, Cases};
use crate::contest::stress::{Board, TestInput};
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::Dice;
use crate::model::{Cell, Size};
use crate::puzzles::colonizers::parse::{self, MAX_STRENGTH};
use crate::puzzles::colonizers::rules::{Colonizers, Options};
use crate::search::{Budget, Stop};

const SIDE: u32 = MAX_CELLS.isqrt() as u32;
const FULL: Size = Size::new(SIDE, SIDE);
const ROW: Size = Size::new(1, MAX_CELLS as u32);
const COLUMN: Size = Size::new(MAX_CELLS as u32, 1);
const SMALL: Size = Size::new(6, 6);
/// Clearing a table of a million cells for so many cases takes seconds.
const MANY_CASES: usize = 150_000;
/// A program may mark a visited cell with the case's number in 8 or 16 bits. Each of these cases,
/// with its columns, comes to cells whose marks are from the first case, or are still 0.
const WRAPS: [(usize, u32); 6] =
    [(0, 40), (255, 8), (256, 16), (65_535, 24), (65_536, 32), (131_071, 48)];
/// About how much memory a case takes while it is made, beside its strengths.
const BYTES_PER_CASE: usize = 128;

const FLAWS: &[(Flaw, &str, &str)] = &[
    (Flaw::SwapsStartAndMine, "swaps-start-and-mine", "reads the mine's place first"),
    (Flaw::SwapsRowAndColumn, "swaps-row-and-column", "reads each place's column first"),
    (Flaw::MissesStartOnMine, "misses-start-on-mine", "wins only by stepping onto the mine"),
    (Flaw::CountsStartTwice, "counts-start-twice", "adds the start's strength twice"),
    (Flaw::NeverGains, "never-gains", "doesn't add a beaten enemy's strength"),
    (Flaw::WinsTies, "wins-ties", "beats an enemy of equal strength"),
    (Flaw::StepsDiagonally, "steps-diagonally", "lets the player step across a corner"),
    (Flaw::RowsRunTogether, "rows-run-together", "steps from a row's end to the next row"),
    (Flaw::ZeroIsCleared, "zero-is-cleared", "takes a strength of 0 to mark a visited cell"),
    (Flaw::NoRevenge, "no-revenge", "leaves out revenge"),
    (Flaw::NoRevengeAtMine, "no-revenge-at-mine", "skips the revenge after the last fight"),
    (Flaw::RevengeAtStart, "revenge-at-start", "lets the start's neighbours take revenge"),
    (Flaw::RevengeOnTies, "revenge-on-ties", "lets an equal enemy take revenge"),
    (Flaw::RevengeBeforeGain, "revenge-before-gain", "checks for revenge before it adds the gain"),
    (Flaw::DiagonalRevenge, "diagonal-revenge", "lets all eight neighbours take revenge"),
    (
        Flaw::DropsBlockedCells,
        "drops-blocked-cells",
        "never comes back to a cell that is too strong",
    ),
    (Flaw::StopsAtWeakest, "stops-at-weakest", "gives up if the weakest border cell is unsafe"),
    (Flaw::DropsUnsafeCells, "drops-unsafe-cells", "forgets the weakest cell if it is unsafe"),
    (Flaw::Signed(32), "sums-in-int32", "adds strengths in 32 bits"),
    (Flaw::Unsigned(32), "sums-in-uint32", "adds strengths in 32 bits without a sign"),
    (Flaw::Float, "sums-in-float64", "keeps strengths in floating point, with 53 bits"),
    (Flaw::Signed(64), "sums-in-int64", "adds strengths in 64 bits"),
    (Flaw::Unsigned(64), "sums-in-uint64", "adds strengths in 64 bits without a sign"),
    (Flaw::CapsAt(MAX_STRENGTH as i128), "caps-at-limit", "caps the player's strength at 10^18"),
    (Flaw::KeepsBorder, "keeps-border", "doesn't empty its heap between cases"),
    (Flaw::KeepsVisited, "keeps-visited", "doesn't clear its visited cells between cases"),
];

pub struct ColonizersExaminer {
    options: Options,
    mutants: Vec<(Flaw, Mistake)>,
}

impl ColonizersExaminer {
    pub fn boxed(settings: &Settings) -> Result<Box<dyn Examiner>, String> {
        let options = Options::new(settings);
        if !options.walk_back {
            return Err("without walking back, a program has to try one path after another, and \
                 none could keep to the contest's limits"
                .into());
        }
        let mine = match options.mine_is_free {
            true => Mistake::new("mine=enemy", "fights the mine"),
            false => Mistake::new("mine=free", "takes the mine without a fight"),
        };
        let walk = Mistake::new("walk-back=no", "never steps onto a cleared cell");
        let mut mutants = vec![
            (Flaw::Rules(Options { walk_back: false, ..options }), walk),
            (Flaw::Rules(Options { mine_is_free: !options.mine_is_free, ..options }), mine),
        ];
        mutants.extend(FLAWS.iter().map(|&(flaw, name, about)| (flaw, Mistake::new(name, about))));
        mutants.retain(|&(flaw, _)| flaw != Flaw::NoRevengeAtMine || !options.mine_is_free);
        Ok(Box::new(Self { options, mutants }))
    }

    /// Shows `visit` each case of `input`, with its survey.
    fn for_each_case(
        &self,
        input: &str,
        budget: &Budget,
        mut visit: impl FnMut(&Colonizers, Survey) -> Result<(), Stop>,
    ) -> Result<(), ReadError> {
        let mut lines = Lines::of(input);
        lines.next();
        let mut level = Colonizers::empty(self.options, budget)?;
        let mut memory = budget.reserve(0)?;
        let mut cases = 0;
        while !lines.is_done() {
            cases += 1;
            budget.poll_periodically(cases)?;
            if let Some(unfinished) = parse::read_into(&mut level, &mut lines, budget)? {
                return Err(unfinished.fault.into());
            }
            let Colonizers { size, start, mine, .. } = level;
            memory.grow_to(size.area() * BYTES_PER_CELL)?;
            let is_free = self.options.mine_is_free;
            visit(&level, Survey::of(size, &level.strengths, [start, mine], is_free, budget)?)?;
        }
        Ok(())
    }

    /// A recipe for `count` cases of about `cells` cells in all. `case` is given each one's number.
    fn cases<'a>(
        name: &str,
        about: &str,
        count: usize,
        cells: usize,
        case: impl Fn(usize, &mut Dice, &Budget) -> Result<Board, Stop> + 'a,
    ) -> Recipe<'a> {
        let recipe = Recipe::light(name, about, move |dice, budget| {
            let _memory = budget.reserve(count * BYTES_PER_CASE + cells * BYTES_PER_CELL)?;
            let cases =
                (0..count).map(|nth| budget.poll_periodically(nth).and(case(nth, dice, budget)));
            Ok(Cases(cases.collect::<Result<_, _>>()?).boxed())
        });
        Recipe { is_light: cells < MAX_CELLS as usize, ..recipe }
    }

    /// Recipes for inputs of many small cases.
    fn batches(&self) -> Vec<Recipe<'_>> {
        let options = self.options;
        let tiny = |count: usize, name, about, size: Size| {
            let case = move |_, dice: &mut _, _: &_| Ok(test_inputs::case(dice, size));
            Self::cases(name, about, count, count * size.area(), case)
        };
        let sums = |bits: u32| {
            let about = format!("The player's strength passes {bits} bits on the way to the mine.");
            Self::cases(
                &format!("sums-past-{bits}-bits"),
                &about,
                300,
                0,
                move |nth, dice, budget| {
                    let size = Size::new(dice.side(1, 3), dice.side(12, 30));
                    let most = ((1u128 << bits) / 6).min((MAX_STRENGTH - 1).into()) as u64;
                    let last = size.cell(size.area() - 1);
                    with_mine_last(
                        boards::open(size, last, most, dice),
                        nth % 2 == 0,
                        options,
                        budget,
                    )
                },
            )
        };
        let mut recipes = vec![
            Self::cases(
                "random-cases",
                "Thousands of small random cases.",
                5000,
                0,
                |_, dice, _| {
                    let size = dice.within(SMALL);
                    Ok(test_inputs::case(dice, size))
                },
            ),
            Self::cases(
                "close-calls",
                "Thousands of small cases whose mine needs all the strength there is, or one more.",
                5000,
                0,
                move |nth, dice, budget| {
                    let size = Size::new(dice.side(1, 8), dice.side(3, 8));
                    with_mine_last(test_inputs::case(dice, size), nth % 2 == 0, options, budget)
                },
            ),
            Self::cases(
                "boundaries",
                "Strengths and sums right at the limits.",
                5000,
                0,
                |_, dice, _| {
                    let size = dice.within(Size::new(3, 3));
                    Ok(test_inputs::at_boundaries(dice, size))
                },
            ),
        ];
        recipes.extend([31, 32, 53, 63, 64].map(sums));
        recipes.extend([
            Self::cases("rounds", "Cells open one at a time.", 4, 0, move |nth, dice, budget| {
                let size = Size::new(dice.side(60, 80), dice.side(60, 80));
                let least = if nth < 2 { 0 } else { MAX_STRENGTH / 4 };
                with_mine_last(boards::gates(size, least, dice), nth % 2 == 0, options, budget)
            }),
            Self::cases(
                "many-cases",
                "Very many cases of one cell, and longer ones where a count of cases wraps round.",
                MANY_CASES,
                MANY_CASES,
                |nth, dice, _| {
                    let cols = WRAPS.iter().find(|it| it.0 == nth).map_or(1, |it| it.1);
                    Ok(boards::open(Size::new(1, cols), Cell::new(0, cols - 1), 9, dice))
                },
            ),
            tiny(MAX_CELLS as usize, "most-cases", "The most cases.", Size::new(1, 1)),
            tiny(
                MAX_CELLS as usize / 2,
                "most-duels",
                "The most cases of two cells.",
                Size::new(2, 1),
            ),
            Self::cases(
                "large-then-small",
                "A large case, and then very many small ones.",
                MAX_CELLS as usize / 4,
                MAX_CELLS as usize,
                |nth, dice, _| match nth {
                    0 => Ok(boards::open(Size::new(SIDE / 2, SIDE), Cell::new(400, 900), 9, dice)),
                    _ => Ok(test_inputs::case(dice, Size::new(1, 2))),
                },
            ),
        ]);
        recipes
    }

    /// Recipes for inputs of one case with the most cells.
    fn giants(&self) -> Vec<Recipe<'_>> {
        type Fill = fn(Size, &mut Dice) -> Board;
        let from_end: Fill = |size, dice| boards::open(size, size.cell(size.area() - 1), 9, dice);
        let from_middle: Fill =
            |size, dice| boards::open(size, Cell::new(size.rows / 2, size.cols / 2), 2, dice);
        let gates: Fill = |size, dice| boards::gates(size, 0, dice);
        let huge: Fill =
            |size, dice| boards::open(size, size.cell(size.area() - 1), MAX_STRENGTH - 1, dice);
        let giants: [(_, _, _, Fill, &[bool]); 9] = [
            ("one-row", "One row, to be cleared from its end.", ROW, from_end, &[true]),
            ("one-row", "One row, to be cleared both ways.", ROW, from_middle, &[false]),
            ("one-column", "One column.", COLUMN, from_end, &[true, false]),
            ("wide", "A few long rows.", Size::new(8, 125_000), gates, &[true]),
            ("tall", "A few long columns.", Size::new(250_000, 4), from_middle, &[true]),
            ("deep-flood", "Every cell has to be cleared.", FULL, from_middle, &[true, false]),
            ("most-rounds", "Cells open one at a time.", FULL, gates, &[true, false]),
            ("labyrinth", "A long and winding way.", FULL, boards::labyrinth, &[true]),
            ("largest-file", "Every strength has 18 digits.", FULL, huge, &[true]),
        ];
        let recipes = giants.into_iter().flat_map(|(name, about, size, fill, verdicts)| {
            verdicts.iter().map(move |&is_won| {
                let name = format!("{name}-{}", if is_won { "yes" } else { "no" });
                Self::cases(&name, about, 1, size.area(), move |_, dice, budget| {
                    with_mine_last(fill(size, dice), is_won, self.options, budget)
                })
            })
        });
        recipes.collect()
    }
}

impl Examiner for ColonizersExaminer {
    fn mutants(&self) -> Vec<Mistake> {
        self.mutants.iter().map(|(_, mistake)| mistake.clone()).collect()
    }

    fn rejected(
        &self,
        input: &str,
        mutants: &[usize],
        budget: &Budget,
    ) -> Result<Vec<usize>, ReadError> {
        let mut rejected = Vec::new();
        for &nth in mutants {
            let mut program = Mutant::default();
            let mut is_wrong = false;
            self.for_each_case(input, budget, |level, survey| {
                is_wrong = is_wrong
                    || program.solve(level, self.mutants[nth].0, budget)? == Some(!survey.is_won);
                Ok(())
            })?;
            rejected.extend(is_wrong.then_some(nth));
        }
        Ok(rejected)
    }

    fn limits(&self) -> Vec<Limit> {
        let long = MAX_CELLS / 2;
        let sum_bits = (u128::from(MAX_CELLS) * u128::from(MAX_STRENGTH)).ilog2() + 1;
        vec![
            Limit::new("cases", MAX_CELLS).rejects(
                MANY_CASES as u64,
                "slow-between-cases",
                "clears a table of a million cells for each case",
            ),
            Limit::new("cells of all cases", MAX_CELLS),
            Limit::new("rows", MAX_CELLS).rejects(long, "too-few-rows", "expects a square board"),
            Limit::new("columns", MAX_CELLS).rejects(
                long,
                "too-few-columns",
                "expects a square board",
            ),
            Limit::new("strength of a cell", MAX_STRENGTH),
            Limit::new("bits of the player's strength", sum_bits.into()),
            Limit::new("fights in a case, for yes", MAX_CELLS - 1).rejects(
                long,
                "recursive-flood",
                "floods by recursion, and runs out of stack",
            ),
            Limit::new("fights in a case, for no", MAX_CELLS - 1).rejects(
                long,
                "slow-to-refute",
                "is slow over many fights",
            ),
            Limit::new("rounds in a case, for yes", MAX_CELLS - 1)
                .rejects(1000, "caps-rounds", "supposes that each round doubles the strength")
                .rejects(50_000, "rescans", "goes over the board or its border in every round"),
        ]
    }

    fn measure(&self, input: &str, budget: &Budget) -> Result<Vec<u64>, ReadError> {
        let mut totals = [0; 2];
        let mut maxima = [0; 7];
        self.for_each_case(input, budget, |level, Survey { is_won, fights, rounds, strength }| {
            totals = [totals[0] + 1, totals[1] + level.size.area() as u64];
            let measures = [
                level.size.rows.into(),
                level.size.cols.into(),
                level.strengths.iter().copied().max().unwrap_or(0),
                (u128::BITS - strength.leading_zeros()).into(),
                if is_won { fights } else { 0 },
                if is_won { 0 } else { fights },
                if is_won { rounds } else { 0 },
            ];
            maxima = std::array::from_fn(|nth| measures[nth].max(maxima[nth]));
            Ok(())
        })?;
        Ok([&totals[..], &maxima].concat())
    }

    fn aim(
        &self,
        _: usize,
        dice: &mut Dice,
        _: &Budget,
    ) -> Result<Option<Box<dyn TestInput>>, Stop> {
        let size = dice.within(SMALL);
        Ok(Some(test_inputs::random(dice, size)))
    }

    fn recipes(&self) -> Vec<Recipe<'_>> {
        self.batches().into_iter().chain(self.giants()).collect()
    }

    fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        let _memory = budget.reserve(size.area() * BYTES_PER_CELL)?;
        let board = match size.rows >= MIN_GATED_SIZE.rows && size.cols >= MIN_GATED_SIZE.cols {
            true => boards::gates(size, 0, dice),
            false => boards::open(size, size.cell(size.area() - 1), 99, dice),
        };
        Ok(Cases(vec![with_mine_last(board, false, self.options, budget)?]).boxed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Outcome, solve};

    #[test]
    fn the_survey_and_a_mutant_without_a_flaw_agree_with_the_plain_search() {
        let (dice, budget) = (&mut Dice::new(1, 0), &Budget::new().threads(1));
        let settings = Settings::new(crate::puzzles::colonizers::KIND.format.options);
        for _ in 0..2000 {
            let size = dice.within(Size::new(3, 3));
            let text = test_inputs::random(dice, size).text(&settings);
            let options = Options { walk_back: true, mine_is_free: dice.percent(50) };
            let examiner = ColonizersExaminer { options, mutants: Vec::new() };
            let compare = |level: &Colonizers, survey: Survey| {
                let is_won = matches!(solve(level, budget), Outcome::Solved(_));
                let answer = Mutant::default().solve(level, Flaw::Rules(options), budget)?;
                assert_eq!((survey.is_won, answer), (is_won, Some(is_won)), "{text}");
                Ok(())
            };
            examiner.for_each_case(&text, budget, compare).unwrap();
        }
    }
}
