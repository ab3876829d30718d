//! A variation that has been checked against its level, and what the threads share while they work
//! on it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::mutate::Mutator;
use super::rate::{Rated, Rater};
use super::{Measure, Variation};
use crate::generate::verify::verify_level;
use crate::generate::{GeneratedLevel, Shortfall, Spec, fingerprint};
use crate::model::draft::{Draft, DraftError};
use crate::model::{Cell, plural};
use crate::search::{Budget, Stop};

/// A variant may take this many states to solve, or a few times as many as the original does.
const MIN_STATES: u64 = 1 << 15;

pub struct Varier<'a> {
    pub spec: &'a Spec,
    pub variation: &'a Variation,
    pub original: (Draft, Rated),
    pub mutator: Mutator,
    pub rater: Rater<'a>,
    longest: AtomicU64,
}

/// Fails, with the reason, for a variation that plainly no level meets.
pub fn check(spec: &Spec, variation: &Variation) -> Result<(), String> {
    spec.check_lengths()?;
    let puzzle = &variation.level.puzzle;
    if !puzzle.is_exact() {
        return Err("chance affects this level, so no variant's solution could be proven".into());
    }
    let lines = Vec::from_iter(puzzle.rule_lines().iter().map(|rule| rule.line));
    if let Some(&line) = variation.needs_rules.iter().find(|line| !lines.contains(line)) {
        return Err(match lines.iter().min_by_key(|it| it.abs_diff(line)) {
            Some(near) => {
                format!("--needs-rule: line {line} has no rule; the nearest is on line {near}")
            }
            None => format!("--needs-rule: this level has {}", plural(0, "rule line")),
        });
    }
    let draft = puzzle.draft(&Budget::new()).map_err(|error| error.to_string())?;
    Mutator::new(&draft, variation).map(drop)
}

impl<'a> Varier<'a> {
    /// Rates the original, to know how many states to allow and what merit to ask for.
    pub fn new(
        spec: &'a Spec,
        variation: &'a Variation,
        budget: &Budget,
    ) -> Result<Self, Shortfall> {
        let draft = variation.level.puzzle.draft(budget).map_err(|error| match error {
            DraftError::Stopped(stop) => Shortfall::Stopped(stop),
            DraftError::TooLarge => unreachable!("the variation has been checked"),
        })?;
        let mutator = Mutator::new(&draft, variation).expect("the variation has been checked");
        let mut rater = Rater::new(spec, variation, budget).map_err(Shortfall::Stopped)?;
        rater.max_states = MIN_STATES / 4;
        let rated = loop {
            match rater.rate(&draft, &[], 0, budget) {
                Err(Stop::States) if rater.max_states < budget.max_states() => {
                    rater.max_states *= 4
                }
                rated => break rated.map_err(Shortfall::OriginalUnsolved)?,
            }
        };
        let rated = rated.expect("no score is under 0");
        rater.max_states *= 4;
        let merit = rated.rating.length.max(draft.size.rows.min(draft.size.cols).min(8).into());
        rater.target = match (variation.by, spec.hardest) {
            (Measure::Length, Some(_)) => rater.target.min(spec.max_moves()),
            (Measure::Length, None) => spec.min_length.unwrap_or(merit).clamp(1, spec.max_moves()),
            (Measure::Difficulty, Some(_)) => rater.target,
            (Measure::Difficulty, None) => merit,
        };
        let longest = AtomicU64::new(0);
        Ok(Self { spec, variation, original: (draft, rated), mutator, rater, longest })
    }

    /// The greatest length of any flawless variant so far.
    pub fn longest(&self) -> u64 {
        self.longest.load(Relaxed)
    }

    pub fn record_length(&self, length: u64, budget: &Budget) {
        self.longest.fetch_max(length, Relaxed);
        budget.report_length(length);
    }

    /// The same for a draft and its reflections.
    pub fn fingerprint(&self, draft: &Draft, budget: &Budget) -> Result<u64, Stop> {
        fingerprint(draft.size, |cell: Cell| hash(draft.at(cell)), None, budget)
    }

    /// The level of `draft`, if it meets the spec.
    pub fn verify(&self, draft: &Draft, budget: &Budget) -> Result<Option<GeneratedLevel>, Stop> {
        let Some(level) = self.variation.level.with_draft(draft, budget)? else { return Ok(None) };
        let (fingerprint, text_bytes) =
            (self.fingerprint(draft, budget)?, level.puzzle.body().len());
        let Some(generated) = verify_level(self.spec, level, fingerprint, text_bytes, budget)?
        else {
            return Ok(None);
        };
        // A level that is built anew holds none of the tables that solving it made.
        let level = self.variation.level.with_draft(draft, budget)?.ok_or(Stop::Bug)?;
        Ok(Some(generated.with_level(level)))
    }
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
