//! Shows a replay on standard output, as still text or as an animation.

use std::time::Duration;

use crate::cli::run::output::{self, STRONG};
use crate::cli::run::screen::{self, Flipbook};

use crate::render::Replay;
use crate::render::terminal::{self, View};
use crate::search::{Budget, Stop};

const MAX_FRAMES: usize = 400;
/// At the usual speed, no animation takes longer than this.
const MAX_TIME: Duration = Duration::from_secs(15);
const MOVE_TIME: Duration = Duration::from_millis(320);

pub fn still(replay: &Replay, budget: &Budget) -> Result<(), Stop> {
    let mut view = View { colours: screen::colours(), ..View::PAGE };
    if screen::is_interactive() {
        view.room.cols = screen::view(0).room.cols;
    }
    output::print(&terminal::still(replay, view, budget)?);
    Ok(())
}

/// Plays the animation, and then replaces it with the still text.
pub fn animated(replay: &Replay, speed: f32, budget: &Budget) -> Result<(), Stop> {
    if replay.moves.is_empty() {
        return still(replay, budget);
    }
    let selection = replay.select_frames(MAX_FRAMES, budget)?;
    let move_time = MOVE_TIME.min(MAX_TIME / selection.count as u32).div_f32(speed);
    let note = selection.note().map(|note| format!("{note}\n")).unwrap_or_default();
    let mut flipbook = Flipbook::default();
    replay.for_each_frame(selection, budget, |scene, timestamp| {
        let board = terminal::draw_in(scene, screen::view(5));
        let progress = format!("{}   {}", replay.progress(timestamp.turn), scene.status);
        flipbook.turn(&format!("{STRONG}{}{STRONG:#}\n\n{board}{progress}\n{note}", replay.title));
        let is_first_or_last = [0, replay.moves.len()].contains(&timestamp.turn);
        std::thread::sleep(match timestamp.ends_turn {
            true if is_first_or_last => (MOVE_TIME * 2).div_f32(speed.max(1.0)),
            true => move_time,
            false => move_time / 2,
        });
    })?;
    flipbook.turn("");
    still(replay, budget)?;
    output::note(&note);
    Ok(())
}
