//! Looking for the hardest variants until the time is up.
//!
//! There is a chain for each thread, or for each level if those are more. They cool as the time
//! passes. If one level is wanted, then in the later stages the worst now and then takes over the
//! place of the best.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use super::chain::Chain;
use super::varier::Varier;
use crate::generate::hardest::GRACE;
use crate::generate::{GeneratedLevel, Shortfall};
use crate::model::draft::Draft;
use crate::platform::{Instant, for_each_parallel};
use crate::search::{Budget, Stop};

/// No more chains than this run, whatever the count.
const MAX_CHAINS: usize = 1 << 10;
/// The first and the last temperature, and in how many stages it falls.
const HOT: u64 = 70_000;
const COLD: u64 = 20_000;
const STAGES: u32 = 64;
/// Chains that share sooner or more often all settle in the first good layout that one finds.
const FIRST_SHARING_STAGE: u32 = 24;
const STAGES_PER_SHARING: u32 = 4;

struct Run<'a> {
    chain: Chain<'a>,
    /// The flawless draft with the best score, and that score.
    best: Option<(u64, Draft)>,
}

pub fn generate(
    varier: &Varier,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<(), Shortfall> {
    let (spec, threads, time) = (varier.spec, budget.available_threads(), budget.time_left());
    let new =
        |stream| Chain::new(varier, stream as u64, budget).map(|chain| Run { chain, best: None });
    let runs = (0..spec.count.clamp(threads, MAX_CHAINS.max(threads))).map(new);
    let mut runs = runs.collect::<Result<Vec<_>, _>>().map_err(Shortfall::Stopped)?;
    let stop = OnceLock::new();
    let slice = time / STAGES / runs.len().div_ceil(threads) as u32;
    for stage in 0..STAGES {
        let temperature = HOT - (HOT - COLD) * u64::from(stage) / u64::from(STAGES);
        for_each_parallel(&mut vec![(); threads], runs.iter_mut(), |(), run| {
            run.advance(varier, temperature, slice).map_err(|by| stop.get_or_init(|| by)).ok();
        });
        runs.sort_by_key(|run| Reverse(run.chain.score()));
        let reached = runs
            .iter()
            .filter(|run| run.best.as_ref().is_some_and(|it| it.0 >> 8 >= varier.rater.target));
        if stop.get().is_some() || reached.count() >= spec.count {
            break;
        }
        if let [best, .., worst] = &mut runs[..]
            && spec.count == 1
            && stage >= FIRST_SHARING_STAGE
            && stage.is_multiple_of(STAGES_PER_SHARING)
        {
            (worst.chain.draft, worst.chain.rated) =
                (best.chain.draft.clone(), best.chain.rated.clone());
        }
    }
    let mut results = Vec::from_iter(runs.into_iter().filter_map(|run| run.best));
    results.sort_by_key(|&(score, _)| Reverse(score));
    let grace = &budget.uninterruptible().time_from_now(GRACE.max(time / 20));
    let found = deliver_best(varier, results, grace, deliver).map_err(Shortfall::Stopped)?;
    if found == spec.count {
        Ok(())
    } else {
        Err(Shortfall::Stopped(stop.into_inner().unwrap_or(Stop::Time)))
    }
}

impl Run<'_> {
    fn advance(&mut self, varier: &Varier, temperature: u64, time: Duration) -> Result<(), Stop> {
        let (began, least) = (Instant::now(), varier.spec.min_length.unwrap_or(0));
        while began.elapsed() < time {
            let Self { chain, best } = self;
            if chain.step(temperature)?
                && chain.rated.rating.flaws == 0
                && chain.rated.moves.len() as u64 >= least
                && best.as_ref().is_none_or(|best| chain.score() > best.0)
                && chain.draft != varier.original.0
            {
                *best = Some((chain.score(), chain.draft.clone()));
            }
        }
        Ok(())
    }
}

/// Gives how many different levels there were.
fn deliver_best(
    varier: &Varier,
    results: Vec<(u64, Draft)>,
    budget: &Budget,
    deliver: &mut dyn FnMut(GeneratedLevel),
) -> Result<usize, Stop> {
    let (mut seen, mut found) = (HashSet::new(), 0);
    for (_, draft) in results {
        if found < varier.spec.count
            && seen.insert(varier.fingerprint(&draft, budget)?)
            && let Some(generated) = varier.verify(&draft, budget)?
        {
            deliver(generated);
            found += 1;
        }
    }
    Ok(found)
}
