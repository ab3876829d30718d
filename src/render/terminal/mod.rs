//! Draws a scene as lines of text, in colour or without.
//!
//! Pixel art is drawn with half blocks where it fits (`pixels`), and anything else with a symbol
//! for each cell (`symbols`).

mod borders;
mod canvas;
mod legend;
mod pixels;
mod steps;
mod style;
mod symbols;
mod view;

pub use canvas::Colours;
pub use steps::steps;
pub use view::View;

use self::symbols::Overlay;
use super::piece_path::PiecePath;
use super::replay::Replay;
use crate::model::scene::Scene;
use crate::search::{Budget, Stop};

/// A board and its legend, which can still be read with their colours stripped. Of a large board,
/// only the part round the player is drawn.
pub fn draw(scene: &Scene) -> String {
    symbols::draw(scene, View::PAGE, Overlay::default())
}

/// A board as pixel art if `view` allows that, or else as symbols.
pub fn draw_in(scene: &Scene, view: View) -> String {
    pixels::draw(scene, view).unwrap_or_else(|| symbols::draw(scene, view, Overlay::default()))
}

/// The start of a replay, with its route and the cells that it highlights.
pub fn draw_replay(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let scene = replay.start.scene();
    let piece_paths = PiecePath::all(replay, scene.size, |cell| cell, budget)?;
    let overlay = Overlay { route: piece_paths.first(), highlight: Some(&replay.highlight) };
    Ok(pixels::draw(&scene, view).unwrap_or_else(|| symbols::draw(&scene, view, overlay)))
}
