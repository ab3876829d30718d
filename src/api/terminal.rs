//! Drawing for a terminal, as text with ANSI styles. The caller prints it, and keeps the time.

use super::Error;
use crate::format::Level;
use crate::model::Move;
use crate::model::scene::Scene;
pub use crate::render::terminal::{Colours, View, board};
use crate::render::{FrameSelection, Replay, terminal};
pub use crate::render::{Timestamp, title};
use crate::search::{Budget, Stop};

/// The board after as many of `moves` as are legal, in symbols, which can be read without colour.
pub fn board_after(level: &Level, moves: &[Move], budget: &Budget) -> Result<String, Error> {
    let budget = &*budget.for_call();
    Ok(terminal::draw(&level.after(moves, budget)?.scene()))
}

/// A whole replay without animation: its title, its board, its moves and its caption.
pub fn still(replay: &Replay, view: View, budget: &Budget) -> Result<String, Error> {
    Ok(terminal::still(replay, view, &budget.for_call())?)
}

/// A replay as a board for each move that does more than walk.
pub fn storyboard(replay: &Replay, view: View, budget: &Budget) -> Result<String, Error> {
    Ok(terminal::storyboard(replay, view, &budget.for_call())?)
}

/// The scenes of a replay, one after another.
pub struct Animation<'a> {
    replay: &'a Replay,
    selection: FrameSelection,
}

impl<'a> Animation<'a> {
    /// Keeps the first and the last scene, and as many others as fit in `max_frames`.
    pub fn new(replay: &'a Replay, max_frames: usize, budget: &Budget) -> Result<Self, Error> {
        Ok(Self { replay, selection: replay.select_frames(max_frames, &budget.for_call())? })
    }

    /// How many scenes it shows.
    pub fn frame_count(&self) -> usize {
        self.selection.count
    }

    /// Says what is left out, if anything is.
    pub fn note(&self) -> Option<String> {
        self.selection.note()
    }

    /// Gives `show` each scene, with its place in the replay and words for that, such as "Move 3 of
    /// 9: L". A limit that `show` returns ends the animation.
    pub fn play(
        &self,
        budget: &Budget,
        mut show: impl FnMut(&Scene, Timestamp, String) -> Result<(), Stop>,
    ) -> Result<(), Error> {
        let visit = |scene: &Scene, at: Timestamp| show(scene, at, self.replay.progress(at.turn));
        Ok(self.replay.for_each_frame(self.selection, &budget.for_call(), visit)?)
    }
}
