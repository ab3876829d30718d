//! A replay on standard output.

use std::time::Duration;

use crate::cli::run::output::{self, STRONG};
use crate::cli::run::screen::{self, Flipbook};
use crate::model::Move;
use crate::render::Replay;
use crate::render::terminal::{self, View};
use crate::search::{Budget, Stop};

/// More moves than this are spelled out, and not listed one by one.
const MAX_LISTED: usize = 40;
const MAX_FRAMES: usize = 400;
/// At the usual speed, no animation takes longer than this.
const MAX_TIME: Duration = Duration::from_secs(15);
const MOVE_TIME: Duration = Duration::from_millis(320);

pub fn still(replay: &Replay, budget: &Budget) -> Result<(), Stop> {
    let mut view = View { colours: screen::colours(), ..View::PAGE };
    if screen::is_interactive() {
        view.room.cols = screen::view(0).room.cols;
    }
    let board = terminal::draw_replay(replay, view, budget)?;
    let moves = match replay.moves.len() {
        0 => String::new(),
        1..=MAX_LISTED => format!("\n{}", terminal::steps(replay, budget)?),
        _ => format!("\n{}\n", Move::spell(&replay.moves)),
    };
    let caption = (!replay.caption.is_empty()).then(|| format!("\n{}\n", replay.caption));
    output::print(&format!("{}\n{board}{moves}{}", title(replay), caption.unwrap_or_default()));
    Ok(())
}

/// Plays it, and leaves the still picture.
pub fn animated(replay: &Replay, speed: f32, budget: &Budget) -> Result<(), Stop> {
    if replay.moves.is_empty() {
        return still(replay, budget);
    }
    let cut = replay.cut(MAX_FRAMES);
    let move_time = MOVE_TIME.min(MAX_TIME / cut.frames as u32).div_f32(speed);
    let note = cut.note().map(|note| format!("{note}\n")).unwrap_or_default();
    let mut flipbook = Flipbook::default();
    replay.film(cut, budget, |scene, moment| {
        let board = terminal::draw_in(scene, screen::view(5));
        let progress = format!("{}   {}", replay.progress(moment.turn), scene.status);
        flipbook.turn(&format!("{}\n{board}{progress}\n{note}", title(replay)));
        let is_at_rest = [0, replay.moves.len()].contains(&moment.turn);
        std::thread::sleep(match moment.is_settled {
            true if is_at_rest => (MOVE_TIME * 2).div_f32(speed.max(1.0)),
            true => move_time,
            false => move_time / 2,
        });
    })?;
    flipbook.turn("");
    still(replay, budget)?;
    output::note(&note);
    Ok(())
}

fn title(replay: &Replay) -> String {
    format!("{STRONG}{}{STRONG:#}\n", replay.title)
}
