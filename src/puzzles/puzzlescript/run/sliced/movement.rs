//! The movement phase, in every lane at once.

use super::board::SlicedBoard;
use super::lanes::Lanes;
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::program::{MovingLayer, Program};

/// A step that is waiting to be made in some lanes.
pub struct Mover {
    cell: usize,
    target: usize,
    lanes: Lanes,
}

/// Moves what can move in `lanes`, and clears every motion. `movers` is scratch space.
pub fn resolve(program: &Program, board: &mut SlicedBoard, lanes: Lanes, movers: &mut Vec<Mover>) {
    let words = program.grid.words();
    for layer in &program.moving_layers {
        collect_movers(layer, words, board, lanes, movers);
        // Each pass goes in cell order, so the first mover gets a cell that several want.
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            movers.retain_mut(|mover| {
                let moved = step(layer, words, board, mover);
                has_moved |= !moved.is_empty();
                mover.lanes -= moved;
                !mover.lanes.is_empty()
            });
        }
    }
}

/// Clears a layer's motions from the board, and lists those that no edge or fixed object blocks.
fn collect_movers(
    layer: &MovingLayer,
    words: usize,
    board: &mut SlicedBoard,
    lanes: Lanes,
    movers: &mut Vec<Mover>,
) {
    movers.clear();
    for word in 0..words {
        let start = |motion: usize| (layer.motions + motion) * words + word;
        let moving = Motion::MOVING.map(|motion| board.union[start(motion as usize)]);
        for bit in ones(moving.iter().fold(0, |any, cells| any | cells)) {
            for motion in (0..moving.len()).filter(|&motion| moving[motion] >> bit & 1 == 1) {
                let (cell, lanes) = (64 * word + bit, board.take(64 * start(motion) + bit) & lanes);
                if layer.open.get(motion).is_some_and(|open| open[word] >> bit & 1 == 1) {
                    let target = cell.wrapping_add_signed(layer.strides[motion]);
                    movers.push(Mover { cell, target, lanes });
                }
            }
        }
    }
}

/// Gives the lanes in which the target was free.
#[inline(always)]
fn step(layer: &MovingLayer, words: usize, board: &mut SlicedBoard, mover: &Mover) -> Lanes {
    let planes = || layer.objects.iter().map(|(plane, _)| 64 * plane * words);
    let free = planes().fold(mover.lanes, |free, plane| free - board.bit(plane + mover.target));
    for plane in planes() {
        let moving = free & board.bit(plane + mover.cell);
        if !moving.is_empty() {
            board.flip(plane + mover.cell, moving);
            board.flip(plane + mover.target, moving);
        }
    }
    free
}
