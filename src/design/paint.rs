//! Changing a draft by hand: a stroke of a brush, a number, a clean board, or another size.

use crate::model::draft::{Draft, DraftError, ObjectId, Placement, Role};
use crate::model::{Cell, Move, Paint, Size, Spot};

/// Paints each spot. A stroke that begins on what it would paint takes that away instead. What a
/// level has only one of moves to where the stroke ends.
pub fn stroke(draft: &mut Draft, paint: &Paint, spots: &[Spot]) {
    let spots = Vec::from_iter(spots.iter().filter(|spot| draft.size.contains(spot.cell)));
    let placements = match *paint {
        Paint::Cell(ref objects) => {
            return spots.iter().for_each(|spot| replace(draft, spot.cell, objects));
        }
        Paint::Object(object) => {
            Vec::from_iter(spots.iter().map(|spot| Placement { cell: spot.cell, object }))
        }
        Paint::Edge(objects) => {
            spots.iter().filter_map(|spot| on_edge(draft, spot, objects)).collect()
        }
    };
    let (Some(&first), Some(&last)) = (placements.first(), placements.last()) else { return };
    let object = draft.object(first).clone();
    let is_single = *object.count.end() == 1;
    let erases = draft.has(first) && !is_needed(draft, first) && !object.has_number;
    match (erases, is_single) {
        (true, true) if first == last => draft.remove(first),
        (_, true) => move_to(draft, last),
        (true, false) => placements.into_iter().for_each(|it| draft.remove(it)),
        (false, false) => placements.into_iter().for_each(|it| _ = put(draft, it)),
    }
}

/// An edge belongs to the cell on its left, or to the cell above it. The outer wall is no edge.
fn on_edge(draft: &Draft, spot: &Spot, [right, down]: [ObjectId; 2]) -> Option<Placement> {
    let side = spot.side.filter(|side| Move::STEPS.contains(side))?;
    let object = if matches!(side, Move::Left | Move::Right) { right } else { down };
    Some(Placement { cell: spot.cell.min(draft.size.step(spot.cell, side)?), object })
}

/// Whether a level can't be without it.
fn is_needed(draft: &Draft, placement: Placement) -> bool {
    *draft.object(placement).count.start() > 0
}

fn replace(draft: &mut Draft, cell: Cell, objects: &[ObjectId]) {
    let may_go = |&it: &Placement| !is_needed(draft, it) && draft.object(it).side.is_none();
    let gone = Vec::from_iter(draft.placements_at(cell).filter(may_go));
    gone.into_iter().for_each(|it| draft.remove(it));
    objects.iter().for_each(|&object| draft.add(Placement { cell, object }));
}

/// What has to leave the cell to make room. A wall shares its cell with nothing.
fn displaced(draft: &Draft, new: Placement) -> Vec<Placement> {
    let fills_cell = |it| draft.object(it).role == Role::Wall && draft.object(it).side.is_none();
    let clashes = |&old: &Placement| {
        old != new
            && (draft.object(old).layer == draft.object(new).layer
                || fills_cell(old)
                || fills_cell(new))
    };
    draft.placements_at(new.cell).filter(clashes).collect()
}

/// Adds an object, unless that would displace one that the level needs.
fn put(draft: &mut Draft, new: Placement) -> bool {
    let displaced = displaced(draft, new);
    if displaced.iter().any(|&it| is_needed(draft, it)) {
        return false;
    }
    displaced.into_iter().for_each(|it| draft.remove(it));
    draft.add(new);
    if draft.object(new).has_number {
        draft.set_number(new.cell, draft.at(new.cell).number.max(1));
    }
    true
}

/// It takes its number along. It changes places with anything that is needed or has a number too.
fn move_to(draft: &mut Draft, new: Placement) {
    let Some(from) = draft.cells_of(new.object).next() else {
        put(draft, new);
        return;
    };
    let (displaced, numbers) =
        (displaced(draft, new), [from, new.cell].map(|it| draft.at(it).number));
    draft.remove(Placement { cell: from, ..new });
    for other in displaced {
        draft.remove(other);
        if is_needed(draft, other) || draft.object(other).has_number {
            put(draft, Placement { cell: from, ..other });
        }
    }
    draft.add(new);
    draft.set_number(from, numbers[1]);
    draft.set_number(new.cell, numbers[0]);
}

/// A cell that has nothing to own the number gets the first such object.
pub fn set_number(draft: &mut Draft, cell: Cell, number: u64) {
    let Some(object) = draft.palette.iter().position(|it| it.has_number) else { return };
    if draft.size.contains(cell) {
        put(draft, Placement { cell, object });
        draft.set_number(cell, number);
    }
}

/// Only the outer wall, one player, and what a level can't be without.
pub fn blank(draft: &Draft) -> Draft {
    let outer_wall = draft.outer_wall();
    let player = draft.placements().find(|&it| draft.object(it).role == Role::Player);
    let stays = |it: Placement| {
        let is_scenery = outer_wall.contains(it.cell) && !draft.object(it).is_piece();
        is_scenery || is_needed(draft, it) || Some(it) == player
    };
    draft.without(&Vec::from_iter(draft.placements().filter(|&it| !stays(it))))
}

/// A board changes at its right and lower side. Where an outer wall runs along that side, the wall
/// moves, and stays whole. What a level can't be without moves to the nearest cell that is left.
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
