//! The mistakes that programs for Kitten rescue make, and the tests that every suite has.

use super::boards::{self, Goal};
use super::limits::{MAX_MOVES, MAX_SIDE};
use super::mutant::{Flaw, Mutant};
use super::survey::Survey;
use super::test_inputs::{self, KittenInput, MAX_STATES};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe, move_orders};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::Dice;
use crate::model::{Axis, Cell, Move, Size, plural};
use crate::puzzles::kitten::parse;
use crate::puzzles::kitten::rules::{Kitten, Options};
use crate::search::{Budget, Rules, Step, Stop};

const FULL: Size = Size::new(MAX_SIDE, MAX_SIDE);
/// The largest ratchet that is light under any options.
const LIGHT_RATCHET: Size = Size::new(28, 32);
/// A kitten that is walled in can be refuted without a search, so a board on which the dog guards it
/// is worth as much as one with this many times its states.
const GUARDED_WEIGHT: u64 = 8;
const CORRIDOR_LANES: u32 = 3;

const FLAWS: &[(Flaw, &str, &str)] = &[
    (Flaw::DogVerticalFirst, "dog-vertical-first", "lets the dog try the vertical step first"),
    (Flaw::DogLongerAxisFirst, "dog-longer-axis-first", "lets the dog close the wider gap first"),
    (Flaw::DogGivesUp, "dog-gives-up", "leaves the dog standing if its horizontal step is blocked"),
    (Flaw::DogIgnoresWalls, "dog-ignores-walls", "lets the dog walk through walls"),
    (Flaw::DogCutsCorners, "dog-cuts-corners", "lets the dog step diagonally"),
    (Flaw::DogChasesOldCell, "dog-chases-old-cell", "sends the dog to where the cat was"),
    (Flaw::DogKeepsDirection, "dog-keeps-direction", "never lets the dog turn within a turn"),
    (Flaw::DogAvoidsKitten, "dog-avoids-kitten", "keeps the dog off the kitten's cell"),
    (Flaw::DogStartIsWall, "dog-start-is-wall", "doesn't count the dog's first cell as floor"),
    (Flaw::CatStartIsWall, "cat-start-is-wall", "doesn't count the cat's first cell as floor"),
    (Flaw::CatWrapsRound, "cat-wraps-round", "lets the cat step from a row's end to the next row"),
    (Flaw::CatNeverTurnsBack, "cat-never-turns-back", "never lets the cat undo its last step"),
    (Flaw::CatOnlyApproaches, "cat-only-approaches", "never moves the cat away from the kitten"),
    (Flaw::CatKeepsClear, "cat-keeps-clear", "takes the cat for lost within two cells of the dog"),
    (Flaw::AssumesADog, "assumes-a-dog", "puts a dog in the corner of a board that has none"),
    (Flaw::AssumesACat, "assumes-a-cat", "fails on the 1×1 board, which has no cat"),
    (Flaw::SeenByCat, "seen-by-cat", "leaves the dog out of its visited set"),
    (Flaw::SeenByDogRow, "seen-by-dog-row", "leaves the dog's column out of its visited set"),
    (Flaw::SeenByDogColumn, "seen-by-dog-column", "leaves the dog's row out of its visited set"),
    (Flaw::SeenAsIfSquare, "seen-as-if-square", "numbers the cells by the wrong side of the board"),
    (Flaw::CapsDepthAtCells, "caps-depth-at-cells", "tries no more moves than the board has cells"),
    (Flaw::DepthFirst, "depth-first", "searches depth-first, and prints too many moves"),
];

pub struct KittenExaminer {
    settings: Settings,
    options: Options,
    mutants: Vec<(Flaw, [Move; 4], Mistake)>,
}

impl KittenExaminer {
    pub fn boxed(settings: &Settings) -> Result<Box<dyn Examiner>, String> {
        let options = Options::new(settings);
        let flaws = FLAWS.iter().map(|&(flaw, name, about)| (flaw, Mistake::new(name, about)));
        let mut mutants = Vec::new();
        for (flaw, mistake) in rule_variants(options).into_iter().chain(flaws) {
            let orders = match flaw {
                Flaw::DogKeepsDirection if options.dog_steps == 1 => Vec::new(),
                Flaw::DepthFirst => move_orders().collect(),
                // Of two equally short ways, these two orders take different ones.
                _ => vec![Move::STEPS, [Move::Right, Move::Left, Move::Down, Move::Up]],
            };
            mutants.extend(orders.into_iter().map(|order| (flaw, order, mistake.clone())));
        }
        Ok(Box::new(Self { settings: settings.clone(), options, mutants }))
    }

