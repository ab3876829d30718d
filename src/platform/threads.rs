//! Running tasks on several threads.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

/// The most threads that a search may be asked to use.
pub const MAX_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { usize::MAX };

pub fn core_count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// Runs `work` on every task, with one thread for each of `workers`, which holds that thread's own
/// data. Tasks are handed out in order, to whichever thread is free.
///
/// The calling thread is the first worker, so a single worker involves no other thread at all.
pub fn for_each_parallel<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().ok()?.next();
    let drain = |worker: &mut W| std::iter::from_fn(next).for_each(|task| work(worker, task));
    match workers {
        [] => unreachable!("there is always at least one worker"),
        #[cfg(not(target_family = "wasm"))]
        [first, others @ ..] if !others.is_empty() => rayon::in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| drain(worker));
            }
            drain(first);
        }),
        [first, ..] => drain(first),
    }
}

/// `range` cut into consecutive ranges of at most `size`.
pub fn chunks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |first| first..range.end.min(first + size))
}
