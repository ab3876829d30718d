//! The test oracle: it solves inputs under one rule variant, and searches for random inputs that
//! have a wanted verdict.
//!
//! Under the contest's own rules every input is easy. A variant can make one very hard, so searches
//! under a variant have a limit on states, and an input that exceeds it is skipped.

use super::{TestInput, TestInputs};
use crate::contest::{Contest, ExpectedAnswers};
use crate::format::text::Lines;
use crate::format::{ReadError, RuleOption, Settings, Values};
use crate::generate::Dice;
use crate::model::{Engine, Size};
use crate::search::{self, Budget, Outcome, Rules};

/// The limit on states for solving an input that the program will run on.
const SOLVE_STATES: u64 = 200_000;
/// The limit on states for screening a random input, most of which are then discarded.
const SCREENING_STATES: u64 = 2_000;
const MEMORY_LIMIT: usize = 256 << 20;
/// About how many cells in total may be generated in search of one input that meets a criterion.
const CELLS_TO_TRY: usize = 8_000;
const MAX_TRIES: usize = 400;

/// Whether breadth-first search decides `level` within `states` states. Generators keep only such
/// inputs, so that a right program in a slow language passes.
pub fn is_decided_within(level: &impl Rules, states: u64) -> bool {
    !matches!(search::solve(level, &Budget::new().threads(1).states(states)), Outcome::Unknown(_))
}

/// An input with its expected answers, ready to run a program on.
pub struct SolvedInput {
    /// In the contest's format.
    pub text: String,
    /// What a program's output is graded against.
    pub expected: ExpectedAnswers,
    /// The structured form of `text`, for shrinking.
    pub(super) source: Box<dyn TestInput>,
}

/// Gives the right answers under one rule variant.
#[derive(Clone)]
pub struct Oracle {
    contest: &'static Contest,
    options: &'static [RuleOption],
    settings: Settings,
    /// The names and values of the options in which this variant differs from the rules under test.
    pub(super) changes: Vec<(String, String)>,
    budget: Budget,
}

/// What a random input should satisfy.
#[derive(Clone, Copy)]
pub(super) enum Criterion<'a> {
    /// Some case has this verdict.
    HasVerdict(&'a Oracle, bool),
    /// The two variants give different verdicts.
    Distinguishes(&'a Oracle, &'a Oracle),
}

impl Criterion<'_> {
    fn is_met_by(self, input: &str) -> bool {
        match self {
            Criterion::HasVerdict(oracle, wanted) => oracle
                .solve_quickly(input)
                .is_ok_and(|expected| expected.verdicts().any(|verdict| verdict == wanted)),
            Criterion::Distinguishes(one, other) => one.solve_quickly(input).is_ok_and(|first| {
                other
                    .solve_quickly(input)
                    .is_ok_and(|second| first.verdicts().ne(second.verdicts()))
            }),
        }
    }
}

impl Oracle {
    pub fn new(
        contest: &'static Contest,
        options: &'static [RuleOption],
        settings: Settings,
    ) -> Self {
        let budget = Budget::new().threads(1).memory(MEMORY_LIMIT);
        Self { contest, options, settings, changes: Vec::new(), budget }
    }

    pub(super) fn generators(&self) -> &TestInputs {
        &self.contest.test_inputs
    }

    pub(super) fn text(&self, input: &dyn TestInput) -> String {
        input.text(&self.settings)
    }

    /// `None` if the input is too hard to solve.
    pub(super) fn with_answers(&self, source: Box<dyn TestInput>) -> Option<SolvedInput> {
        let text = self.text(&*source);
        Some(SolvedInput { expected: self.solve(&text).ok()?, text, source })
    }

    pub(super) fn solve(&self, input: &str) -> Result<ExpectedAnswers, ReadError> {
        // A large input may take some states for each of its cells, however easy it is.
        self.solve_within(input, Engine::Fast, SOLVE_STATES + input.len() as u64)
    }

    /// Solves with a low limit on states. It uses the plain engine, which reaches that limit at the
    /// same point in every version, so tuning a fast solver can't change a seed's inputs.
    pub(super) fn solve_quickly(&self, input: &str) -> Result<ExpectedAnswers, ReadError> {
        self.solve_within(input, Engine::Plain, SCREENING_STATES)
    }

    /// Ignores `engine` and `states` under the contest's own rules, where every input is easy.
    fn solve_within(
        &self,
        input: &str,
        engine: Engine,
        states: u64,
    ) -> Result<ExpectedAnswers, ReadError> {
        let has_contest_rules = self.settings.header().is_empty();
        let (engine, states) =
            if has_contest_rules { (Engine::Fast, u64::MAX) } else { (engine, states) };
        let mut expected = ExpectedAnswers::new(self.contest);
        expected.add(
            Lines::of(input),
            &self.settings,
            engine,
            &self.budget.within_states(states),
        )?;
        Ok(expected)
    }

    /// Generates inputs until one meets `criterion`. After too many tries, returns the last.
    pub(super) fn random_input(
        &self,
        criterion: Criterion,
        dice: &mut Dice,
        size: impl Fn(&mut Dice) -> Size,
    ) -> Box<dyn TestInput> {
        let mut cells = 0;
        loop {
            let size = size(dice);
            let input = (self.generators().random)(dice, size);
            cells += size.area().max(CELLS_TO_TRY / MAX_TRIES);
            if cells >= CELLS_TO_TRY || criterion.is_met_by(&self.text(&*input)) {
                return input;
            }
        }
    }

    /// For each option that can change, the variants that change only that option.
    pub(super) fn single_option_variants(&self) -> Vec<Vec<Oracle>> {
        let variants = self.options.iter().map(|option| self.variants_of(option));
        variants.filter(|variants| !variants.is_empty()).collect()
    }

    /// Every other way to set the options, those with the fewest changes first.
    pub(super) fn all_variants(&self) -> Vec<Oracle> {
        let mut variants = vec![self.clone()];
        for option in self.options {
            let changed: Vec<_> =
                variants.iter().flat_map(|variant| variant.variants_of(option)).collect();
            variants.extend(changed);
        }
        variants.sort_by_key(|variant| variant.changes.len());
        variants.split_off(1)
    }

    /// One variant for each other value of `option`.
    fn variants_of(&self, option: &RuleOption) -> Vec<Oracle> {
        let mut values = match option.values {
            Values::NumberOr(word) => vec![word.into()],
            _ => option.choices(),
        };
        values.retain(|value| value != self.settings.get(option.name));
        values.iter().map(|value| self.with_option(option.name, value)).collect()
    }

    fn with_option(&self, name: &str, value: &str) -> Self {
        let mut variant = self.clone();
        variant.changes.push((name.into(), value.into()));
        variant.settings.override_with(&variant.changes).expect("the option allows this value");
        variant
    }
}
