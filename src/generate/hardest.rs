//! Looking for the hardest levels until the time is up, by starting afresh whenever a run stalls.
//!
//! How far a run gets depends much on the layout that it settles in. So once there is time to
//! settle, more runs beat longer ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::anneal::{Schedule, Walk, anneal};
use super::jobs::Output;
use super::verify::Snapshot;
use super::{GeneratedLevel, Shortfall, Spec};
use crate::platform::{Instant, for_each_parallel};
use crate::search::{Budget, Stop};

/// How long verifying may go on once the runs have ended, even after a limit.
const GRACE: Duration = Duration::from_secs(2);
/// This many more levels are kept than are wanted, since some may fail to be verified.
const SPARES: usize = 16;

/// Any flawless level ranks above every flawed one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_flawless: bool,
    length: u64,
}

/// The best level of each of the best runs, by rank and fingerprint.
type Ranking<'a> = BTreeMap<(Reverse<Rank>, u64), Snapshot<'a>>;

/// Searches for all of the budget's time. If no level is flawless, it gives the flawed ones that
/// are longer than `fallback`, or else that.
pub fn generate<'a, W: Walk<'a>>(
    spec: &Spec,
    schedule: Schedule,
    start: impl Fn(u64, &Budget) -> Result<W, Stop> + Sync,
    fallback: Option<GeneratedLevel>,
    output: &mut Output,
    budget: &Budget,
) -> Result<(), Shortfall> {
    let (ranking, mut stop) = search(spec.count, schedule, start, budget);
    let grace = GRACE.max(spec.hardest.unwrap_or_default() / 20);
    let budget = &budget.uninterruptible().time_from_now(grace);
    // Whoever sets a length is promised a flawless level.
    let allows_flaws = spec.min_length.or(spec.max_length).is_none()
        && !ranking.keys().any(|(rank, _)| rank.0.is_flawless);
    let to_beat = fallback.as_ref().and_then(GeneratedLevel::length).unwrap_or(0);
    for ((Reverse(rank), _), snapshot) in ranking {
        if !output.is_full() && (rank.is_flawless || (allows_flaws && rank.length > to_beat)) {
            let offered = (snapshot.verify)(budget).and_then(|level| output.offer(level));
            stop = stop.or(offered.err());
        }
    }
    if output.delivered == 0 {
        output.offer(fallback)?;
    }
    if output.is_full() { Ok(()) } else { Err(stop.unwrap_or(Stop::Time).into()) }
}

/// Makes one run after another on each thread, until a limit or until enough levels have the
/// greatest length allowed. It also gives that limit.
fn search<'a, W: Walk<'a>>(
    count: usize,
    schedule: Schedule,
    start: impl Fn(u64, &Budget) -> Result<W, Stop> + Sync,
    budget: &Budget,
) -> (Ranking<'a>, Option<Stop>) {
    let threads = budget.available_threads();
    let budget = &budget.renewed().threads(1);
    let unbeatable = Rank { is_flawless: true, length: schedule.target };
    let ranking = Mutex::new(Ranking::new());
    let stop = OnceLock::new();
    let runs = (0..).take_while(|_| stop.get().is_none());
    for_each_parallel(&mut vec![(); threads], runs, |(), run: u64| {
        // Each level takes a run of its own, so time is left for those that have yet to start.
        let rounds = (count as u64).saturating_sub(run).div_ceil(threads as u64).max(1);
        let time = budget.time_left().as_secs_f64() / rounds as f64;
        let began = Instant::now();
        let mut best = None;
        let time_used = || began.elapsed().as_secs_f64() / time;
        let end = budget.poll().and_then(|()| start(run, budget)).and_then(|mut walk| {
            anneal(&mut walk, schedule.for_run(run), time_used, |walk| {
                Ok(keep_if_better(walk, &mut best)? && schedule.is_met_by(walk.rating()))
            })
        });
        if let Err(by) = end {
            stop.get_or_init(|| by);
        }
        let Some((rank, snapshot)) = best else { return };
        let mut ranking = ranking.lock().expect("no run panics");
        ranking.insert((Reverse(rank), snapshot.fingerprint), snapshot);
        if ranking.len() > count.saturating_add(SPARES) {
            ranking.pop_last();
        }
        let spares = ranking.len().checked_sub(count);
        let last_wanted = spares.and_then(|spares| ranking.keys().nth_back(spares));
        if last_wanted.is_some_and(|(rank, _)| rank.0 >= unbeatable) {
            // No run has anything left to find, so its time is up.
            budget.abort(Stop::Time);
        }
    });
    (ranking.into_inner().expect("no run panics"), stop.into_inner())
}

