//! A scene as lines of text.

use crate::level::Cell;
use crate::level::scene::{Scene, Tile};

pub fn draw(scene: &Scene) -> String {
    let symbol = |cell| {
        let mut tile = Tile::default();
        scene.read(cell, &mut tile);
        let pieces = scene.pieces.iter().rev().filter(|piece| piece.cell == Some(cell));
        let sprites = tile.sprites.into_iter().chain(pieces.map(|piece| piece.sprite));
        sprites.map(|sprite| sprite.symbol).rfind(|&symbol| symbol != ' ').unwrap_or('#')
    };
    let line = |row| (0..scene.size.cols).map(move |col| symbol(Cell::new(row, col)));
    (0..scene.size.rows).flat_map(|row| line(row).chain(['\n'])).collect()
}
