//! When a budget's time runs out.
//!
//! A limit for each call becomes a fixed deadline when a public function begins, and all the work
//! within shares that. Where no call has begun, the limit counts from when it was set. So to forget
//! to begin one can stop work too soon, but never leaves it without a limit.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::platform::Instant;

#[derive(Clone, Debug, Default)]
pub(super) enum Clock {
    #[default]
    Unlimited,
    Until(Instant),
    PerCall(Arc<CallLimit>),
}

impl Clock {
    pub fn from_now(limit: Duration) -> Self {
        Instant::now().checked_add(limit).map_or(Self::Unlimited, Self::Until)
    }

    pub fn per_call(limit: Duration) -> Self {
        let Some(first) = Instant::now().checked_add(limit) else { return Self::Unlimited };
        Self::PerCall(Arc::new(CallLimit { limit, first, running: Mutex::default() }))
    }

    #[inline]
    pub fn deadline(&self) -> Option<Instant> {
        match self {
            Self::Unlimited => None,
            Self::Until(deadline) => Some(*deadline),
            Self::PerCall(limit) => Some(limit.deadline()),
        }
    }
}

#[derive(Debug)]
pub(super) struct CallLimit {
    limit: Duration,
    /// The deadline as counted from when the limit was set.
    first: Instant,
    /// The deadlines of the calls that are running.
    running: Mutex<Vec<Instant>>,
}

impl CallLimit {
    /// `None` if the deadline is too far off for the clock.
    pub fn begin(&self) -> Option<RunningCall<'_>> {
        let deadline = Instant::now().checked_add(self.limit)?;
        self.running().push(deadline);
        Some(RunningCall { limit: self, deadline })
    }

    /// A caller's rules may poll the caller's own budget, and give up a move once that fails. If it
    /// failed before the search's did, the search would take such moves for illegal, and could
    /// prove too much.
    fn deadline(&self) -> Instant {
        self.running().iter().copied().max().unwrap_or(self.first)
    }

    fn running(&self) -> MutexGuard<'_, Vec<Instant>> {
        self.running.lock().expect("nothing panics while it holds the lock")
    }
}

/// A call counts as running until this is dropped.
pub(super) struct RunningCall<'a> {
    limit: &'a CallLimit,
    pub deadline: Instant,
}

impl Drop for RunningCall<'_> {
    fn drop(&mut self) {
        let mut running = self.limit.running();
        if let Some(own) = running.iter().position(|&it| it == self.deadline) {
            running.swap_remove(own);
        }
    }
}
