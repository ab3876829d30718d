//! A scene as lines of text.

use crate::level::Cell;
use crate::level::scene::Scene;

pub fn draw(scene: &Scene) -> String {
    let line = |row| (0..scene.size.cols).map(move |col| (scene.symbol)(Cell::new(row, col)));
    (0..scene.size.rows).flat_map(|row| line(row).chain(['\n'])).collect()
}
