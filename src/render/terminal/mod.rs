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

pub use view::View;

use self::symbols::Overlay;
use super::piece_path::PiecePath;
use super::replay::Replay;
use crate::model::Move;
#[cfg(feature = "cli")]
use crate::model::scene::Scene;
use crate::search::{Budget, Stop};

/// Up to this many moves get a line each. More are written as one string of letters.
const MAX_LISTED: usize = 40;

/// A board and its legend, which can still be read with their colours stripped. Of a large board,
/// only the part round the player is drawn.
#[cfg(feature = "cli")]
pub fn draw(scene: &Scene) -> String {
    symbols::draw(scene, View::PAGE, Overlay::default())
}

/// A board as pixel art if `view` allows that, or else as symbols.
#[cfg(feature = "cli")]
pub fn draw_in(scene: &Scene, view: View) -> String {
    pixels::draw(scene, view).unwrap_or_else(|| symbols::draw(scene, view, Overlay::default()))
}

/// A whole replay without animation: its title, its board, its moves and its caption.
pub fn still(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let board = board_with_route(replay, view, budget)?;
    let moves = match replay.moves.len() {
        0 => String::new(),
        1..=MAX_LISTED => steps::steps(replay, budget)?,
        count => budget.reserve(count).map(|_memory| Move::spell(&replay.moves) + "\n")?,
    };
    let _with_copy = budget.reserve(2 * moves.len())?;
    let gap = if moves.is_empty() { "" } else { "\n" };
    let caption = (!replay.caption.is_empty()).then(|| format!("\n{}\n", replay.caption));
    let (title, bold) = (&replay.title, anstyle::Style::new().bold());
    Ok(format!("{bold}{title}{bold:#}\n\n{board}{gap}{moves}{}", caption.unwrap_or_default()))
}

fn board_with_route(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let scene = replay.start.scene();
    let piece_paths = PiecePath::all(replay, scene.size, |cell| cell, budget)?;
    let overlay = Overlay { route: piece_paths.first(), highlight: Some(&replay.highlight) };
    Ok(pixels::draw(&scene, view).unwrap_or_else(|| symbols::draw(&scene, view, overlay)))
}
