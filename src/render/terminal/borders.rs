//! Borders as box-drawing lines between cells.

use super::canvas::Canvas;
use crate::model::scene::Border;
use crate::model::{Cell, Move, Size};

/// Indexed by a bit mask of the walls that meet at a corner: up, down, left and right, from bit 0.
const CORNERS: &str = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";

/// Draws the borders of a grid of `shown` cells, each `cell` characters in size. `border` is called
/// only for cells of that grid.
pub fn draw(canvas: &mut Canvas, cell: Size, shown: Size, border: impl Fn(Cell, Move) -> Border) {
    // The border above or to the left of a cell, which may be just past the last one.
    let before = |at: Cell, side: Move| match at.moved(side) {
        _ if shown.contains(at) => border(at, side),
        other if shown.contains(other) => border(other, side.opposite()),
        _ => Border::Nothing,
    };
    for at in Size::new(shown.rows + 1, shown.cols + 1).cells() {
        let (top, left) = (at.row * (cell.rows + 1), at.col * (cell.cols + 1));
        let (down, right) = (before(at, Move::Left), before(at, Move::Up));
        let arms = [
            before(at.moved(Move::Up), Move::Left),
            down,
            before(at.moved(Move::Left), Move::Up),
            right,
        ];
        let walls =
            arms.iter().enumerate().map(|(nth, &arm)| usize::from(arm == Border::Wall) << nth);
        canvas.write(Cell::new(top, left), CORNERS.chars().nth(walls.sum()).unwrap_or(' '));
        if let Some([horizontal, _]) = lines(right) {
            (1..=cell.cols).for_each(|col| canvas.write(Cell::new(top, left + col), horizontal));
        }
        if let Some([_, vertical]) = lines(down) {
            (1..=cell.rows).for_each(|row| canvas.write(Cell::new(top + row, left), vertical));
        }
    }
}

fn lines(border: Border) -> Option<[char; 2]> {
    match border {
        Border::Nothing => None,
        Border::Wall => Some(['━', '┃']),
        Border::ClosedGate => Some(['═', '║']),
        Border::OpenGate => Some(['┄', '┆']),
    }
}
