//! A line on the terminal that shows how a long search is doing.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

use crate::search::{Budget, Progress};

/// A search that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Follows whichever search has been running longest.
pub struct Meter {
    shown: Mutex<Shown>,
    budget: Budget,
}

#[derive(Default)]
struct Shown {
    searches: Vec<(Instant, Arc<Progress>)>,
    bar: Option<ProgressBar>,
}

impl Meter {
    /// Gives nothing unless standard error is a terminal.
    pub fn start(budget: &Budget) -> Option<Arc<Self>> {
        stderr().is_terminal().then(|| {
            let meter = Arc::new(Self { shown: Mutex::default(), budget: budget.clone() });
            let watched = Arc::downgrade(&meter);
            std::thread::spawn(move || {
                while Weak::upgrade(&watched).map(|meter| meter.draw()).is_some() {
                    std::thread::sleep(TICK);
                }
            });
            meter
        })
    }

    pub fn follow<T>(&self, budget: Budget, search: impl FnOnce(&Budget) -> T) -> T {
        let progress = Arc::new(Progress::default());
        self.with(|shown| shown.searches.push((Instant::now(), progress.clone())));
        let result = search(&budget.watched_by(progress.clone()));
        self.with(|shown| shown.searches.retain(|(_, other)| !Arc::ptr_eq(other, &progress)));
        self.hidden(|| result)
    }

    /// Clears the line, and keeps it clear while `print` runs.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        self.with(|shown| {
            shown.bar.take().inspect(|bar| bar.finish_and_clear());
            print()
        })
    }

    fn draw(&self) {
        self.with(|Shown { searches, bar }| {
            let Some((began, progress)) = searches.first() else { return };
            if began.elapsed() < PATIENCE {
                return;
            }
            let states = progress.states.load(Relaxed);
            let depth = Some(progress.depth.load(Relaxed)).filter(|&depth| depth > 0);
            let message = format!(
                "{}{} states, {} a second, {}",
                depth.map_or(String::new(), |depth| format!("depth {}, ", HumanCount(depth))),
                HumanCount(states),
                HumanCount((states as f64 / began.elapsed().as_secs_f64()) as u64),
                HumanBytes(self.budget.memory_used() as u64),
            );
            let style =
                ProgressStyle::with_template("{spinner} {wide_msg}").expect("a valid template");
            let bar = bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style));
            bar.set_message(message);
            bar.tick();
        });
    }

    fn with<T>(&self, act: impl FnOnce(&mut Shown) -> T) -> T {
        act(&mut self.shown.lock().expect("drawing doesn't panic"))
    }
}
