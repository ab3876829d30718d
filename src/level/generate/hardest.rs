//! Looking for the longest levels until the time is up.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::anneal::Annealer;
use super::{Dice, Made, Pattern, Shortfall, Surveyor, Workshop};
use crate::level::Size;
use crate::search::{Budget, Stop, share};

/// The share of the time that is left for verifying and printing.
const SPARE: f64 = 0.01;

/// The longest flawless draft of one run.
struct Record {
    length: u64,
    body: String,
    pattern: Pattern,
}

pub fn fill(
    workshop: &Workshop,
    time: Duration,
    budget: &Budget,
    deliver: &mut dyn FnMut(Made),
) -> Result<(), Shortfall> {
    let (order, threads) = (workshop.order, budget.free_threads());
    let rounds = order.count.div_ceil(threads).max(fresh_starts(time, order.size));
    let time = time.mul_f64((1.0 - SPARE) / rounds as f64);
    let (records, stop) = (Mutex::new(Vec::new()), Mutex::new(None));
    let runs = (0..(rounds * threads) as u64).take_while(|_| budget.poll().is_ok());
    share(&mut vec![(); threads], runs, |(), run| {
        let mut record = None;
        if let Err(by) = anneal(workshop, run, time, budget, &mut record) {
            *stop.lock().unwrap() = Some(by);
        }
        records.lock().unwrap().extend(record);
    });
    let mut records = records.into_inner().unwrap();
    records.sort_by_key(|record: &Record| Reverse(record.length));
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(record.pattern.fingerprint()));
    let budget = budget.clone().time(Duration::MAX).interrupt(Arc::default());
    let mut left = order.count;
    for record in records {
        if left > 0
            && let Some(made) =
                workshop.verify(&record.body, &budget).map_err(Shortfall::Stopped)?
        {
            deliver(made);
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
    workshop: &Workshop,
    run: u64,
    time: Duration,
    budget: &Budget,
    record: &mut Option<Record>,
) -> Result<(), Stop> {
    let (order, began, never) = (workshop.order, Instant::now(), AtomicBool::new(false));
    let mut dice = Dice::new(order.seed, run);
    let draft = (workshop.generator.draft)(order, &mut dice, budget)?;
    let surveyor = Surveyor::new(order, workshop.scope.survey_limit, budget, &never)?;
    let mut annealer = Annealer::new(draft, surveyor, dice);
    let mut best = 0;
    while best < order.most() && began.elapsed() < time {
        let cooled = began.elapsed().div_duration_f64(time);
        let heat = (annealer.working_heat() as f64 * (1.5 - 1.15 * cooled)) as u64;
        let Some(rating) = annealer.step(heat)? else { continue };
        if rating.flaws == 0 && rating.length > best {
            best = rating.length;
            workshop.longest.fetch_max(best, Relaxed);
            let (body, pattern) = (annealer.draft.body(), annealer.draft.pattern());
            *record = Some(Record { length: best, body, pattern });
        }
    }
    Ok(())
}
