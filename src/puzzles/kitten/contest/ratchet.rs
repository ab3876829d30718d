//! Boards whose shortest solution has many times more moves than they have cells.
//!
//! The dog is in a corridor on the right, between the cat and the kitten, and has to be lured along
//! all of it. It passes each bend only when the cat is over that bend, or under it, in turn. To get
//! from over to under, the cat has to cross the winding left half. Meanwhile the dog waits in a
//! pocket beside the next bend, so that nothing is undone.
//!
//! ```text
//! ....#.............
//! ..#..#..#.#.......
//! #..#..#..########.
//! .#..#..#..#.....#.    a band, which the dog follows to the left
//! ..#..#..#.##.##.#.
//! ...#..#...##.#@...
//! .#..#..#..##.#####
//! ..#..#..#.##......    back to the right, and down to the next band
//! ```

use crate::generate::GoalPicker;
use crate::model::{Cell, CellSet, Size};
use crate::puzzles::kitten::rules::{Kitten, Options, State};

pub const MIN_SIZE: Size = Size::new(16, 14);
const FIRST_BAND: u32 = 3;
const BAND_ROWS: u32 = 6;
const BEND_COLS: u32 = 3;

/// The board, without its kitten.
pub fn board(size: Size, options: Options) -> Kitten {
    let Size { rows, cols } = size;
    // The length is the product of the bends and the left part's area, so each takes half.
    let bends = 2 * (cols / (4 * BEND_COLS));
    let last_bend = cols - BEND_COLS * bends;
    let divide = last_bend - 2;
    let bands = (rows - 4) / BAND_ROWS;
    let mut floor = CellSet::of(size, size.cells().filter(|&cell| is_winding(cell, rows, divide)));
    let mut open = |rows: std::ops::Range<u32>, cols: std::ops::Range<u32>| {
        rows.for_each(|row| cols.clone().for_each(|col| floor.set(Cell::new(row, col), true)));
    };
    // A dog of one step a turn goes round a bend only if the cat can linger in that column.
    open(0..1, divide..cols);
    open(1..2, divide + 1..cols);
    let under = BAND_ROWS * bands + 1;
    for col in last_bend..cols {
        let link = if (cols - col) % 4 == 1 { under } else { rows - 1 };
        let is_post = (cols - col) % 2 == 0 || col + 1 == cols;
        open(if is_post { under..rows } else { link..link + 1 }, col..col + 1);
    }
    open(rows - 1..rows, 0..last_bend);
    for band in 0..bands {
        let top = FIRST_BAND + BAND_ROWS * band;
        open(top - 1..top + 3, cols - 1..cols);
        for bend in 1..=bends {
            let (row, col) = (top + 2 * (bend % 2), cols - BEND_COLS * bend);
            open(row..row + 1, col - 1..cols.min(col + BEND_COLS + 1));
            open(top..top + 3, col..col + 1);
        }
        if band + 1 < bands {
            open(top + 3..top + 4, last_bend..last_bend + 1);
            open(top + 4..top + 5, last_bend..cols);
        }
    }
    let dog = Cell::new(FIRST_BAND + 2, cols - BEND_COLS - 1);
    Kitten {
        walls: CellSet::of(size, size.cells().filter(|&cell| !floor.contains(cell))),
        kitten: GoalPicker::OFF_BOARD,
        start: State { cat: Cell::new(rows - 1, cols - 1), dog: Some(dog) },
        options,
    }
}

/// Whether `cell` is on the path that winds from the top right of the left part to its bottom left.
/// It runs in diagonal stairs, which fill two cells in three.
fn is_winding(Cell { row, col }: Cell, rows: u32, divide: u32) -> bool {
    let bottom = rows - 3;
    if col >= divide || row > bottom {
        return col == 0;
    }
    match (row + divide - 1 - col) % 6 {
        _ if (row, col) == (bottom, 0) => true,
        2 => row == 0 || col == 0,
        5 => row == bottom || col + 1 == divide,
        _ => true,
    }
}
