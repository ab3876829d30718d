//! Looking for the longest levels until the time is up.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::anneal::Annealer;
use super::{Dice, Evaluator, GeneratedLevel, LevelGenerator, Pattern, Shortfall};
use crate::model::Size;
use crate::platform::Instant;
use crate::search::{Budget, Stop, for_each_parallel};

/// The share of the time that is left for verifying and printing.
const SPARE: f64 = 0.01;

/// The longest flawless draft of one run.
struct Record {
    length: u64,
    body: String,
    pattern: Pattern,
}

pub fn fill(
    generator: &LevelGenerator,
    time: Duration,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<(), Shortfall> {
    let (spec, threads) = (generator.spec, budget.available_threads());
    let rounds = spec.count.div_ceil(threads).max(fresh_starts(time, spec.size));
    let time = time.mul_f64((1.0 - SPARE) / rounds as f64);
    let (records, stop) = (Mutex::new(Vec::new()), Mutex::new(None));
    let runs = (0..(rounds * threads) as u64).take_while(|_| budget.poll().is_ok());
    for_each_parallel(&mut vec![(); threads], runs, |(), run| {
        let mut record = None;
        if let Err(by) = anneal(generator, run, time, budget, &mut record) {
            *stop.lock().unwrap() = Some(by);
        }
        records.lock().unwrap().extend(record);
    });
    let mut records = records.into_inner().unwrap();
    records.sort_by_key(|record: &Record| Reverse(record.length));
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(record.pattern.fingerprint()));
    let budget = budget.uninterruptible();
    let mut left = spec.count;
    for record in records {
        if left > 0
            && let Some(generated) =
                generator.verify(&record.body, &budget).map_err(Shortfall::Stopped)?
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

/// How far a run gets depends much on the layout that it settles into. So once a run is long enough
/// to settle, more runs are worth more than longer ones.
fn fresh_starts(time: Duration, size: Size) -> usize {
    let seconds_to_settle = (size.area().pow(2) as f64 / 1400.0).max(2.0);
    ((time.as_secs_f64() / seconds_to_settle) as usize).clamp(1, 4)
}

fn anneal(
    generator: &LevelGenerator,
    run: u64,
    time: Duration,
    budget: &Budget,
    record: &mut Option<Record>,
) -> Result<(), Stop> {
    let (spec, began, never) = (generator.spec, Instant::now(), AtomicBool::new(false));
    let mut dice = Dice::new(spec.seed, run);
    let candidate = (generator.generator.candidate)(spec, &mut dice, budget)?;
    let evaluator = Evaluator::new(spec, generator.space.max_explored, budget, &never)?;
    let mut annealer = Annealer::new(candidate, evaluator, dice);
    let mut best = 0;
    while best < spec.max_moves() && began.elapsed() < time {
        let cooled = began.elapsed().div_duration_f64(time);
        let temperature = (annealer.working_temperature() as f64 * (1.5 - 1.15 * cooled)) as u64;
        let Some(rating) = annealer.step(temperature)? else { continue };
        if rating.flaws == 0 && rating.length > best {
            best = rating.length;
            generator.longest.fetch_max(best, Relaxed);
            let (body, pattern) = (annealer.candidate.body(), annealer.candidate.pattern());
            *record = Some(Record { length: best, body, pattern });
        }
    }
    Ok(())
}
