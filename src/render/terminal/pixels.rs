//! Pixel art as half blocks, two pixels to a character.

use super::canvas::{Canvas, Colours, StyledChar};
use super::view::View;
use crate::model::scene::{Colour, PIXELS, Scene, Sprite, Tile};
use crate::model::{Cell, Size};

const MAX_ZOOM: u32 = 2;

/// Returns `None` unless the scene is all pixel art, the terminal has colour and the board fits.
pub fn draw(scene: &Scene, view: View) -> Option<String> {
    let side = PIXELS as u32;
    let fits = (2 * view.room.rows / scene.size.rows).min(view.room.cols / scene.size.cols) / side;
    let zoom = fits.min(if view.may_zoom { MAX_ZOOM } else { 1 });
    if zoom == 0 || view.colours == Colours::None {
        return None;
    }
    let mut tile = Tile::default();
    let flatten = |cell| {
        scene.read(cell, &mut tile);
        Sprite::flatten(&tile.sprites)
    };
    let tiles: Vec<_> = scene.size.cells().map(flatten).collect::<Option<_>>()?;
    let pixel = |y: u32, x: u32| {
        let (y, x) = (y / zoom, x / zoom);
        let tile = tiles.get(scene.size.index(Cell::new(y / side, x / side)));
        tile.map_or(Colour::CLEAR, |tile| tile[(y % side) as usize][(x % side) as usize])
    };
    let size =
        Size::new((scene.size.rows * side * zoom).div_ceil(2), scene.size.cols * side * zoom);
    let mut canvas = Canvas::new(size, Colour::CLEAR);
    for at in size.cells() {
        let (foreground, background) = (pixel(2 * at.row, at.col), pixel(2 * at.row + 1, at.col));
        canvas.set(at, StyledChar { symbol: '▀', foreground, background });
    }
    Some(canvas.text(view.colours))
}
