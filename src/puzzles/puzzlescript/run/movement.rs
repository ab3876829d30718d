//! The movement phase: each object with a direction steps that way if its layer is free there.

use super::super::bits::ones;
use super::super::grid::Motion;
use super::board::Board;
use super::program::{Lane, Program};
use super::rigid::Rigidity;

#[derive(Clone, Copy)]
pub struct Mover {
    cell: usize,
    target: usize,
}

/// Moves what can move and clears every motion. `movers` is scratch space.
#[inline]
pub fn resolve(
    program: &Program,
    board: &mut Board,
    rigidity: &mut Rigidity,
    movers: &mut Vec<Mover>,
) {
    let lanes = program.rules.len()..program.rules.len() + program.lanes.len();
    while let Some(index) = board.next_awake(lanes.clone()) {
        board.sleep(index);
        let lane = &program.lanes[index - lanes.start];
        gather(program, lane, board, rigidity, movers);
        // Sweeps go in the order of the cells, so the first mover takes a contested one.
        let mut waiting = usize::MAX;
        while movers.len() < waiting && !movers.is_empty() {
            waiting = movers.len();
            movers.retain(|&mover| !step(program, lane, board, mover));
        }
        movers.drain(..).for_each(|mover| rigidity.note_blocked(mover.cell, lane.layer));
    }
}

/// Takes a lane's motions off the board, and lists those that have a chance.
#[inline]
fn gather(
    program: &Program,
    lane: &Lane,
    board: &mut Board,
    rigidity: &mut Rigidity,
    movers: &mut Vec<Mover>,
) {
    let words = program.grid.words();
    for word in 0..words {
        let planes = Motion::ACTIVE.map(|motion| {
            std::mem::take(&mut board.words[(lane.motions + motion as usize) * words + word])
        });
        let [up, down, left, right, _] = planes;
        for bit in ones(up | down | left | right) {
            let way = (down >> bit & 1) + 2 * (left >> bit & 1) + 3 * (right >> bit & 1);
            let cell = word * 64 + bit;
            if lane.open[way as usize][word] >> bit & 1 == 1 {
                let stride = program.grid.stride(Motion::DIRECTIONS[way as usize]);
                movers.push(Mover { cell, target: cell.wrapping_add_signed(stride) });
            } else {
                rigidity.note_blocked(cell, lane.layer);
            }
        }
    }
}

/// Tells whether the way was free. A motion may have lost its object, and then moves nothing.
#[inline]
fn step(program: &Program, lane: &Lane, board: &mut Board, Mover { cell, target }: Mover) -> bool {
    let words = program.grid.words();
    let holds =
        |plane: usize, cell: usize| board.words[plane * words + cell / 64] >> (cell % 64) & 1 == 1;
    let (mut taken, mut object) = (false, None);
    for &plane in &lane.objects {
        taken |= holds(plane, target);
        object = if holds(plane, cell) { Some(plane) } else { object };
    }
    if let (false, Some(plane)) = (taken, object) {
        board.words[plane * words + cell / 64] ^= 1 << (cell % 64);
        board.words[plane * words + target / 64] ^= 1 << (target % 64);
        board.wake(&program.wakes, plane, true);
        board.wake(&program.wakes, plane, false);
    }
    !taken
}
