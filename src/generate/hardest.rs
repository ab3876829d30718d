//! Looking for the longest levels until the time is up: independent annealing runs, each of which
//! cools as its time passes.
//!
//! On a large board the runs may find no flawless level. Then their longest flawed ones serve, or
//! failing those an ordinary level, which is made first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::anneal::Annealer;
use super::verify::{Snapshot, verify};
use super::{Dice, Evaluator, GeneratedLevel, LevelGenerator, Shortfall, Spec, jobs};
use crate::model::Size;
use crate::platform::{Instant, for_each_parallel};
use crate::search::{Budget, Stop};

/// The fraction of the time that is left for verifying and printing.
const SPARE_TIME: f64 = 0.01;
/// How long verifying may go on once the runs have ended, even after a limit.
pub(super) const GRACE: Duration = Duration::from_secs(2);
/// On a board of up to this many cells, the runs reach a minimum length as well as ordinary jobs
/// do.
const SMALL_BOARD: usize = 400;

/// The best candidate of one run.
struct Best {
    is_flawless: bool,
    length: u64,
    snapshot: Snapshot,
}

pub fn generate(
    generator: &LevelGenerator,
    time: Duration,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<(), Shortfall> {
    let (spec, began) = (&generator.spec, Instant::now());
    let ordinary = ordinary_level(generator, &budget.or_time(time));
    let (results, mut stop) = run_all(generator, time.saturating_sub(began.elapsed()), budget);
    let (budget, mut found) = (budget.uninterruptible().time_from_now(GRACE.max(time / 20)), 0);
    let to_beat = ordinary.as_ref().and_then(GeneratedLevel::length).unwrap_or(0);
    for best in ranked(results, to_beat) {
        if found == spec.count {
            break;
        }
        match verify(spec, best.snapshot, &budget) {
            Ok(Some(generated)) => {
                deliver(generated);
                found += 1;
            }
            Ok(None) => {}
            Err(by) => _ = stop.get_or_insert(by),
        }
    }
    if let Some(generated) = ordinary.filter(|_| found == 0) {
        deliver(generated);
        found += 1;
    }
    if found == spec.count { Ok(()) } else { Err(Shortfall::Stopped(stop.unwrap_or(Stop::Time))) }
}

fn ordinary_level(generator: &LevelGenerator, budget: &Budget) -> Option<GeneratedLevel> {
    let (spec, mut level) = (&generator.spec, None);
    if spec.min_length.is_none() || spec.size.area() > SMALL_BOARD {
        // The runs will meet any limit that ends this.
        let _ = jobs::generate(&generator.ordinary(), budget, &mut |found| level = Some(found));
    }
    level
}

/// The best of each run, and the limit that stopped any.
fn run_all(
    generator: &LevelGenerator,
    time: Duration,
    budget: &Budget,
) -> (Vec<Best>, Option<Stop>) {
    let (spec, threads, began) = (&generator.spec, budget.available_threads(), Instant::now());
    let rounds = spec.count.div_ceil(threads).max(restarts(time, spec.size));
    let time_per_run = time.mul_f64((1.0 - SPARE_TIME) / rounds as f64);
    let (results, stop) = (Mutex::new(Vec::new()), OnceLock::new());
    let goes_on = |_: &u64| began.elapsed() < time && stop.get().is_none();
    let runs = (0..rounds.saturating_mul(threads) as u64).take_while(goes_on);
    for_each_parallel(&mut vec![(); threads], runs, |(), run| {
        let mut best = None;
        if let Err(by) = anneal(generator, run, time_per_run, budget, &mut best) {
            stop.get_or_init(|| by);
        }
        results.lock().unwrap().extend(best);
    });
    (results.into_inner().unwrap(), stop.into_inner().or(budget.poll().err()))
}

/// The different candidates, longest first. Flawed ones count only if there are no others, and
/// only if they are longer than `to_beat`.
fn ranked(mut results: Vec<Best>, to_beat: u64) -> Vec<Best> {
    let (any_flawless, mut seen) = (results.iter().any(|best| best.is_flawless), HashSet::new());
    results.sort_by_key(|best| Reverse(best.length));
    results.retain(|best| best.is_flawless || (!any_flawless && best.length > to_beat));
    results.retain(|best| seen.insert(best.snapshot.fingerprint));
    results
}

/// Whoever sets a length is promised a flawless level.
fn allows_flaws(spec: &Spec) -> bool {
    spec.min_length.or(spec.max_length).is_none()
}

/// How many runs each thread makes. The length that a run reaches depends much on the layout that
/// it converges to, so once there is time to converge, more runs beat longer ones.
fn restarts(time: Duration, size: Size) -> usize {
    let seconds_to_converge = (size.area().pow(2) as f64 / 1400.0).max(2.0);
    ((time.as_secs_f64() / seconds_to_converge) as usize).clamp(1, 4)
}

fn anneal(
    generator: &LevelGenerator,
    run: u64,
    time: Duration,
    budget: &Budget,
    best: &mut Option<Best>,
) -> Result<(), Stop> {
    let (spec, began, never) = (&generator.spec, Instant::now(), AtomicBool::new(false));
    budget.poll()?;
    let mut dice = Dice::new(spec.seed, run);
    let candidate = generator.candidate(&mut dice, budget)?;
    let evaluator = Evaluator::new(spec, generator.space.max_explored, budget, &never)?;
    let mut annealer = Annealer::new(candidate, evaluator, dice);
    let mut longest = 0;
    while longest < spec.max_moves() && began.elapsed() < time {
        let fraction_done = began.elapsed().div_duration_f64(time);
        let temperature =
            (annealer.working_temperature() as f64 * (1.5 - 1.15 * fraction_done)) as u64;
        let Some(rating) = annealer.step(temperature)? else { continue };
        let (is_flawless, length) = (rating.flaws == 0, rating.length);
        let to_beat = best.as_ref().map_or((false, 0), |best| (best.is_flawless, best.length));
        if length > 0 && (is_flawless, length) > to_beat && (is_flawless || allows_flaws(spec)) {
            let snapshot = Snapshot::of(&*annealer.candidate, &generator.space, budget)?;
            *best = Some(Best { is_flawless, length, snapshot });
            if is_flawless {
                longest = length;
                generator.record_length(longest, budget);
            }
        }
    }
    Ok(())
}