    fn read(&self, input: &str) -> Result<Kitten, ReadError> {
        Ok(parse::read(Lines::of(input), &self.settings)?)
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

fn rule_variants(options: Options) -> Vec<(Flaw, Mistake)> {
    let Options { may_wait, touch_wins, dog_steps } = options;
    let wait = match may_wait {
        true => Mistake::new("wait=no", "never lets the cat wait"),
        false => Mistake::new("wait=yes", "lets the cat wait"),
    };
    let goal = match touch_wins {
        true => Mistake::new("goal=survive", "lets the dog move once the cat has arrived"),
        false => Mistake::new("goal=touch", "lets the cat win before the dog has moved"),
    };
    let speeds = (1..=8).filter(|&steps| steps != dog_steps).map(|dog_steps| {
        let about = format!("gives the dog {} a turn", plural(dog_steps, "step"));
        (Options { dog_steps, ..options }, Mistake::new(format!("dog-steps={dog_steps}"), about))
    });
    let switches = [
        (Options { may_wait: !may_wait, ..options }, wait),
        (Options { touch_wins: !touch_wins, ..options }, goal),
    ];
    switches.into_iter().chain(speeds).map(|(rules, it)| (Flaw::Rules(rules), it)).collect()
}

/// The length of a shortest solution, if the contest counts the level as won.
fn moves_to_win(survey: &Survey) -> Option<u64> {
    let moves = survey.is_won.then(|| survey.longest_path().len() as u64 - 1);
    moves.filter(|&moves| moves <= MAX_MOVES)
}

/// Whether the checker accepts the moves that take the cat through `cells`.
fn wins(level: &Kitten, cells: &[Cell]) -> bool {
    let (mut state, mut status) = level.start();
    for &cell in &cells[1..] {
        let mv = level.moves().iter().find(|&&mv| state.cat.moved(mv) == cell);
        let (Some(&mv), Step::On) = (mv, status) else { return false };
        status = level.step(&mut state, mv);
    }
    matches!(status, Step::Won) && cells.len() as u64 <= MAX_MOVES + 1
}

impl Examiner for KittenExaminer {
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
        let survey = Survey::of(&level, budget)?;
        let is_solvable = moves_to_win(&survey).is_some();
        let mut rejected = Vec::new();
        for &nth in mutants {
            let (flaw, order, _) = self.mutants[nth];
            // That search is right about a board without a solution, and slow to say so.
            if flaw == Flaw::DepthFirst && !survey.is_won {
                continue;
            }
            let path = Mutant::new(&level, flaw, order).solve(budget)?;
            let is_right = path.map_or(!is_solvable, |path| wins(&level, &path));
            rejected.extend((!is_right).then_some(nth));
        }
        Ok(rejected)
    }

    fn limits(&self) -> Vec<Limit> {
        let side = MAX_SIDE.into();
        let states = side * side * (side * side - 1);
        // A faster dog leaves the cat fewer safe states.
        let many = if self.options.dog_steps <= 2 { 1_000_000 } else { 500_000 };
        vec![
            Limit::new("rows", side).rejects(side, "too-few-rows", "has room for under 60 rows"),
            Limit::new("columns", side).rejects(
                side,
                "too-few-columns",
                "has room for under 60 columns",
            ),
            Limit::new("moves of a shortest solution", MAX_MOVES)
                .rejects(10_001, "caps-depth", "gives up after 10,000 moves")
                .rejects(1 << 16, "depth-in-16-bits", "counts moves in 16 bits"),
            Limit::new("states searched, for Yes", states).rejects(
                many / 2,
                "slow-to-win",
                "is slow over many states, on its way to a win",
            ),
            Limit::new("states searched, for No", states).rejects(
                many,
                "slow-to-refute",
                "is slow over many states, or short of room",
            ),
        ]
    }

    fn measure(&self, input: &str, budget: &Budget) -> Result<Vec<u64>, ReadError> {
        let level = self.read(input)?;
        let Size { rows, cols } = level.size();
        let survey = Survey::of(&level, budget)?;
        Ok(match moves_to_win(&survey) {
            Some(moves) => vec![rows.into(), cols.into(), moves, survey.states(), 0],
            None => vec![rows.into(), cols.into(), 0, 0, survey.states()],
        })
    }

    fn aim(
        &self,
        mutant: usize,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Box<dyn TestInput>>, Stop> {
        let (flaw, ..) = self.mutants[mutant];
        if matches!(flaw, Flaw::AssumesACat | Flaw::CapsDepthAtCells | Flaw::DepthFirst) {
            return Ok(None);
        }
        if matches!(flaw, Flaw::Rules(rules) if rules.may_wait != self.options.may_wait)
            && self.options.dog_steps > 1
        {
            return Ok(Some(KittenInput::won_only_by_waiting(self.options).boxed()));
        }
        // On a board this small every input is light, and the dog still has room for its steps.
        let side = 8 + u32::from(self.options.dog_steps) / 2;
        let size = Size::new(dice.side(2, side), dice.side(2, side));
        if dice.percent(99) {
            return Ok(Some(test_inputs::random(dice, size)));
        }
        let level = Goal::Long.climb_from_random(size, self.options, dice, budget)?;
        Ok(level.map(|level| KittenInput::of(&level).boxed()))
    }

    fn recipes(&self) -> Vec<Recipe<'_>> {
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

    fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Outcome, solve};

    #[test]
    fn the_survey_and_a_mutant_without_a_flaw_agree_with_the_plain_search() {
        let (dice, budget) = (&mut Dice::new(1, 0), &Budget::new().threads(1));
        let settings = Settings::new(crate::puzzles::kitten::KIND.format.options);
        for _ in 0..2000 {
            let size = dice.within(Size::new(7, 7));
            let text = test_inputs::random(dice, size).text(&settings);
            let (may_wait, touch_wins) = (dice.percent(50), dice.percent(50));
            let options = Options { may_wait, touch_wins, dog_steps: dice.between(1, 4) as u8 };
            let level = Kitten { options, ..parse::read(Lines::of(&text), &settings).unwrap() };
            let length = match solve(&level, budget) {
                Outcome::Solved(moves) => Some(moves.len() as u64),
                _ => None,
            };
            assert_eq!(moves_to_win(&Survey::of(&level, budget).unwrap()), length, "{text}");
            let path =
                Mutant::new(&level, Flaw::Rules(options), Move::STEPS).solve(budget).unwrap();
            assert!(path.iter().all(|path| wins(&level, path)), "{text}");
            assert_eq!(path.map(|path| path.len() as u64 - 1), length, "{text}");
        }
    }
}
