//! Searching on another thread, so that the keys never wait for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;
use std::time::Duration;

use crate::model::{Cell, Engine, Move, Position, Route, Solution, Verdict};
use crate::search::{Budget, Stop, Stopped};

pub struct Limits {
    pub engine: Engine,
    pub budget: Budget,
    /// For each question.
    pub time: Duration,
}

/// What is known of a position.
#[derive(Clone, Debug, Default)]
pub enum Outlook {
    #[default]
    Open,
    /// A limit ended the search, which proves nothing.
    Unknown(Stop),
    Doomed,
    Winnable,
    /// The last `left` of some moves win.
    Plan {
        moves: Arc<[Move]>,
        left: usize,
    },
    /// A winning walk is too long to list, but it takes this cell first.
    Take(Cell),
}

impl Outlook {
    /// What is still known after a move.
    pub fn after(&self, mv: Move) -> Self {
        match self {
            Self::Doomed => Self::Doomed,
            Self::Plan { moves, left: left @ 2.. } if moves[moves.len() - left] == mv => {
                Self::Plan { moves: moves.clone(), left: left - 1 }
            }
            _ => Self::Open,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    CanWin,
    HowToWin,
}

struct Job {
    game: Box<dyn Position>,
    question: Question,
    dropped: Arc<AtomicBool>,
    answer: Sender<Outlook>,
}

/// Answers one question at a time, so that each has all the memory.
pub struct Adviser {
    jobs: Sender<Job>,
}

/// A question that has been asked. Dropping it stops the search.
pub struct Pending {
    pub question: Question,
    dropped: Arc<AtomicBool>,
    answer: Receiver<Outlook>,
}

impl Adviser {
    pub fn start<'scope, 'a>(scope: &'scope Scope<'scope, 'a>, limits: &'a Limits) -> Self {
        let (jobs, queue) = channel::<Job>();
        scope.spawn(move || {
            for job in queue.iter().filter(|job| !job.dropped.load(Relaxed)) {
                let budget = limits.budget.clone().time(limits.time).interrupt(job.dropped);
                let outlook = consider(&*job.game, job.question, limits.engine, &budget);
                // The player may have moved on.
                let _ =
                    job.answer.send(outlook.unwrap_or_else(|stopped| Outlook::Unknown(stopped.by)));
            }
        });
        Self { jobs }
    }

    pub fn ask(&self, game: &(dyn Position + 'static), question: Question) -> Pending {
        let (dropped, (sender, answer)) = (Arc::new(AtomicBool::new(false)), channel());
        let job = Job { game: game.fork(), question, dropped: dropped.clone(), answer: sender };
        self.jobs.send(job).expect("the adviser's thread outlives it");
        Pending { question, dropped, answer }
    }
}

impl Pending {
    pub fn answer(&self) -> Option<Outlook> {
        self.answer.try_recv().ok()
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.dropped.store(true, Relaxed);
    }
}

fn consider(
    game: &dyn Position,
    question: Question,
    engine: Engine,
    budget: &Budget,
) -> Result<Outlook, Stopped> {
    if question == Question::CanWin {
        return Ok(if game.can_win(engine, budget)? { Outlook::Winnable } else { Outlook::Doomed });
    }
    match game.solve(engine, budget) {
        Verdict::Solved(Solution { route: Route::Moves(moves), .. }) => {
            Ok(Outlook::Plan { left: moves.len(), moves: moves.into() })
        }
        Verdict::Solved(Solution { route: Route::Order(cells), .. }) => Ok(Outlook::Take(cells[0])),
        Verdict::Unsolvable(_) => Ok(Outlook::Doomed),
        Verdict::Unknown(stopped) => Err(stopped),
    }
}
