//! Running the mutants of Fishy Study on an input, measuring it, and aiming one at a mutant.

use std::collections::BTreeSet;

use super::mistakes;
use super::mutant::{self, Flaw, Mutant, packed};
use super::recipes::{Recipes, days_of};
use super::survey::Survey;
use super::test_inputs::{self, FishyInput, MAX_DAYS, MAX_SIDE, MAX_STATES};
use crate::contest::stress::TestInput;
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::{Arrival, Dice};
use crate::model::{Move, Size};
use crate::puzzles::fishy::parse;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options};
use crate::search::{Budget, Stop};

pub struct FishyExaminer {
    settings: Settings,
    mutants: Vec<(Flaw, [Move; 4], Mistake)>,
    recipes: Recipes,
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
        let mutants = mistakes::mutants(options, max_days);
        Ok(Box::new(Self {
            settings: settings.clone(),
            mutants,
            recipes: Recipes { options, max_days },
        }))
    }

    fn read(&self, input: &str) -> Result<Fishy, ReadError> {
        Ok(parse::read(Lines::of(input), &self.settings)?)
    }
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

    fn limits(&self) -> Vec<Limit> {
        mistakes::limits(self.recipes.options, self.recipes.max_days)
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
        let level = self.recipes.random_start(side, days, dice.cell(size), dice);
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
