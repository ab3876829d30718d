//! Looking for the longest levels until the time is up: independent annealing runs, each of which
//! cools as its time passes.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::anneal::Annealer;
use super::verify::verify;
use super::{Dice, Evaluator, GeneratedLevel, LevelGenerator, Pattern, Shortfall};
use crate::model::Size;
use crate::platform::{Instant, for_each_parallel};
use crate::search::{Budget, Stop};

/// The fraction of the time that is left for verifying and printing.
const SPARE_TIME: f64 = 0.01;

/// The longest flawless candidate of one run.
struct Best {
    length: u64,
    body: String,
    pattern: Pattern,
}

pub fn generate(
    generator: &LevelGenerator,
    time: Duration,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<(), Shortfall> {
    let (spec, threads) = (&generator.spec, budget.available_threads());
    let rounds = spec.count.div_ceil(threads).max(restarts(time, spec.size));
    let time = time.mul_f64((1.0 - SPARE_TIME) / rounds as f64);
    let (results, stop) = (Mutex::new(Vec::new()), Mutex::new(None));
    let runs = (0..(rounds * threads) as u64).take_while(|_| budget.poll().is_ok());
    for_each_parallel(&mut vec![(); threads], runs, |(), run| {
        let mut best = None;
        if let Err(by) = anneal(generator, run, time, budget, &mut best) {
            *stop.lock().unwrap() = Some(by);
        }
        results.lock().unwrap().extend(best);
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|best: &Best| Reverse(best.length));
    let mut seen = HashSet::new();
    results.retain(|best| seen.insert(best.pattern.fingerprint()));
    let budget = budget.uninterruptible();
    let mut left = spec.count;
    for best in results {
        if left > 0
            && let Some(generated) =
                verify(spec, &best.body, &budget).map_err(Shortfall::Stopped)?
        {
            deliver(generated);
            left -= 1;
        }
    }
    if left == 0 {
        Ok(())
    } else {
        Err(Shortfall::Stopped(stop.into_inner().unwrap().unwrap_or(Stop::Time)))
    }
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
        if rating.flaws == 0 && rating.length > longest {
            longest = rating.length;
            generator.record_length(longest, budget);
            let (body, pattern) = (annealer.candidate.body(), annealer.candidate.pattern());
            *best = Some(Best { length: longest, body, pattern });
        }
    }
    Ok(())
}
