//! The tests that every suite for Space Colonizers has.

use super::boards::{self, MIN_GATED_SIZE, with_mine_last};
use super::limits::MAX_CELLS;
use super::mistakes::MANY_CASES;
use super::mutant::BYTES_PER_CELL;
use super::test_inputs::{self, Cases};
use crate::contest::stress::{Board, TestInput};
use crate::contest::suite::{Made, Recipe};
use crate::generate::Dice;
use crate::model::{Cell, Size};
use crate::puzzles::colonizers::parse::MAX_STRENGTH;
use crate::puzzles::colonizers::rules::Options;
use crate::search::{Budget, Stop};

const SIDE: u32 = MAX_CELLS.isqrt() as u32;
const FULL: Size = Size::new(SIDE, SIDE);
const ROW: Size = Size::new(1, MAX_CELLS as u32);
const COLUMN: Size = Size::new(MAX_CELLS as u32, 1);
pub const SMALL: Size = Size::new(6, 6);
/// A program may mark a visited cell with the case's number in 8 or 16 bits. Each of these cases,
/// with its columns, comes to cells whose marks are from the first case, or are still 0.
const WRAPS: [(usize, u32); 6] =
    [(0, 40), (255, 8), (256, 16), (65_535, 24), (65_536, 32), (131_071, 48)];
/// About how much memory a case takes while it is made, beside its strengths.
const BYTES_PER_CASE: usize = 128;

pub struct Recipes {
    pub options: Options,
}

impl Recipes {
    pub fn all(&self) -> Vec<Recipe<'_>> {
        self.batches().into_iter().chain(self.giants()).collect()
    }

    pub fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        let _memory = budget.reserve(size.area() * BYTES_PER_CELL)?;
        let board = match size.rows >= MIN_GATED_SIZE.rows && size.cols >= MIN_GATED_SIZE.cols {
            true => boards::gates(size, 0, dice),
            false => boards::open(size, size.cell(size.area() - 1), 99, dice),
        };
        Ok(Cases(vec![with_mine_last(board, false, self.options, budget)?]).boxed())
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
