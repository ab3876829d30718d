//! Generating a given number of levels, the same ones on every machine.
//!
//! The work is a sequence of numbered jobs, each of which may find one level. A job depends only on
//! the seed and its number, and measures its effort in states and not in time. Results are taken in
//! the order of those numbers, so neither the threads nor the machine can change them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::anneal::Annealer;
use super::verify::{Snapshot, verify};
use super::{Candidate, Dice, Evaluator, GeneratedLevel, LevelGenerator, Shortfall};
use crate::platform::for_each_parallel;
use crate::search::{Budget, Reservation, StateStore, Stop};

/// A job gives up on a candidate that hasn't improved for this many mutations, or for `IDLE_WORK`
/// states. Its patience multiplies both.
const IDLE_MUTATIONS_PER_CELL: u64 = 100;
const IDLE_WORK: u64 = 1 << 21;
/// The search ends once it has tried this many times more candidates than exist, with no new level.
const EXHAUSTION_FACTOR: u64 = 200;
/// Starting a job and checking its result costs about as much as this many mutations.
const MUTATIONS_PER_JOB: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Improves a candidate until it is flawless and long enough.
    Anneal,
    /// Takes a random candidate as it is.
    Sample,
}

struct JobResult {
    level: Option<GeneratedLevel>,
    mutations: u64,
    /// Results pile up while an earlier job is slow.
    _memory: Reservation,
}

pub fn generate(
    generator: &LevelGenerator,
    budget: &Budget,
    deliver: &mut (dyn FnMut(GeneratedLevel) + Send),
) -> Result<(), Shortfall> {
    // A level that has been verified is kept, whatever the other limits say.
    let keeping = &budget.uninterruptible().states(u64::MAX);
    let fingerprints = StateStore::new(1, keeping).map_err(Shortfall::Stopped)?;
    let (spec, mut unique) =
        (&generator.spec, UniqueLevels { fingerprints, delivered: 0, budget: keeping, deliver });
    if spec.needs_shortest() || !generator.space.is_huge {
        let annealed = run(generator, Method::Anneal, budget, &mut unique);
        if annealed != Err(Shortfall::Exhausted) || spec.constrains_length() {
            return annealed;
        }
    }
    run(generator, Method::Sample, budget, &mut unique)
}

fn run(
    generator: &LevelGenerator,
    method: Method,
    budget: &Budget,
    unique: &mut UniqueLevels,
) -> Result<(), Shortfall> {
    // A surplus job can be cancelled only while it rates, and huge levels spend their time
    // verifying. So for those, no more jobs run at once than there are levels to make.
    let wanted = if generator.space.is_huge { generator.spec.count } else { usize::MAX };
    let mut budgets = vec![budget.clone().threads(1); budget.available_threads().min(wanted)];
    let (next, waiting, failures, end) = Default::default();
    let collector =
        Mutex::new(Collector { generator, method, unique, next, waiting, failures, end });
    let (is_done, has_failed) = (AtomicBool::new(false), AtomicBool::new(false));
    for_each_parallel(
        &mut budgets,
        (0..).take_while(|_| !is_done.load(Relaxed) && !has_failed.load(Relaxed)),
        |budget, job: u64| {
            let result = work(generator, method, job, budget, &is_done);
            // The run ends with this job at the latest, but earlier ones may still finish.
            has_failed.fetch_or(result.is_err(), Relaxed);
            let mut collector = collector.lock().expect("no job panics");
            collector.take(job, result);
            is_done.fetch_or(collector.end.is_some(), Relaxed);
        },
    );
    collector.into_inner().expect("no job panics").finish()
}

fn work(
    generator: &LevelGenerator,
    method: Method,
    job: u64,
    budget: &Budget,
    is_done: &AtomicBool,
) -> Result<JobResult, Stop> {
    budget.poll()?;
    let (spec, mut mutations) = (&generator.spec, MUTATIONS_PER_JOB);
    let mut dice = Dice::new(spec.seed, 2 * job + method as u64);
    let candidate = generator.candidate(&mut dice, budget)?;
    let candidate = match method {
        Method::Sample => Some(candidate),
        Method::Anneal => {
            let evaluator = Evaluator::new(spec, generator.space.max_explored, budget, is_done)?;
            // Patience doubles in every other job, again in every fourth, and so on. So each
            // degree of it gets an equal share of the time, however hard the order is.
            let patience = 1 << (job + 1).trailing_zeros();
            improve(generator, Annealer::new(candidate, evaluator, dice), patience, &mut mutations)?
        }
    };
    let snapshot = candidate.map(|candidate| Snapshot::of(&*candidate, &generator.space, budget));
    let level = match snapshot.transpose()? {
        Some(snapshot) => verify(spec, snapshot, budget)?,
        None => None,
    };
    let _memory = match &level {
        Some(generated) => generated.reserve(budget)?,
        None => budget.reserve(2 * size_of::<JobResult>())?,
    };
    Ok(JobResult { level, mutations, _memory })
}

