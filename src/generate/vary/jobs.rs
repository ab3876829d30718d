//! Making a given number of variants, the same ones on every machine.
//!
//! Each job is a chain that depends only on the seed and its number, and counts its steps. Jobs run
//! in batches, whose results are taken in order.

use std::collections::HashSet;

use super::chain::Chain;
use super::varier::Varier;
use crate::generate::{GeneratedLevel, Shortfall};
use crate::platform::for_each_parallel;
use crate::search::{Budget, Stop};

const TEMPERATURE: u64 = 20_000;
/// A variant is this many kept mutations from the original at least, so that it looks new.
const MIN_CHANGES: u64 = 12;
/// A job ends after this many steps without a better score. Its patience multiplies that.
const IDLE_STEPS: u64 = 2_000;
/// A job has seen all that it can reach if it took this many steps for each draft that was new.
const SATURATION: u64 = 50;
/// After this many jobs in a row that had nothing new to find, there are no more variants.
const MAX_FRUITLESS_JOBS: u64 = 100;

enum Outcome {
    Found(Box<GeneratedLevel>),
    GaveUp,
    Saturated,
}

pub fn generate(
    varier: &Varier,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<(), Shortfall> {
    let original = varier.fingerprint(&varier.original.0, budget).map_err(Shortfall::Stopped)?;
    let (mut seen, mut fruitless, mut next) = (HashSet::from([original]), 0, 0);
    loop {
        let (threads, missing) = (budget.available_threads(), varier.spec.count + 1 - seen.len());
        let mut outcomes =
            Vec::from_iter((0..missing.clamp(threads, 8 * threads)).map(|_| Ok(Outcome::GaveUp)));
        let jobs = (next..).zip(&mut outcomes);
        for_each_parallel(&mut vec![(); threads], jobs, |(), (job, outcome)| {
            *outcome = work(varier, job, budget);
        });
        next += outcomes.len() as u64;
        // Levels that were found before a limit are kept, even from later jobs.
        let mut stop = None;
        for outcome in outcomes {
            match outcome {
                Ok(Outcome::Found(generated)) if seen.insert(generated.fingerprint) => {
                    deliver(*generated);
                    fruitless = 0;
                }
                Ok(Outcome::GaveUp) => {}
                Ok(_) => fruitless += 1,
                Err(by) => stop = stop.or(Some(by)),
            }
            if seen.len() > varier.spec.count {
                return Ok(());
            } else if fruitless == MAX_FRUITLESS_JOBS {
                return Err(Shortfall::Exhausted);
            }
        }
        stop.map_or(Ok(()), |stop| Err(Shortfall::Stopped(stop)))?;
    }
}

fn work(varier: &Varier, job: u64, budget: &Budget) -> Result<Outcome, Stop> {
    let (mut chain, budget) = (Chain::new(varier, job, budget)?, &budget.clone().threads(1));
    // Patience doubles in every other job, again in every fourth, and so on.
    let patience = IDLE_STEPS << (job + 1).trailing_zeros();
    let (mut steps, mut changes, mut best) = (0, 0, (0, 0));
    while steps <= 2 * best.1 + patience {
        steps += 1;
        let is_kept = chain.step(TEMPERATURE)?;
        changes += u64::from(is_kept);
        best = if chain.score() > best.0 { (chain.score(), steps) } else { best };
        let rating = chain.rated.rating;
        // A level with little room to change has to make do with fewer changes.
        let is_new_enough = changes >= MIN_CHANGES || (changes > 0 && steps >= IDLE_STEPS / 2);
        if rating.flaws == 0 && rating.length >= varier.rater.target && is_new_enough {
            let generated = varier.verify(&chain.draft, budget)?;
            return Ok(generated.map_or(Outcome::GaveUp, |it| Outcome::Found(Box::new(it))));
        }
    }
    Ok(if steps > SATURATION * chain.solved { Outcome::Saturated } else { Outcome::GaveUp })
}
