//! A line on the terminal that shows how a long search is doing.

use std::io::{IsTerminal, stderr};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

use crate::search::{Budget, Progress};

/// A search that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(400);

/// Shows whichever search has been running longest.
#[derive(Clone, Default)]
pub struct ProgressLine(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The thread and the label of each search that is running, oldest first.
    running: Vec<(ThreadId, String)>,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    /// `None` unless standard error is a terminal.
    pub fn new() -> Option<Self> {
        stderr().is_terminal().then(Self::default)
    }

    /// Runs `search` with a budget that reports to this line.
    pub fn follow<T>(&self, budget: Budget, search: impl FnOnce(&Budget) -> T) -> T {
        let (line, thread) = (self.clone(), thread::current().id());
        self.with(|state| state.running.push((thread, String::new())));
        let result = search(&budget.progress(move |progress| {
            line.with(|state| state.draw(thread, progress));
            ControlFlow::Continue(())
        }));
        self.with(|state| state.running.retain(|other| other.0 != thread));
        self.hidden(|| result)
    }

    /// Labels the search that this thread follows.
    pub fn label(&self, label: String) {
        self.with(|state| {
            let own = state.running.iter_mut().find(|it| it.0 == thread::current().id());
            own.into_iter().for_each(|it| it.1 = format!("{label}: "));
        });
    }

    /// Clears the line, and keeps it clear while `print` runs.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        self.with(|state| {
            state.bar.take().inspect(|bar| bar.finish_and_clear());
            print()
        })
    }

    fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        act(&mut self.0.lock().expect("drawing doesn't panic"))
    }
}

impl State {
    fn draw(&mut self, thread: ThreadId, progress: &Progress) {
        let oldest = self.running.first().filter(|it| it.0 == thread && progress.elapsed >= DELAY);
        let Some((_, label)) = oldest else { return };
        let message = format!("{label}{}", describe(progress));
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("a valid template");
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style));
        bar.set_message(message);
        bar.tick();
    }
}

fn describe(&Progress { depth, states, best, at_least, memory, elapsed, .. }: &Progress) -> String {
    let rate = HumanCount((states as f64 / elapsed.as_secs_f64()) as u64);
    let (states, memory) = (HumanCount(states), HumanBytes(memory as u64));
    // Where several searches take turns, the depth and the rate would only be those of one turn.
    match (best, at_least, depth) {
        (Some(best), ..) => {
            format!("best {best} moves, at least {at_least}; {states} states, {memory}")
        }
        (None, 1.., _) => {
            format!("no solution yet, at least {at_least} moves; {states} states, {memory}")
        }
        (None, 0, 1..) => {
            format!("depth {}, {states} states, {rate} a second, {memory}", HumanCount(depth))
        }
        (None, 0, 0) => format!("{states} states, {rate} a second, {memory}"),
    }
}
