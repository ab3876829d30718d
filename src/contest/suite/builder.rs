//! Making a suite: the edge cases, then a small test for each mutant that survives those, and then
//! the puzzle's recipes.
//!
//! Mutants get tests of their own even where a large test would reject them by luck. A variety of
//! tests is what rejects the mistakes that nobody has listed.

use std::collections::{HashSet, VecDeque};

use super::coverage::Coverage;
use super::examiner::Recipe;
use crate::contest::test_input::{EdgeCase, TestInput, TestInputs};
use crate::format::{ReadError, Settings};
use crate::generate::Dice;
use crate::search::Budget;

pub const MAX_TESTS: usize = 60;
/// How many random inputs are tried on one mutant before it is left to the recipes.
const MAX_TRIES: usize = 20_000;
/// Where several mutants share a mistake, the best of so many tests is kept.
const CHOICES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A whole suite.
    Contest,
    /// Only the tests that reject something new.
    FillGaps,
    /// Only the light tests, after the edge cases.
    Stress,
}

/// A test that has no answer yet.
pub struct Draft {
    pub name: String,
    pub description: String,
    pub text: String,
    pub source: Box<dyn TestInput>,
}

enum Task<'a> {
    Edge(EdgeCase),
    Hunt(usize),
    Follow(Recipe<'a>),
}

pub struct Builder<'a> {
    pub coverage: Coverage<'a>,
    settings: &'a Settings,
    purpose: Purpose,
    seed: u64,
    /// Each has a stream of dice of its own.
    tasks: VecDeque<(u64, Task<'a>)>,
    names: HashSet<String>,
}

impl<'a> Builder<'a> {
    pub fn new(
        coverage: Coverage<'a>,
        inputs: &TestInputs,
        settings: &'a Settings,
        purpose: Purpose,
        seed: u64,
    ) -> Self {
        let edges = (inputs.edge_cases)().into_iter().map(Task::Edge);
        let hunts = (0..coverage.mutants.len()).map(Task::Hunt);
        let mut recipes = coverage.examiner.recipes();
        recipes.retain(|recipe| recipe.is_light || purpose != Purpose::Stress);
        let tasks = edges.chain(hunts).chain(recipes.into_iter().map(Task::Follow));
        // Stream 0 is that of a stress test's random inputs.
        let tasks = (1..).zip(tasks).collect();
        Self { coverage, settings, purpose, seed, tasks, names: HashSet::new() }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<Draft>, ReadError> {
        while let Some((stream, task)) = self.tasks.pop_front() {
            budget.poll()?;
            if self.purpose == Purpose::FillGaps && self.coverage.let_through().is_empty() {
                break;
            }
            let is_edge = matches!(task, Task::Edge(_));
            let dice = &mut Dice::new(self.seed, stream);
            let (name, about, source) = match task {
                Task::Edge(EdgeCase { name, about, input }) => (name.into(), about.into(), input),
                Task::Follow(Recipe { name, about, make, .. }) => {
                    (name, about, make(dice, budget)?)
                }
                Task::Hunt(mutant) => {
                    let Some(source) = self.hunt(mutant, dice, budget)? else { continue };
                    let mistake = &self.coverage.mutants[mutant];
                    let about = format!("Against a program that {}.", mistake.about);
                    (format!("against-{}", mistake.name.replace('=', "-")), about, source)
                }
            };
            let name = self.unused(&name);
            let text = source.text(self.settings);
            let rejected = self.coverage.add(&name, &text, budget)?;
            let rejected = Vec::from_iter(rejected.into_iter().map(|mistake| mistake.name));
            let description = match (rejected.is_empty(), self.purpose) {
                (_, Purpose::Stress) if is_edge => continue,
                (true, Purpose::FillGaps) => continue,
                (true, _) => about,
                (false, _) => format!("{about} It rejects: {}.", rejected.join(", ")),
            };
            self.names.insert(name.clone());
            return Ok(Some(Draft { name, description, text, source }));
        }
        Ok(None)
    }

    /// An input that rejects `mutant`, if it has survived and one can be found.
    fn hunt(
        &self,
        mutant: usize,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Box<dyn TestInput>>, ReadError> {
        let Coverage { examiner, mutants, survivors, .. } = &self.coverage;
        if !survivors.contains(&mutant) {
            return Ok(None);
        }
        let mut kin = survivors.clone();
        kin.retain(|&other| mutants[other] == mutants[mutant]);
        let mut found = Vec::new();
        for _ in 0..MAX_TRIES {
            budget.poll()?;
            let Some(input) = examiner.aim(mutant, dice, budget)? else { continue };
            let text = input.text(self.settings);
            if examiner.rejected(&text, &[mutant], budget)?.is_empty() {
                continue;
            }
            let rejected = examiner.rejected(&text, &kin, budget)?.len();
            found.push((rejected, input));
            if rejected == kin.len() || found.len() == CHOICES {
                break;
            }
        }
        Ok(found.into_iter().max_by_key(|(rejected, _)| *rejected).map(|(_, input)| input))
    }

    /// `name`, with a number if a test has that name already.
    fn unused(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names.find(|name| !self.names.contains(name)).expect("the numbers never end")
    }
}
