//! Draws a scene as lines of text, in colour or without.
//!
//! Pixel art is drawn with half blocks where it fits (`pixels`), and anything else with a symbol
//! for each cell (`symbols`).

mod borders;
mod canvas;
mod legend;
mod pixels;
mod reach;
mod steps;
mod style;
mod symbols;
mod view;

pub use canvas::Colours;
pub use view::View;

use self::symbols::Overlay;
use super::allowance::Allowance;
use super::piece_path::PiecePath;
use super::replay::Replay;
use super::storyboard::{Panel, Storyboard};
use crate::model::Move;
use crate::model::scene::Scene;
use crate::search::{Budget, Stop};

/// Up to this many moves get a line each. More are written as one string of letters.
const MAX_LISTED: usize = 40;

/// A board and its legend, which can still be read with their colours stripped. Of a large board,
/// only the part round the player is drawn.
pub fn draw(scene: &Scene) -> String {
    symbols::draw(scene, View::PAGE, Overlay::default())
}

/// A board as pixel art if `view` allows that, or else as symbols.
pub fn board(scene: &Scene, view: View) -> String {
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
    let mut text = format!("{board}{gap}{moves}");
    if replay.reach.is_some() && !replay.moves.is_empty() {
        let end = Replay {
            highlight: replay.highlight.clone(),
            ..Replay::of(replay.end(budget)?, Vec::new())
        };
        text += &format!("\nThe nearest miss:\n{}", board_with_route(&end, view, budget)?);
    }
    Ok(captioned(replay, &text, view))
}

/// A replay as a board for each move that matters.
pub fn storyboard(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let storyboard = Storyboard::new(replay, budget)?;
    let mut text = String::new();
    let mut memory = Allowance::new(budget);
    storyboard.for_each_panel(budget, |_, Panel { heading, letters, replay, end }| {
        let board =
            board_with_route(&Replay { start: end, moves: Vec::new(), ..replay }, view, budget)?;
        memory.append(
            &mut text,
            &format!("{}\n{board}\n", format!("{heading}  {letters}").trim_end()),
        )
    })?;
    text.extend(storyboard.note.map(|note| note + "\n\n"));
    Ok(captioned(replay, text.strip_suffix('\n').unwrap_or_default(), view))
}

fn captioned(replay: &Replay, text: &str, view: View) -> String {
    let reach = replay.reach.as_ref().map(|it| reach::draw(it, view)).unwrap_or_default();
    let caption = (!replay.caption.is_empty()).then(|| format!("\n{}\n", replay.caption));
    let (title, bold) = (&replay.title, anstyle::Style::new().bold());
    format!("{bold}{title}{bold:#}\n\n{text}{reach}{}", caption.unwrap_or_default())
}

fn board_with_route(replay: &Replay, view: View, budget: &Budget) -> Result<String, Stop> {
    let scene = replay.start.scene();
    let piece_paths = PiecePath::all(replay, scene.size, |cell| cell, budget)?;
    let overlay = Overlay { route: piece_paths.first(), highlight: Some(&replay.highlight) };
    Ok(pixels::draw(&scene, view).unwrap_or_else(|| symbols::draw(&scene, view, overlay)))
}