/// Anneals until the candidate meets the spec, or has stopped getting better.
fn improve(
    generator: &LevelGenerator,
    mut annealer: Annealer,
    patience: u64,
    mutations: &mut u64,
) -> Result<Option<Box<dyn Candidate>>, Stop> {
    let (target_length, temperature) =
        (generator.spec.target_length(), annealer.working_temperature());
    let idle_mutations = IDLE_MUTATIONS_PER_CELL * generator.spec.size.area() as u64;
    let (mut best_score, mut last_mutation, mut last_work) = (0, 0, 0);
    while *mutations <= 2 * last_mutation + patience * idle_mutations
        && annealer.evaluator.work() <= 2 * last_work + patience * IDLE_WORK
    {
        *mutations += 1;
        let Some(rating) = annealer.step(temperature)? else { continue };
        if rating.flaws == 0 {
            generator.record_length(rating.length, annealer.evaluator.budget);
            if rating.length >= target_length {
                return Ok(Some(annealer.candidate));
            }
        }
        if rating.score(target_length) > best_score {
            best_score = rating.score(target_length);
            (last_mutation, last_work) = (*mutations, annealer.evaluator.work());
        }
    }
    Ok(None)
}

/// Passes on each level that is new.
struct UniqueLevels<'a> {
    fingerprints: StateStore,
    delivered: usize,
    budget: &'a Budget,
    deliver: &'a mut (dyn FnMut(GeneratedLevel) + Send),
}

impl UniqueLevels<'_> {
    /// Gives whether the level was new.
    fn offer(&mut self, generated: GeneratedLevel) -> Result<bool, Stop> {
        let (_, is_new) = self.fingerprints.insert(&[generated.fingerprint], self.budget)?;
        if is_new {
            self.delivered += 1;
            (self.deliver)(generated);
        }
        Ok(is_new)
    }
}

/// The jobs since the last new level, and their mutations.
#[derive(Default)]
struct Failures {
    jobs: u64,
    mutations: u64,
}

/// Takes the results of jobs in the order of their numbers.
struct Collector<'a, 'b> {
    generator: &'a LevelGenerator,
    method: Method,
    unique: &'a mut UniqueLevels<'b>,
    next: u64,
    waiting: BTreeMap<u64, Result<JobResult, Stop>>,
    failures: Failures,
    end: Option<Result<(), Shortfall>>,
}

impl Collector<'_, '_> {
    fn take(&mut self, job: u64, result: Result<JobResult, Stop>) {
        match result {
            Err(stop @ (Stop::Time | Stop::Interrupt)) => {
                self.end.get_or_insert(Err(Shortfall::Stopped(stop)));
            }
            result => _ = self.waiting.insert(job, result),
        }
        while self.end.is_none()
            && let Some(result) = self.waiting.remove(&self.next)
        {
            self.next += 1;
            self.end = result.map_or_else(
                |stop| Some(Err(Shortfall::Stopped(stop))),
                |result| self.accept(result),
            );
        }
    }

    /// Gives the end of the run, if this result brings it.
    fn accept(
        &mut self,
        JobResult { level, mutations, _memory }: JobResult,
    ) -> Option<Result<(), Shortfall>> {
        let LevelGenerator { spec, space, .. } = self.generator;
        match level.map_or(Ok(false), |level| self.unique.offer(level)) {
            Ok(false) => {}
            Ok(true) => {
                self.failures = Failures::default();
                return (self.unique.delivered == spec.count).then_some(Ok(()));
            }
            Err(stop) => return Some(Err(Shortfall::Stopped(stop))),
        }
        self.failures = Failures {
            jobs: self.failures.jobs + 1,
            mutations: self.failures.mutations + mutations,
        };
        let can_sample = self.method == Method::Anneal && !spec.constrains_length();
        let is_slow = self.failures.jobs > 6 + 4 * self.unique.delivered as u64;
        let is_exhausted = self.failures.mutations / EXHAUSTION_FACTOR > space.candidate_count;
        (is_exhausted || (can_sample && is_slow)).then_some(Err(Shortfall::Exhausted))
    }

    /// After a limit, levels that were waiting for an earlier job are kept too.
    fn finish(mut self) -> Result<(), Shortfall> {
        let end = self.end.expect("jobs go on until there is an end");
        if let Err(Shortfall::Stopped(_)) = end {
            let mut waiting = std::mem::take(&mut self.waiting).into_values().flatten();
            waiting.any(|result| self.accept(result) == Some(Ok(())));
        }
        end
    }
}
