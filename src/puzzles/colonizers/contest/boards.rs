//! Cases that take work, or that turn on the last unit of a sum. A board's marks are the start and
//! the mine.

use super::survey::Survey;
use crate::contest::stress::Board;
use crate::generate::Dice;
use crate::model::{Cell, Size};
use crate::puzzles::colonizers::parse::MAX_STRENGTH;
use crate::puzzles::colonizers::rules::Options;
use crate::search::{Budget, Stop};

/// The smallest board that has [`gates`].
pub const MIN_GATED_SIZE: Size = Size::new(4, 8);

/// Makes the mine need all the strength that can be had, or one unit more. A program that misses
/// or miscounts any cell then gives the wrong answer.
pub fn with_mine_last(
    mut board: Board,
    is_won: bool,
    options: Options,
    budget: &Budget,
) -> Result<Board, Stop> {
    let (size, start, mine) = (board.size, board.marks[0], board.marks[1]);
    let mut keepers =
        if options.mine_is_free { size.neighbours(mine).collect() } else { vec![mine] };
    keepers.retain(|&cell| cell != start);
    // The cells that a keeper would avenge can't be had sooner, so they are made worthless.
    let avenged = keepers.iter().flat_map(|&keeper| size.neighbours(keeper));
    avenged.filter(|&cell| cell != start).for_each(|cell| board[cell] = 0);
    keepers.iter().for_each(|&keeper| board[keeper] = MAX_STRENGTH);
    let survey = Survey::of(size, &board.values, [start, mine], options.mine_is_free, budget)?;
    let strength = survey.strength.saturating_sub(is_won.into()).min(MAX_STRENGTH.into());
    keepers.iter().for_each(|&keeper| board[keeper] = strength as u64);
    Ok(board)
}

/// Enemies of up to `most`, which the start can all beat, and the mine in the first cell. A flood
/// never has to wait, so a recursive one goes as deep as the board is large.
pub fn open(size: Size, start: Cell, most: u64, dice: &mut Dice) -> Board {
    let marks = vec![start, Cell::new(0, 0)];
    let mut board = Board::new(size, marks, |_| dice.between(most / 2, most));
    board[start] = most + 1;
    board
}

/// A third of the cells are gates, which open one at a time in random order. So the flood has that
/// many rounds, and nearly all the gates are on its border in each.
///
/// A gate is weak, but lies beside a guard whose revenge needs all the strength of the gates before
/// it. No guard is ever taken, since it lies beside a fortress. The rows repeat in sixes: corridor,
/// gates, guards, fortresses, guards, gates. The start has a little over the strength `least`.
pub fn gates(size: Size, least: u64, dice: &mut Dice) -> Board {
    let start = Cell::new(size.rows - 1, 0);
    let mut board = Board::new(size, vec![start, Cell::new(0, size.cols - 1)], |_| 0);
    let mut gates = Vec::new();
    for fortress in size.cells().filter(|cell| cell.row % 6 == 3) {
        if (2..size.cols - 4).contains(&fortress.col) {
            board[fortress] = MAX_STRENGTH;
            let beside =
                |[gate, guard]: [u32; 2]| [gate, guard].map(|row| Cell::new(row, fortress.col));
            let sides =
                [[fortress.row - 2, fortress.row - 1], [fortress.row + 2, fortress.row + 1]];
            // A gate in the last row would have no corridor to be reached from.
            gates.extend(sides.into_iter().filter(|[gate, _]| gate + 1 < size.rows).map(beside));
        }
    }
    let mut strength = least + dice.between(4, 99);
    board[start] = strength;
    while !gates.is_empty() {
        let [gate, guard] = gates.swap_remove(dice.index(gates.len()));
        board[gate] = dice.between(1, 3);
        strength += board[gate];
        board[guard] = strength;
    }
    board
}

/// A labyrinth of weak enemies. A program that sweeps the rows gains only a few cells a sweep.
///
/// No cell beside a wall can be taken, so the corridors are four cells apart.
pub fn labyrinth(size: Size, dice: &mut Dice) -> Board {
    let rooms = Size::new(size.rows.div_ceil(4), size.cols.div_ceil(4));
    let start = Cell::new(4 * (rooms.rows - 1), 4 * (rooms.cols - 1));
    let is_wall = |cell: Cell| cell.row % 4 == 2 || cell.col % 4 == 2;
    let marks = vec![start, Cell::new(0, 0)];
    let mut board = Board::new(size, marks, |cell| if is_wall(cell) { MAX_STRENGTH } else { 1 });
    dice.labyrinth(rooms, |room, mv| {
        let door = Cell::new(4 * room.row, 4 * room.col).moved(mv).moved(mv);
        size.neighbours(door).chain([door]).for_each(|cell| board[cell] = 1);
    });
    board[start] = 2;
    board
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_opens_and_takes_rounds_whatever_the_rows() {
        for rows in MIN_GATED_SIZE.rows..20 {
            let board = gates(Size::new(rows, 30), 0, &mut Dice::new(rows.into(), 0));
            let gates = board.values.iter().filter(|value| (1..=3).contains(*value)).count();
            let options = Options { walk_back: true, mine_is_free: false };
            let budget = &Budget::new();
            let Board { size, values, marks } =
                with_mine_last(board, false, options, budget).unwrap();
            let survey = Survey::of(size, &values, [marks[0], marks[1]], false, budget).unwrap();
            let all: u64 = values.iter().filter(|&&value| value <= 3).sum();
            assert_eq!(
                survey.strength,
                u128::from(all + values[size.index(marks[0])]),
                "{rows} rows"
            );
            assert!(survey.rounds as usize > gates / 2, "{rows} rows");
        }
    }
}
