//! Searching on another thread, so that the keyboard never waits for a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::search::Budget;
use crate::{Error, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    CanWin,
    Hint,
}

struct Job {
    session: Session,
    question: Question,
    cancelled: Arc<AtomicBool>,
    done: Sender<Result<(), Error>>,
}

/// Runs one search at a time, so that each has all the memory. It works on a clone of the session,
/// and the original then knows the answer too.
pub struct SolverThread {
    jobs: Sender<Job>,
}

/// A question that has been asked. Dropping it cancels the search.
pub struct Pending {
    pub question: Question,
    cancelled: Arc<AtomicBool>,
    done: Receiver<Result<(), Error>>,
}

impl SolverThread {
    /// Each question gets `time`.
    pub fn start(budget: Budget, time: Duration) -> Self {
        let (jobs, queue) = channel::<Job>();
        std::thread::spawn(move || {
            for job in queue.iter().filter(|job| !job.cancelled.load(Relaxed)) {
                let budget = budget.clone().time(time).interrupt(job.cancelled);
                let result = match job.question {
                    Question::CanWin => job.session.can_win(&budget).map(drop),
                    Question::Hint => job.session.hint(&budget).map(drop),
                };
                // This fails only if the player has moved on.
                let _ = job.done.send(result);
            }
        });
        Self { jobs }
    }

    pub fn ask(&self, session: &Session, question: Question) -> Pending {
        let (cancelled, (sender, done)) = (Arc::new(AtomicBool::new(false)), channel());
        let job =
            Job { session: session.clone(), question, cancelled: cancelled.clone(), done: sender };
        self.jobs.send(job).expect("the thread runs until this is dropped");
        Pending { question, cancelled, done }
    }
}

impl Pending {
    /// How the search ended, once it has.
    pub fn result(&self) -> Option<Result<(), Error>> {
        self.done.try_recv().ok()
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.cancelled.store(true, Relaxed);
    }
}
