//! Ends the program if drawing is slow to notice a limit.
//!
//! Drawing polls its budget, but can't during one call into the rasteriser or a compressor, and on
//! the largest pictures such a call takes seconds.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::Error;
use crate::cli::run::output;
use crate::search::Budget;

const INTERVAL: Duration = Duration::from_millis(100);
const EXIT_STOPPED: i32 = 3;

/// Runs `draw`, which must leave nothing to clean up. Once this returns, the watch is over.
pub fn guard<T>(budget: &Budget, draw: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let watch = move || {
        let mut polled = Ok(());
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(stop) = polled {
                output::error(&Error::from(stop));
                std::process::exit(EXIT_STOPPED);
            }
            polled = budget.poll();
        }
    };
    thread::scope(|scope| {
        // Without a thread, drawing still stops at its next poll.
        let _ = thread::Builder::new().spawn_scoped(scope, watch);
        let _running = running;
        draw()
    })
}
