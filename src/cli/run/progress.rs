//! A line on the terminal that shows how a long search is doing.

use std::io::{IsTerminal, stderr};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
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
    /// The numbers of the searches that are running, oldest first.
    running: Vec<u64>,
    started: u64,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    /// `None` unless standard error is a terminal.
    pub fn new() -> Option<Self> {
        stderr().is_terminal().then(Self::default)
    }

    /// Runs `search` with a budget that reports to this line.
    pub fn follow<T>(&self, budget: Budget, search: impl FnOnce(&Budget) -> T) -> T {
        let number = self.with(|state| {
            state.started += 1;
            state.running.push(state.started);
            state.started
        });
        let line = self.clone();
        let result = search(&budget.progress(move |progress| {
            line.with(|state| state.draw(number, progress));
            ControlFlow::Continue(())
        }));
        self.with(|state| state.running.retain(|&other| other != number));
        self.hidden(|| result)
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
    fn draw(&mut self, search: u64, progress: &Progress) {
        if self.running.first() != Some(&search) || progress.elapsed < DELAY {
            return;
        }
        let message = describe(progress);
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
