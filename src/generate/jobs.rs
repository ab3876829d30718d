//! Filling an ordinary order.
//!
//! The work is a row of numbered jobs, each of which may find one level. A job depends on nothing
//! but the seed and its number, and measures its effort in states and not in time. Results are
//! taken in the order of those numbers, so neither the threads nor the machine can change them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::anneal::Annealer;
use super::{Candidate, Dice, Evaluator, GeneratedLevel, LevelGenerator, Shortfall};
use crate::search::{Budget, Stop, for_each_parallel};

/// A job's least patience with a draft that doesn't improve: either of these is too long.
const IDLE_TWEAKS_A_CELL: u64 = 100;
const IDLE_WORK: u64 = 1 << 21;
/// How many times over all drafts could have been tried before an order counts as exhausted.
const OVERKILL: u64 = 200;
/// Starting a job and checking its result costs about as much as this many tweaks.
const TWEAKS_A_JOB: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Improves a draft until it is worth playing.
    Search,
    /// Takes a draft as it comes.
    Sample,
}

struct Outcome {
    /// With its fingerprint.
    level: Option<(u64, GeneratedLevel)>,
    mutations: u64,
}

pub fn fill(
    generator: &LevelGenerator,
    budget: &Budget,
    deliver: &mut (dyn FnMut(GeneratedLevel) + Send),
) -> Result<(), Shortfall> {
    let (spec, mut shelf) = (generator.spec, Shelf { delivered: HashSet::new(), deliver });
    if spec.needs_shortest() || !generator.space.is_huge {
        let searched = run(generator, Method::Search, budget, &mut shelf);
        if searched != Err(Shortfall::Exhausted) || spec.constrains_length() {
            return searched;
        }
    }
    run(generator, Method::Sample, budget, &mut shelf)
}

fn run(
    generator: &LevelGenerator,
    method: Method,
    budget: &Budget,
    shelf: &mut Shelf,
) -> Result<(), Shortfall> {
    // A job that turns out to be one too many can be dismissed only while it surveys.
    let wanted = if generator.space.is_huge { generator.spec.count } else { usize::MAX };
    let mut budgets = vec![budget.clone().threads(1); budget.available_threads().min(wanted)];
    let (next, early, drought, end) = Default::default();
    let collector = Mutex::new(Collector { generator, method, shelf, next, early, drought, end });
    let over = AtomicBool::new(false);
    for_each_parallel(
        &mut budgets,
        (0..).take_while(|_| !over.load(Relaxed)),
        |budget, job: u64| {
            let outcome = work(generator, method, job, budget, &over);
            let mut collector = collector.lock().expect("no job panics");
            collector.take(job, outcome);
            over.fetch_or(collector.end.is_some(), Relaxed);
        },
    );
    collector.into_inner().expect("no job panics").finish()
}

fn work(
    generator: &LevelGenerator,
    method: Method,
    job: u64,
    budget: &Budget,
    over: &AtomicBool,
) -> Result<Outcome, Stop> {
    budget.poll()?;
    let (spec, mut mutations) = (generator.spec, TWEAKS_A_JOB);
    let mut dice = Dice::new(spec.seed, 2 * job + method as u64);
    let candidate = (generator.generator.candidate)(spec, &mut dice, budget)?;
    let candidate = match method {
        Method::Sample => Some(candidate),
        Method::Search => {
            let evaluator = Evaluator::new(spec, generator.space.max_explored, budget, over)?;
            // Patience doubles in every other job, again in every fourth, and so on. So each
            // degree of it gets an equal share of the time, however hard the order is.
            let patience = 1 << (job + 1).trailing_zeros();
            improve(generator, Annealer::new(candidate, evaluator, dice), patience, &mut mutations)?
        }
    };
    let Some(candidate) = candidate else { return Ok(Outcome { level: None, mutations }) };
    let generated = generator.verify(&candidate.body(), budget)?;
    Ok(Outcome {
        level: generated.map(|generated| (candidate.pattern().fingerprint(), generated)),
        mutations,
    })
}