/// Gives whether `walk` is at a new best.
fn keep_if_better<'a>(
    walk: &impl Walk<'a>,
    best: &mut Option<(Rank, Snapshot<'a>)>,
) -> Result<bool, Stop> {
    let rating = walk.rating();
    let rank = Rank { is_flawless: rating.flaws == 0, length: rating.length };
    if rank.length > 0
        && best.as_ref().is_none_or(|best| rank > best.0)
        && let Some(snapshot) = walk.snapshot()?
    {
        *best = Some((rank, snapshot));
        return Ok(true);
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Rating;
    use crate::generate::anneal::Effort;

    /// For each run, the temperature of each step.
    type Log = Vec<Vec<u64>>;

    /// Gains a move with every step, up to its peak.
    struct Climber<'a> {
        peak: u64,
        steps: u64,
        work_per_step: u64,
        log: &'a Mutex<Log>,
    }

    impl<'a> Walk<'a> for Climber<'a> {
        fn step(&mut self, temperature: u64) -> Result<(), Stop> {
            self.steps += 1;
            self.log.lock().unwrap().last_mut().unwrap().push(temperature);
            Ok(())
        }

        fn rating(&self) -> Rating {
            Rating { length: self.steps.min(self.peak), flaws: 0 }
        }

        fn effort(&self) -> Effort {
            Effort { steps: self.steps, work: self.steps * self.work_per_step }
        }

        fn snapshot(&self) -> Result<Option<Snapshot<'a>>, Stop> {
            Ok(Some(Snapshot { fingerprint: self.peak, verify: Box::new(|_| Ok(None)) }))
        }
    }

    /// The ranked lengths of a search with no time limit. A run past the last peak is interrupted.
    fn search_hills(count: usize, peaks: &[u64], work_per_step: u64) -> (Vec<u64>, Log) {
        let patience = Effort { steps: 50, work: 500 };
        let schedule = Schedule { target: 40, hot: 900, cold: 100, patience };
        let log = &Mutex::new(Log::new());
        let start = |run, _: &Budget| {
            let peak = *peaks.get(run as usize).ok_or(Stop::Interrupt)?;
            log.lock().unwrap().push(Vec::new());
            Ok(Climber { peak, steps: 0, work_per_step, log })
        };
        let (ranking, _) = search(count, schedule, start, &Budget::new().threads(1));
        let lengths = ranking.keys().map(|(rank, _)| rank.0.length).collect();
        (lengths, log.lock().unwrap().clone())
    }

    #[test]
    fn a_run_that_stalls_cools_and_makes_way_for_another_and_the_best_is_kept() {
        let (lengths, log) = search_hills(1, &[10, 30, 20], 1);
        assert_eq!(lengths, [30, 20, 10]);
        // Twice the steps to the peak, the patience, and the step that passes it.
        assert_eq!(Vec::from_iter(log.iter().map(Vec::len)), [71, 161, 91]);
        for temperatures in log {
            assert!(temperatures.is_sorted_by(|earlier, later| earlier >= later));
            assert_eq!(temperatures[..10], [900; 10]);
            assert_eq!(temperatures.last(), Some(&100));
        }
    }

    #[test]
    fn a_run_whose_steps_are_dear_stalls_sooner() {
        let (_, log) = search_hills(1, &[10], 100);
        assert_eq!(log[0].len(), 26);
    }

    #[test]
    fn the_search_ends_once_enough_different_levels_reach_the_target() {
        let (lengths, log) = search_hills(2, &[50, 10, 50, 60, 70], 1);
        assert_eq!(lengths, [40, 40, 10]);
        assert_eq!(log.len(), 4);
    }
}
