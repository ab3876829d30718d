//! Small maps, side by side, of the cells that each kind of object can reach.

use unicode_width::UnicodeWidthStr;

use super::view::View;
use crate::model::{Cell, CellSet};
use crate::render::replay::Reach;

const GAP: usize = 3;

/// Nothing is drawn of a board that doesn't fit.
pub fn draw(reach: &Reach, view: View) -> String {
    let Some(size) = reach.kinds.first().map(|(_, cells)| cells.size()) else {
        return String::new();
    };
    let widest_name = reach.kinds.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let width = widest_name.max(2 * size.cols as usize - 1) + GAP;
    let abreast = view.room.cols.min(100) as usize / width;
    if abreast == 0 || size.rows > view.room.rows {
        return String::new();
    }
    let mut text = format!("\n{} (●):\n", reach.heading());
    for kinds in reach.kinds.chunks(abreast) {
        let mut line = |part: &dyn Fn(&str, &CellSet) -> String| {
            let pad = |it: String| format!("{it}{}", " ".repeat(width - it.width()));
            let parts = kinds.iter().map(|(name, cells)| pad(part(name, cells)));
            text.extend([String::from_iter(parts).trim_end(), "\n"]);
        };
        line(&|name, _| name.into());
        for row in 0..size.rows {
            line(&|_, cells| {
                let mark = |col| if cells.contains(Cell::new(row, col)) { "● " } else { "· " };
                (0..size.cols).map(mark).collect()
            });
        }
    }
    text
}