/// Anneals until the draft fills the order, or has stopped getting better.
fn improve(
    generator: &LevelGenerator,
    mut annealer: Annealer,
    patience: u64,
    mutations: &mut u64,
) -> Result<Option<Box<dyn Candidate>>, Stop> {
    let (target_length, temperature) =
        (generator.spec.target_length(), annealer.working_temperature());
    let idle_tweaks = IDLE_TWEAKS_A_CELL * generator.spec.size.area() as u64;
    let (mut record, mut last_tweak, mut last_work) = (0, 0, 0);
    while *mutations <= 2 * last_tweak + patience * idle_tweaks
        && annealer.evaluator.work() <= 2 * last_work + patience * IDLE_WORK
    {
        *mutations += 1;
        let Some(rating) = annealer.step(temperature)? else { continue };
        if rating.flaws == 0 {
            generator.longest.fetch_max(rating.length, Relaxed);
            if rating.length >= target_length {
                return Ok(Some(annealer.candidate));
            }
        }
        if rating.score(target_length) > record {
            record = rating.score(target_length);
            (last_tweak, last_work) = (*mutations, annealer.evaluator.work());
        }
    }
    Ok(None)
}

/// Passes on each level that is new.
struct Shelf<'a> {
    delivered: HashSet<u64>,
    deliver: &'a mut (dyn FnMut(GeneratedLevel) + Send),
}

/// Jobs since the last new level, and their tweaks.
#[derive(Default)]
struct Drought {
    jobs: u64,
    mutations: u64,
}

/// Takes the outcomes of jobs in the order of their numbers.
struct Collector<'a, 'b> {
    generator: &'a LevelGenerator<'a>,
    method: Method,
    shelf: &'a mut Shelf<'b>,
    next: u64,
    early: BTreeMap<u64, Result<Outcome, Stop>>,
    drought: Drought,
    end: Option<Result<(), Shortfall>>,
}

impl Collector<'_, '_> {
    fn take(&mut self, job: u64, outcome: Result<Outcome, Stop>) {
        match outcome {
            Err(stop @ (Stop::Time | Stop::Interrupt)) => {
                self.end.get_or_insert(Err(Shortfall::Stopped(stop)));
            }
            outcome => _ = self.early.insert(job, outcome),
        }
        while self.end.is_none()
            && let Some(outcome) = self.early.remove(&self.next)
        {
            self.next += 1;
            self.end = outcome.map_or_else(
                |stop| Some(Err(Shortfall::Stopped(stop))),
                |outcome| self.shelve(outcome),
            );
        }
    }

    /// Gives the end of the run, if this outcome brings it.
    fn shelve(&mut self, Outcome { level, mutations }: Outcome) -> Option<Result<(), Shortfall>> {
        let LevelGenerator { spec, space, .. } = self.generator;
        if let Some((_, generated)) = level.filter(|level| self.shelf.delivered.insert(level.0)) {
            (self.shelf.deliver)(generated);
            self.drought = Drought::default();
            return (self.shelf.delivered.len() == spec.count).then_some(Ok(()));
        }
        self.drought =
            Drought { jobs: self.drought.jobs + 1, mutations: self.drought.mutations + mutations };
        let can_sample = self.method == Method::Search && !spec.constrains_length();
        let is_slow = self.drought.jobs > 6 + 4 * self.shelf.delivered.len() as u64;
        let is_dry = self.drought.mutations / OVERKILL > space.candidate_count;
        (is_dry || (can_sample && is_slow)).then_some(Err(Shortfall::Exhausted))
    }

    /// After a limit, levels that were waiting for an earlier job are kept too.
    fn finish(mut self) -> Result<(), Shortfall> {
        let end = self.end.expect("jobs go on until there is an end");
        if let Err(Shortfall::Stopped(_)) = end {
            let mut waiting = std::mem::take(&mut self.early).into_values().flatten();
            waiting.any(|outcome| self.shelve(outcome) == Some(Ok(())));
        }
        end
    }
}
