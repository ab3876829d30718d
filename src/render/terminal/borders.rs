//! Borders as box-drawing lines between cells.

use super::canvas::Canvas;
use crate::model::scene::Border;
use crate::model::{Cell, Move, Size};

/// By which of the lines up, down, left and right meet there, from the lowest bit.
const CORNERS: &str = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";

/// Draws round `shown` cells of `cell` characters each. `border` is asked about those cells only.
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
        if let Some([across, _]) = lines(right) {
            (1..=cell.cols).for_each(|col| canvas.write(Cell::new(top, left + col), across));
        }
        if let Some([_, upright]) = lines(down) {
            (1..=cell.rows).for_each(|row| canvas.write(Cell::new(top + row, left), upright));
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
