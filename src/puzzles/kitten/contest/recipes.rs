//! The tests that every suite for Kitten rescue has.

use super::boards::{self, Goal};
use super::limits::MAX_SIDE;
use super::survey::Survey;
use super::test_inputs::{self, KittenInput, MAX_STATES};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Made, Recipe};
use crate::generate::Dice;
use crate::model::{Axis, Size};
use crate::puzzles::kitten::rules::{Kitten, Options};
use crate::search::{Budget, Stop};

const FULL: Size = Size::new(MAX_SIDE, MAX_SIDE);
/// The largest ratchet that is light under any options.
const LIGHT_RATCHET: Size = Size::new(28, 32);
/// A kitten that is walled in can be refuted without a search, so a board on which the dog guards it
/// is worth as much as one with this many times its states.
const GUARDED_WEIGHT: u64 = 8;
const CORRIDOR_LANES: u32 = 3;

pub struct Recipes {
    pub options: Options,
}

impl Recipes {
    pub fn all(&self) -> Vec<Recipe<'_>> {
        let options = self.options;
        let mirrored =
            |level: Kitten, dice: &mut Dice| KittenInput::of(&level).mirrored(dice).boxed();
        let mut recipes = vec![
            Recipe::heavy("no-cat", "The 1×1 board, which is won without a move.", |_, _| {
                Ok(KittenInput::without_cat().boxed())
            }),
            Recipe::light("long-solution", "More moves than cells.", move |dice, budget| {
                Ok(mirrored(boards::longest(LIGHT_RATCHET, options, budget)?, dice))
            }),
            Recipe::heavy(
                "longest-solution",
                "A solution of as many moves as are allowed, or nearly.",
                move |dice, budget| Ok(mirrored(boards::longest(FULL, options, budget)?, dice)),
            ),
            Recipe::heavy(
                "most-states-no",
                "The most states, with the kitten walled in.",
                move |dice, budget| Ok(mirrored(self.crowded(FULL, dice, budget)?, dice)),
            ),
            Recipe::heavy(
                "most-states-yes",
                "The most states before a win: the kitten is at the end of a long corridor.",
                move |dice, budget| {
                    let size = Size::new(MAX_SIDE - 2 * CORRIDOR_LANES, MAX_SIDE);
                    let field = self.crowded(size, dice, budget)?;
                    Ok(mirrored(boards::with_corridor(&field, CORRIDOR_LANES), dice))
                },
            ),
            Recipe::light("labyrinth", "A full board without a dog.", move |dice, budget| {
                Ok(mirrored(boards::labyrinth(FULL, options, dice, budget)?, dice))
            }),
        ];
        // A dog that is no faster than the cat can't guard the kitten on an open board.
        if options.dog_steps > 1 {
            let about = "Many states, and only the dog keeps the cat from the kitten.";
            recipes.push(Recipe::heavy("most-states-guarded", about, move |dice, budget| {
                let level = Goal::Guarded.climb_from_lattice(FULL, options, dice, budget)?;
                Ok(mirrored(level.expect("diagonal stripes let the dog guard a corner"), dice))
            }));
        }
        for (axis, has_dog) in [Axis::Horizontal, Axis::Vertical]
            .into_iter()
            .flat_map(|axis| [(axis, false), (axis, true)])
        {
            recipes.push(Recipe::light(
                "snake",
                "One corridor winds over a full board.",
                move |_, _| Ok(KittenInput::of(&boards::snake(axis, has_dog, options)).boxed()),
            ));
        }
        recipes.push(Recipe::light(
            "dog-in-last-cell",
            "The dog starts in the last cell there is.",
            |_, _| {
                let drawing = format!("{:#>60}/", "").repeat(59) + &format!("{:#>60}", "C..K@");
                Ok(KittenInput::from_drawing(&drawing).boxed())
            },
        ));
        let long = "The cat has to outwit the dog many times.";
        let guarded = "The cat is free to roam, but the dog guards the kitten.";
        let climbs = [
            ("one-row", "One row of full length.", Goal::Guarded, 1, MAX_SIDE),
            ("one-column", "One column of full length.", Goal::Long, MAX_SIDE, 1),
            ("tricky-wide", long, Goal::Long, 4, MAX_SIDE),
            ("tricky-tall", long, Goal::Long, MAX_SIDE, 4),
            ("guarded", guarded, Goal::Guarded, 8, 11),
            ("tricky", long, Goal::Long, 9, 14),
            ("guarded", guarded, Goal::Guarded, 13, 9),
            ("tricky", long, Goal::Long, 14, 10),
            ("tricky", long, Goal::Long, 7, 7),
            ("guarded", guarded, Goal::Guarded, 6, 6),
            ("tricky", long, Goal::Long, 12, 12),
            ("tricky", long, Goal::Long, 17, 23),
            ("tricky", long, Goal::Long, MAX_SIDE, MAX_SIDE),
        ];
        recipes.extend(climbs.map(|(name, about, goal, rows, cols)| {
            let size = Size::new(rows, cols);
            let make = move |dice: &mut _, budget: &_| self.climbed(goal, size, dice, budget);
            let is_light = size.area().pow(2) as u64 <= 2 * MAX_STATES;
            Recipe { is_light, ..Recipe::light(name, about, make) }
        }));
        recipes.extend((0..2).map(|_| {
            Recipe::light("random", "A random board of full size.", |dice, _| {
                Ok(test_inputs::random(dice, FULL))
            })
        }));
        recipes
    }

    pub fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        let mut best = (0, None);
        for (goal, weight) in [(Goal::WalledIn, 1), (Goal::Guarded, GUARDED_WEIGHT)] {
            if let Some(level) = goal.climb_from_lattice(size, self.options, dice, budget)? {
                let worth = weight * Survey::of(&level, budget)?.states();
                best = if worth > best.0 { (worth, Some(level)) } else { best };
            }
        }
        Ok(match best.1 {
            Some(level) => KittenInput::of(&level).mirrored(dice).boxed(),
            // A board of two cells has no such level, as the generator will find.
            None => test_inputs::random(dice, size),
        })
    }

    /// A board that climbing has made for `goal`, from random walls.
    fn climbed(&self, goal: Goal, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        loop {
            if let Some(level) = goal.climb_from_random(size, self.options, dice, budget)? {
                return Ok(KittenInput::of(&level).boxed());
            }
        }
    }

    fn crowded(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Result<Kitten, Stop> {
        let level = Goal::WalledIn.climb_from_lattice(size, self.options, dice, budget)?;
        Ok(level.expect("a large board has room to wall a kitten in"))
    }
}
