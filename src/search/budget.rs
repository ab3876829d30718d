//! The limits of a search.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::Stop;
use super::memory::{Pool, Reservation};

/// How much a search may spend. A new budget has no limits and uses every core.
///
/// Clones draw on the same memory, so searches that run side by side stay under one limit.
///
/// ```
/// use outwit::search::Budget;
/// use std::time::Duration;
///
/// let budget = Budget::new().time(Duration::from_secs(10)).memory(512 << 20);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    max_states: Option<u64>,
    max_moves: Option<u64>,
    threads: Option<usize>,
    interrupt: Option<Arc<AtomicBool>>,
    progress: Option<Arc<Progress>>,
    pool: Arc<Pool>,
    /// How many searches share the threads at the moment.
    running: Arc<AtomicUsize>,
}

/// How far a search has come, for another thread to read.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub depth: AtomicU64,
    pub states: AtomicU64,
}

impl Budget {
    /// A budget without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the search this long from now.
    #[must_use]
    pub fn time(mut self, limit: Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit);
        self
    }

    /// Stops the search before its tables pass this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Self {
        self.pool = Arc::new(Pool::new(bytes));
        self
    }

    /// Stops the search before it stores more states than this. Unlike time and memory, this limit
    /// gives the same outcome on every machine.
    #[must_use]
    pub fn states(mut self, limit: u64) -> Self {
        self.max_states = Some(limit);
        self
    }

    /// Looks only for solutions of at most this many moves.
    #[must_use]
    pub fn moves(mut self, limit: u64) -> Self {
        self.max_moves = Some(limit);
        self
    }

    /// Uses at most this many threads. The solution doesn't depend on it.
    #[must_use]
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Some(count.max(1));
        self
    }

    /// Stops the search once `flag` is set.
    #[must_use]
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = Some(flag);
        self
    }

    pub(crate) fn watched_by(mut self, progress: Arc<Progress>) -> Self {
        self.progress = Some(progress);
        self
    }

    /// This budget with a limit on states that is no higher than `limit`.
    pub(crate) fn within_states(&self, limit: u64) -> Self {
        self.clone().states(limit.min(self.max_states()))
    }

    /// This budget with a limit on moves that is no higher than `limit`.
    pub(crate) fn within_moves(&self, limit: u64) -> Self {
        self.clone().moves(limit.min(self.max_moves()))
    }

    pub(crate) fn max_states(&self) -> u64 {
        self.max_states.unwrap_or(u64::MAX)
    }

    pub(crate) fn max_moves(&self) -> u64 {
        self.max_moves.unwrap_or(u64::MAX)
    }

    /// The threads that one search may use now: its share, if others are running beside it.
    pub(crate) fn available_threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let all = self.threads.unwrap_or_else(|| *CORES.get_or_init(cores));
        (all / self.running.load(Relaxed).max(1)).max(1)
    }

    /// Runs one of several searches that share this budget's threads.
    pub(crate) fn run_concurrently<T>(&self, search: impl FnOnce() -> T) -> T {
        self.running.fetch_add(1, Relaxed);
        let result = search();
        self.running.fetch_sub(1, Relaxed);
        result
    }

    /// Fails once the time is up or the run is interrupted. Call it every few milliseconds.
    #[inline]
    pub fn poll(&self) -> Result<(), Stop> {
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Err(Stop::Interrupt)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Polls on one in many rounds of a loop whose rounds take nanoseconds.
    #[inline]
    pub(crate) fn poll_periodically(&self, round: usize) -> Result<(), Stop> {
        if round.is_multiple_of(1 << 12) { self.poll() } else { Ok(()) }
    }

    /// Fails if a search may not hold this many states.
    #[inline]
    pub(crate) fn check_states(&self, states: u64) -> Result<(), Stop> {
        if states > self.max_states() { Err(Stop::States) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn report(&self, depth: u64, states: u64) {
        if let Some(progress) = &self.progress {
            progress.depth.store(depth, Relaxed);
            progress.states.store(states, Relaxed);
        }
    }

    /// Sets memory aside until the lease is dropped.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<Reservation, Stop> {
        Reservation::new(&self.pool, bytes)
    }

    pub(crate) fn memory_used(&self) -> usize {
        self.pool.used()
    }
}
