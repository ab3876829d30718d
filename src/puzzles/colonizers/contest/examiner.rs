//! Running the mutants of Space Colonizers on an input, measuring it, and aiming one at a mutant.

use super::mistakes;
use super::mutant::{BYTES_PER_CELL, Flaw, Mutant};
use super::recipes::{Recipes, SMALL};
use super::survey::Survey;
use super::test_inputs;
use crate::contest::stress::TestInput;
use crate::contest::suite::{Examiner, Limit, Made, Mistake, Recipe};
use crate::format::text::Lines;
use crate::format::{ReadError, Settings};
use crate::generate::Dice;
use crate::model::Size;
use crate::puzzles::colonizers::parse;
use crate::puzzles::colonizers::rules::{Colonizers, Options};
use crate::search::{Budget, Stop};

pub struct ColonizersExaminer {
    options: Options,
    mutants: Vec<(Flaw, Mistake)>,
    recipes: Recipes,
}

impl ColonizersExaminer {
    pub fn boxed(settings: &Settings) -> Result<Box<dyn Examiner>, String> {
        let options = Options::new(settings);
        if !options.walk_back {
            return Err("without walking back, a program has to try one path after another, and \
                 none could keep to the contest's limits"
                .into());
        }
        Ok(Box::new(Self {
            options,
            mutants: mistakes::mutants(options),
            recipes: Recipes { options },
        }))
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

    fn limits(&self) -> Vec<Limit> {
        mistakes::limits()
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
        let settings = Settings::new(crate::puzzles::colonizers::KIND.format.options);
        for _ in 0..2000 {
            let size = dice.within(Size::new(3, 3));
            let text = test_inputs::random(dice, size).text(&settings);
            let options = Options { walk_back: true, mine_is_free: dice.percent(50) };
            let examiner =
                ColonizersExaminer { options, mutants: Vec::new(), recipes: Recipes { options } };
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
