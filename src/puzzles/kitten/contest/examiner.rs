//! Running the mutants of Kitten rescue on an input, measuring it, and aiming one at a mutant.

use super::boards::Goal;
use super::limits::MAX_MOVES;
use super::mistakes;
use super::mutant::{Flaw, Mutant};
use super::recipes::Recipes;
use super::survey::Survey;
use super::test_inputs::{self, KittenInput};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::Dice;
use crate::model::{Cell, Move, Size};
use crate::puzzles::kitten::parse;
use crate::puzzles::kitten::rules::{Kitten, Options};
use crate::search::{Budget, Rules, Step, Stop};

pub struct KittenExaminer {
    settings: Settings,
    options: Options,
    mutants: Vec<(Flaw, [Move; 4], Mistake)>,
    recipes: Recipes,
}

impl KittenExaminer {
    pub fn boxed(settings: &Settings) -> Result<Box<dyn Examiner>, String> {
        let options = Options::new(settings);
        let mutants = mistakes::mutants(options);
        Ok(Box::new(Self {
            settings: settings.clone(),
            options,
            mutants,
            recipes: Recipes { options },
        }))
    }

    fn read(&self, input: &str) -> Result<Kitten, ReadError> {
        Ok(parse::read(Lines::of(input), &self.settings)?)
    }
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

    fn measure(&self, input: &str, budget: &Budget) -> Result<Vec<u64>, ReadError> {
        let level = self.read(input)?;
        let Size { rows, cols } = level.size();
        let survey = Survey::of(&level, budget)?;
        Ok(match moves_to_win(&survey) {
            Some(moves) => vec![rows.into(), cols.into(), moves, survey.states(), 0],
            None => vec![rows.into(), cols.into(), 0, 0, survey.states()],
        })
    }

    fn limits(&self) -> Vec<Limit> {
        mistakes::limits(self.options)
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
        self.recipes.all()
    }

    fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made {
        self.recipes.heavy_unsolvable(size, dice, budget)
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
