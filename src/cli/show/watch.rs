//! Shows a replay on standard output, as still text or as an animation, and within the limits.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::run::output::{self, STRONG};
use crate::cli::run::screen::{self, Flipbook};
use crate::search::{Budget, Stop};
use crate::terminal::{self, Animation, View};
use crate::{Error, Replay};

const GUARD_INTERVAL: Duration = Duration::from_millis(100);
const MAX_FRAMES: usize = 400;
/// At the usual speed, no animation takes longer than this.
const MAX_TIME: Duration = Duration::from_secs(15);
const MOVE_TIME: Duration = Duration::from_millis(320);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub fn still(replay: &Replay, budget: &Budget) -> Result<(), Error> {
    terminal::still(replay, page_view(), budget).map(|text| output::print(&text))
}

pub fn storyboard(replay: &Replay, budget: &Budget) -> Result<(), Error> {
    terminal::storyboard(replay, page_view(), budget).map(|text| output::print(&text))
}

fn page_view() -> View {
    let mut view = View { colours: screen::colours(), ..View::PAGE };
    if screen::is_interactive() {
        view.room.cols = screen::view(0).room.cols;
    }
    view
}

/// Plays the animation, and then replaces it with the still text. All but the pauses must fit in
/// `time`, so `budget` has no deadline.
pub fn animated(replay: &Replay, speed: f32, time: Duration, budget: &Budget) -> Result<(), Error> {
    let began = Instant::now();
    let mut paused = Duration::ZERO;
    let timed = budget.clone().time_from_now(time);
    if replay.moves().is_empty() {
        return still(replay, &timed);
    }
    // This plays every move against the deadline, so none can hold up the animation for longer.
    let ending = terminal::still(replay, page_view(), &timed)?;
    let animation = Animation::new(replay, MAX_FRAMES, &timed)?;
    let move_time = MOVE_TIME.min(MAX_TIME / animation.frame_count() as u32).div_f32(speed);
    let note = animation.note().map(|note| format!("{note}\n")).unwrap_or_default();
    let mut flipbook = Flipbook::default();
    animation.play(budget, |scene, timestamp, progress| {
        if began.elapsed().saturating_sub(paused) > time {
            return Err(Stop::Time);
        }
        let board = terminal::board(scene, screen::view(5));
        let progress = format!("{progress}   {}", scene.status);
        flipbook
            .turn(&format!("{STRONG}{}{STRONG:#}\n\n{board}{progress}\n{note}", replay.title()));
        let is_first_or_last = [0, replay.moves().len()].contains(&timestamp.turn);
        let length = match timestamp.ends_turn {
            true if is_first_or_last => (MOVE_TIME * 2).div_f32(speed.max(1.0)),
            true => move_time,
            false => move_time / 2,
        };
        paused += pause(length, budget)?;
        Ok(())
    })?;
    flipbook.turn("");
    output::print(&ending);
    output::note(&note);
    Ok(())
}

/// Sleeps unless it is interrupted, and returns how long that really took.
fn pause(length: Duration, budget: &Budget) -> Result<Duration, Stop> {
    let began = Instant::now();
    while let Some(left) = length.checked_sub(began.elapsed()) {
        std::thread::sleep(left.min(POLL_INTERVAL));
        budget.poll()?;
    }
    Ok(began.elapsed())
}

/// Ends the program if `draw` is slow to notice a limit, so it must leave nothing to clean up.
/// It can't poll within one call of the rasteriser or a compressor, which may take seconds.
pub fn guard<T>(budget: &Budget, draw: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let watch = move || {
        let mut polled = Ok(());
        while ended.recv_timeout(GUARD_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(stop) = polled {
                std::process::exit(u8::from(output::error(&Error::from(stop))).into());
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
