//! Sharing one job between threads.

use std::sync::Mutex;

/// Does every task, each on whichever worker is free. Tasks are handed out in order.
///
/// The calling thread is the first worker, so a single worker involves no other thread at all.
pub(crate) fn for_each_parallel<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().ok()?.next();
    let drain = |worker: &mut W| std::iter::from_fn(next).for_each(|task| work(worker, task));
    match workers {
        [] => unreachable!("a job has at least one worker"),
        [only] => drain(only),
        [first, others @ ..] => rayon::in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| drain(worker));
            }
            drain(first);
        }),
    }
}
