//! Simulated annealing, which cools as it stalls and ends once it has stalled.
//!
//! A stall is counted in steps and work, not in time, so a run goes the same way on every machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Rating;
use super::verify::Snapshot;
use crate::search::{Budget, Stop};

/// A random walk among levels, which favours high scores.
pub trait Walk<'a> {
    /// Tries one mutation, and keeps it unless it scores under [`Dice::floor`](super::Dice::floor).
    fn step(&mut self, temperature: u64) -> Result<(), Stop>;

    /// The rating of the level that it is at.
    fn rating(&self) -> Rating;

    fn effort(&self) -> Effort;

    /// The level that it is at, unless that is the user's own. Call it as soon as the walk gets
    /// there, since a rejected step leaves a [`Candidate`](super::Candidate)'s goal out of date.
    fn snapshot(&self) -> Result<Option<Snapshot<'a>>, Stop>;
}

#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub steps: u64,
    /// What rating has cost, in the walk's own unit.
    pub work: u64,
}

#[derive(Clone, Copy)]
pub struct Schedule {
    /// The length past which a level scores no more.
    pub target: u64,
    /// The first temperature.
    pub hot: u64,
    /// The last temperature.
    pub cold: u64,
    /// A run has stalled once it has gone without a better score for this long, and for as long
    /// again as its best score took. Either measure is enough.
    pub patience: Effort,
}

impl Schedule {
    /// Patience doubles in every other run, again in every fourth, and so on. So each degree of it
    /// gets an equal share of the time, however hard the order is.
    pub fn for_run(self, run: u64) -> Self {
        let factor = 1 << (run + 1).trailing_zeros();
        let steps = self.patience.steps.saturating_mul(factor);
        let work = self.patience.work.saturating_mul(factor);
        Self { patience: Effort { steps, work }, ..self }
    }

    pub fn is_met_by(&self, rating: Rating) -> bool {
        rating.flaws == 0 && rating.length >= self.target
    }

    /// How near a run is to stalling, from 0 to 1, or `None` if it has.
    fn staleness(&self, now: Effort, at_best: Effort) -> Option<f64> {
        let fraction = |now: u64, at_best: u64, patience: u64| {
            let idle = now - at_best;
            let allowed = at_best.saturating_add(patience);
            (idle <= allowed).then(|| idle as f64 / allowed as f64)
        };
        let by_steps = fraction(now.steps, at_best.steps, self.patience.steps)?;
        let by_work = fraction(now.work, at_best.work, self.patience.work)?;
        Some(by_steps.max(by_work))
    }
}

/// Steps until `is_done`, and gives false if the walk stalls or its time is up first.
///
/// `time_used` is a fraction. The walk cools by that or by its staleness, whichever is ahead, so it
/// is cold by the time that it ends for either reason.
pub fn anneal<'a, W: Walk<'a>>(
    walk: &mut W,
    schedule: Schedule,
    time_used: impl Fn() -> f64,
    mut is_done: impl FnMut(&W) -> Result<bool, Stop>,
) -> Result<bool, Stop> {
    let mut best_score = 0;
    let mut at_best = Effort::default();
    let mut cooled = 0.0_f64;
    while let Some(staleness) = schedule.staleness(walk.effort(), at_best) {
        cooled = cooled.max(staleness);
        walk.step(schedule.hot - ((schedule.hot - schedule.cold) as f64 * cooled) as u64)?;
        if is_done(walk)? {
            return Ok(true);
        }
        let score = walk.rating().score(schedule.target);
        if score > best_score {
            best_score = score;
            at_best = walk.effort();
        }
        cooled = cooled.max(time_used());
        if cooled > 1.0 {
            break;
        }
    }
    Ok(false)
}

/// The greatest length of any flawless level that a walk has come to, on any thread.
#[derive(Default)]
pub struct Longest(AtomicU64);

impl Longest {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn record(&self, length: u64, budget: &Budget) {
        // Threads that only read don't take the cache line from each other.
        if length > self.get() {
            self.0.fetch_max(length, Relaxed);
            budget.report_length(length);
        }
    }
}
