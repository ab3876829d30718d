//! Generating a given number of levels, the same ones on every machine.
//!
//! The work is a sequence of numbered jobs, each of which may find one level. A job depends only on
//! the seed and its number, and never looks at the clock. Results are taken in the order of those
//! numbers, so neither the threads nor the machine can change them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::verify::Snapshot;
use super::{GeneratedLevel, Shortfall};
use crate::platform::for_each_parallel;
use crate::search::{Budget, Reservation, StateStore, Stop};

/// Where levels go. It passes on each that is new.
pub struct Output<'a> {
    deliver: &'a mut (dyn FnMut(GeneratedLevel) + Send),
    wanted: usize,
    pub delivered: usize,
    fingerprints: StateStore,
    budget: Budget,
}

impl<'a> Output<'a> {
    pub fn new(
        wanted: usize,
        budget: &Budget,
        deliver: &'a mut (dyn FnMut(GeneratedLevel) + Send),
    ) -> Result<Self, Stop> {
        // A level that has been verified is kept, whatever the other limits say.
        let budget = budget.uninterruptible().states(u64::MAX);
        let fingerprints = StateStore::new(1, &budget)?;
        Ok(Self { deliver, wanted, delivered: 0, fingerprints, budget })
    }

    pub fn is_full(&self) -> bool {
        self.delivered == self.wanted
    }

    /// Lets no later level have this fingerprint, and gives whether it was new.
    pub fn exclude(&mut self, fingerprint: u64) -> Result<bool, Stop> {
        Ok(self.fingerprints.insert(&[fingerprint], &self.budget)?.1)
    }

    /// Gives whether there was a level, and it was new.
    pub fn offer(&mut self, level: Option<GeneratedLevel>) -> Result<bool, Stop> {
        let Some(level) = level else { return Ok(false) };
        let is_new = self.exclude(level.fingerprint)?;
        if is_new {
            self.delivered += 1;
            (self.deliver)(level);
        }
        Ok(is_new)
    }
}

/// What one job came to.
pub struct Attempt {
    pub level: Option<GeneratedLevel>,
    /// If the level isn't new, how strongly that suggests that there are no more.
    pub evidence: u64,
    /// Attempts pile up while an earlier job is slow.
    _memory: Reservation,
}

impl Attempt {
    /// Verifies what a job has found.
    pub fn new(found: Option<Snapshot>, evidence: u64, budget: &Budget) -> Result<Self, Stop> {
        let level = found.map_or(Ok(None), |snapshot| (snapshot.verify)(budget))?;
        let bytes = level.as_ref().map_or(2 * size_of::<Self>(), GeneratedLevel::kept_bytes);
        Ok(Self { level, evidence, _memory: budget.reserve(bytes)? })
    }
}

/// The jobs since the last new level, and the sum of their evidence.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    pub jobs: u64,
    pub evidence: u64,
}

/// Runs jobs until `output` is full, a limit is reached, or `gives_up`. That is asked after each
/// failure, and is also told how many levels have been delivered.
pub fn run(
    output: &mut Output,
    budget: &Budget,
    job: impl Fn(u64, &Budget) -> Result<Attempt, Stop> + Sync,
    gives_up: impl Fn(Failures, usize) -> bool + Sync,
) -> Result<(), Shortfall> {
    let threads = budget.available_threads();
    let budget = &budget.renewed().threads(1);
    let collector = Mutex::new(Collector {
        output,
        gives_up: &gives_up,
        next: 0,
        waiting: BTreeMap::new(),
        failures: Failures::default(),
        end: None,
    });
    let has_enough_jobs = AtomicBool::new(false);
    let numbers = (0..).take_while(|_| !has_enough_jobs.load(Relaxed));
    for_each_parallel(&mut vec![(); threads], numbers, |(), number| {
        let result = budget.poll().and_then(|()| job(number, budget));
        // After a limit no job starts, but earlier ones may still finish.
        has_enough_jobs.fetch_or(result.is_err(), Relaxed);
        let mut collector = collector.lock().expect("no job panics");
        collector.take(number, result);
        if collector.end.is_some() {
            has_enough_jobs.store(true, Relaxed);
            budget.abort(Stop::Interrupt);
        }
    });
    collector.into_inner().expect("no job panics").finish()
}

/// Takes the results of jobs in the order of their numbers.
struct Collector<'a, 'b> {
    output: &'a mut Output<'b>,
    gives_up: &'a (dyn Fn(Failures, usize) -> bool + Sync),
    next: u64,
    waiting: BTreeMap<u64, Result<Attempt, Stop>>,
    failures: Failures,
    end: Option<Result<(), Shortfall>>,
}

impl Collector<'_, '_> {
    fn take(&mut self, number: u64, result: Result<Attempt, Stop>) {
        if let Err(stop @ (Stop::Time | Stop::Interrupt)) = result {
            self.end.get_or_insert(Err(stop.into()));
        }
        self.waiting.insert(number, result);
        while self.end.is_none()
            && let Some(result) = self.waiting.remove(&self.next)
        {
            self.next += 1;
            self.end = match self.accept(result) {
                Ok(()) => self.output.is_full().then_some(Ok(())),
                Err(shortfall) => Some(Err(shortfall)),
            };
        }
    }

    fn accept(&mut self, result: Result<Attempt, Stop>) -> Result<(), Shortfall> {
        let attempt = result?;
        if self.output.offer(attempt.level)? {
            self.failures = Failures::default();
            return Ok(());
        }
        self.failures.jobs += 1;
        self.failures.evidence += attempt.evidence;
        let gives_up = (self.gives_up)(self.failures, self.output.delivered);
        if gives_up { Err(Shortfall::Exhausted) } else { Ok(()) }
    }

    /// After a limit, levels that were waiting for an earlier job are kept too.
    fn finish(self) -> Result<(), Shortfall> {
        let end = self.end.expect("jobs go on until there is an end");
        if let Err(Shortfall::Stopped(_)) = end {
            for attempt in self.waiting.into_values().flatten() {
                self.output.offer(attempt.level)?;
                if self.output.is_full() {
                    return Ok(());
                }
            }
        }
        end
    }
}
