//! Making a draft's board larger or smaller.
//!
//! It changes at its right and lower side. Where an outer wall runs along that side, the wall
//! moves, and stays whole.

use super::paint::{is_needed, put};
use crate::model::draft::{Draft, DraftError, Placement};
use crate::model::{Cell, Size};

/// What a level can't be without moves to the nearest cell that is left.
pub fn resize(old: &Draft, size: Size) -> Result<Draft, DraftError> {
    let (outer_wall, Size { rows, cols }) = (old.outer_wall(), old.size);
    let is_enclosed = outer_wall.count() > 0;
    let has_low_wall = is_enclosed || (0..cols).all(|col| old.is_wall(Cell::new(rows - 1, col)));
    let has_right_wall = is_enclosed || (0..rows).all(|row| old.is_wall(Cell::new(row, cols - 1)));
    let mut new = Draft::new(size, old.palette.clone())?;
    for cell in size.cells() {
        let (row, is_new_row) = source(cell.row, [rows, size.rows], has_low_wall);
        let (col, is_new_col) = source(cell.col, [cols, size.cols], has_right_wall);
        let from = Cell::new(row, col);
        let is_on_side = (!is_new_row && (row == 0 || row == rows - 1))
            || (!is_new_col && (col == 0 || col == cols - 1));
        let is_framed = if is_new_row { has_low_wall } else { has_right_wall };
        let extends_wall =
            is_framed && old.is_wall(from) && (outer_wall.contains(from) || is_on_side);
        if !(is_new_row || is_new_col) || extends_wall {
            *new.at_mut(cell) = old.at(from).clone();
        }
    }
    let is_outside = |&it: &Placement| {
        new.object(it).side.is_some_and(|side| size.step(it.cell, side).is_none())
    };
    new = new.without(&Vec::from_iter(new.placements().filter(is_outside)));
    for lost in old.placements().filter(|&it| is_needed(old, it)) {
        if new.cells_of(lost.object).next().is_none() {
            let mut cells = Vec::from_iter(size.cells());
            cells.sort_by_key(|&cell| (new.is_wall(cell), cell.distance(lost.cell)));
            if let Some(cell) =
                cells.into_iter().find(|&cell| put(&mut new, Placement { cell, ..lost }))
            {
                new.set_number(cell, old.at(lost.cell).number);
            }
        }
    }
    Ok(new)
}

/// The old row or column that a new one comes from, and whether it is only a repeat of that.
fn source(at: u32, [old, new]: [u32; 2], has_wall: bool) -> (u32, bool) {
    let has_wall = has_wall && old.min(new) > 1;
    let last_inner = old - 1 - u32::from(has_wall);
    if has_wall && at == new - 1 { (old - 1, false) } else { (at.min(last_inner), at > last_inner) }
}
