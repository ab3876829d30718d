//! Solving samples under one reading of the rules, and finding samples with a given answer.

use super::{TestInput, TestInputs};
use crate::contest::{Contest, ExpectedAnswers};
use crate::format::text::Lines;
use crate::format::{ReadError, RuleOption, Settings, Values};
use crate::generate::Dice;
use crate::model::{Engine, Size};
use crate::search::{self, Budget, Outcome, Rules};

/// The states that it is worth to solve an input.
const THOROUGH: u64 = 200_000;
/// The states that it is worth to learn whether a sample is interesting.
const QUICK: u64 = 2_000;
const MEMORY: usize = 256 << 20;
/// About how many cells may be drawn in search of one interesting sample.
const CELLS_TO_TRY: usize = 8_000;
const MAX_TRIES: usize = 400;

/// Whether breadth-first search settles `level` within so many states. Samples are held to this so
/// that a right program in a slow language passes.
pub fn is_decided_within(level: &impl Rules, states: u64) -> bool {
    !matches!(search::solve(level, &Budget::new().threads(1).states(states)), Outcome::Unknown(_))
}

/// A sample that is ready to be put to a program.
pub struct Trial {
    pub input: String,
    pub key: ExpectedAnswers,
    pub(super) sample: Box<dyn TestInput>,
}

#[derive(Clone)]
pub struct Jury {
    contest: &'static Contest,
    options: &'static [RuleOption],
    settings: Settings,
    /// The options in which this reading differs from the one that was asked for.
    pub(super) changes: Vec<(String, String)>,
    budget: Budget,
}

/// What is wanted of a sample.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    Verdict(&'a Jury, bool),
    /// That two readings give different verdicts.
    Split(&'a Jury, &'a Jury),
}

impl Aim<'_> {
    fn is_met_by(self, input: &str) -> bool {
        match self {
            Aim::Verdict(jury, wanted) => {
                jury.glance(input).is_ok_and(|key| key.verdicts().any(|verdict| verdict == wanted))
            }
            Aim::Split(one, other) => one.glance(input).is_ok_and(|first| {
                other.glance(input).is_ok_and(|second| first.verdicts().ne(second.verdicts()))
            }),
        }
    }
}

impl Jury {
    pub fn new(
        contest: &'static Contest,
        options: &'static [RuleOption],
        settings: Settings,
    ) -> Self {
        let budget = Budget::new().threads(1).memory(MEMORY);
        Self { contest, options, settings, changes: Vec::new(), budget }
    }

    pub(super) fn samples(&self) -> &TestInputs {
        &self.contest.test_inputs
    }

    pub(super) fn text(&self, sample: &dyn TestInput) -> String {
        sample.text(&self.settings)
    }

    /// Gives nothing for a sample that is too hard to solve.
    pub(super) fn trial(&self, sample: Box<dyn TestInput>) -> Option<Trial> {
        let input = self.text(&*sample);
        Some(Trial { key: self.solve(&input).ok()?, input, sample })
    }

    pub(super) fn solve(&self, input: &str) -> Result<ExpectedAnswers, ReadError> {
        // A large input may take some states for each of its cells, however easy it is.
        self.solve_within(input, Engine::Fast, THOROUGH + input.len() as u64)
    }

    /// Gives up soon. The general search does so at the same point in every version.
    pub(super) fn glance(&self, input: &str) -> Result<ExpectedAnswers, ReadError> {
        self.solve_within(input, Engine::Plain, QUICK)
    }

    /// The limits are for other rules than the contest's, under which any input is easy.
    fn solve_within(
        &self,
        input: &str,
        engine: Engine,
        states: u64,
    ) -> Result<ExpectedAnswers, ReadError> {
        let is_contest = self.settings.header().is_empty();
        let (engine, states) = if is_contest { (Engine::Fast, u64::MAX) } else { (engine, states) };
        let mut key = ExpectedAnswers::new(self.contest);
        key.add(Lines::of(input), &self.settings, engine, &self.budget.within_states(states))?;
        Ok(key)
    }

    /// Draws samples until one meets `aim`, and settles for the last if that takes long.
    pub(super) fn seek(
        &self,
        aim: Aim,
        dice: &mut Dice,
        size: impl Fn(&mut Dice) -> Size,
    ) -> Box<dyn TestInput> {
        let mut cells = 0;
        loop {
            let size = size(dice);
            let sample = (self.samples().random)(dice, size);
            cells += size.area().max(CELLS_TO_TRY / MAX_TRIES);
            if cells >= CELLS_TO_TRY || aim.is_met_by(&self.text(&*sample)) {
                return sample;
            }
        }
    }

    /// For each option that can change, the readings that change it alone.
    pub(super) fn neighbours(&self) -> Vec<Vec<Jury>> {
        let readings = self.options.iter().map(|option| self.varied(option));
        readings.filter(|readings| !readings.is_empty()).collect()
    }

    /// Every other way to set the options, those with the fewest changes first.
    pub(super) fn other_readings(&self) -> Vec<Jury> {
        let mut readings = vec![self.clone()];
        for option in self.options {
            let changed: Vec<_> = readings.iter().flat_map(|jury| jury.varied(option)).collect();
            readings.extend(changed);
        }
        readings.sort_by_key(|reading| reading.changes.len());
        readings.split_off(1)
    }

    fn varied(&self, option: &RuleOption) -> Vec<Jury> {
        let mut values: Vec<String> = match option.values {
            Values::OneOf(words) => words.iter().map(ToString::to_string).collect(),
            Values::Between(least, most) => (least..=most).map(|it| it.to_string()).collect(),
            Values::NumberOr(word) => vec![word.into()],
            Values::Cell | Values::Cells => Vec::new(),
        };
        values.retain(|value| value != self.settings.get(option.name));
        values.iter().map(|value| self.with(option.name, value)).collect()
    }

    fn with(&self, key: &str, value: &str) -> Self {
        let mut jury = self.clone();
        jury.changes.push((key.into(), value.into()));
        jury.settings.override_with(&jury.changes).expect("the values are the options' own");
        jury
    }
}
