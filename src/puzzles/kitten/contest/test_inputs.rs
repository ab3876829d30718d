//! Kitten boards for a stress test: fixed edge cases, and random boards.
//!
//! Every board has a cat, since few contestants' programs handle the 1×1 board `K`.

use crate::contest::stress::{Board, TestInput, is_decided_within};
use crate::format::Settings;
use crate::generate::Dice;
use crate::model::{Axis, Cell, CellSet, Size};
use crate::puzzles::kitten::parse;
use crate::puzzles::kitten::rules::{Kitten, Options, State};

/// A contestant's search in Python visits this many states in about half a second.
const MAX_STATES: u64 = 15_000;
const WALL: u64 = 1;
/// The smallest size that [`decoy_board`] can fill.
const MIN_DECOY_SIZE: Size = Size::new(10, 7);

const EDGE_CASES: &[&str] = &[
    "CK",          // no dog
    "K/C",         // no dog, one column
    "C#K",         // walled off
    "C@K",         // the dog is in the way
    "CK@",         // the cat arrives, but is then caught
    "CK.@",        // the dog's second step catches
    "CK..@",       // the dog has no third step
    "@CK",         // the dog follows onto the kitten's cell
    "CK#@",        // the dog can't pass a wall
    "C#/#K",       // no diagonal steps
    "CK#/#.@",     // the dog's steps may turn a corner
    "CK./.#@",     // a blocked horizontal step gives way to a vertical one
    "CK/.#/.@",    // the dog never steps away to get round a wall
    ".@/#./CK",    // only waiting would win
    "C.K/##./..@", // the dog tries the horizontal step first
];

/// A board whose values are its walls, and whose marks are the cat, the kitten and any dog.
struct KittenInput(Board);

pub fn edge_cases() -> Vec<Box<dyn TestInput>> {
    EDGE_CASES.iter().map(|drawing| KittenInput::from_drawing(drawing).boxed()).collect()
}

pub fn random(dice: &mut Dice, size: Size) -> Box<dyn TestInput> {
    let size = if size.area() == 1 { Size::new(1, 2) } else { size };
    let has_room = size.rows >= MIN_DECOY_SIZE.rows && size.cols >= MIN_DECOY_SIZE.cols;
    loop {
        let is_decoy = has_room && dice.percent(size.rows.min(size.cols).into());
        let input =
            KittenInput(if is_decoy { decoy_board(dice, size) } else { random_board(dice, size) });
        if input.is_valid() && is_decided_within(&input.level(), MAX_STATES) {
            return input.boxed();
        }
    }
}

fn random_board(dice: &mut Dice, size: Size) -> Board {
    let (density, pieces) =
        (dice.pick(&[0, 10, 20, 25, 30, 35, 40]), if dice.percent(90) { 3 } else { 2 });
    let marks: Vec<_> = (0..pieces).map(|_| dice.cell(size)).collect();
    Board::new(size, marks.clone(), |cell| (dice.percent(density) && !marks.contains(&cell)).into())
}

/// A board on which the cat must lead the dog away, so that the solution can have twice as many
/// moves as the board has cells.
///
/// The dog starts next to the kitten, in a winding corridor. The cat's only way to the kitten winds
/// above that corridor and draws the dog up. So the cat must first draw the dog far down, by
/// running the length of the zigzag once for each bend of the corridor.
///
/// ```text
/// .......
/// .#####.
/// .K@..#.   `dog_row`, where the dog's corridor starts
/// ####.#.
/// ##...#.
/// ##.###.
/// ##...#.
/// ######.
/// C#...#.   `zigzag_row`, the top of the zigzag
/// ...#...
/// ```
fn decoy_board(dice: &mut Dice, size: Size) -> Board {
    let lanes_above = 1 + 2 * dice.side(size.rows / 30, size.rows / 20);
    let (dog_row, zigzag_row) = (2 * lanes_above, 4 * lanes_above + 4);
    let (bottom, right) = (size.rows - 1, (size.cols - 1) & !1);
    let is_open = |Cell { row, col }| match col {
        _ if col > right => false,
        _ if row >= zigzag_row => {
            col % 2 == 0 || row == if col % 4 == 1 { bottom } else { zigzag_row }
        }
        0 => row <= dog_row,
        1 => row == 0 || row == dog_row,
        _ if col == right => row >= dog_row - 2,
        _ if col == right - 1 => row == dog_row - 2,
        _ if row == dog_row - 1 || row == zigzag_row - 1 => false,
        // Horizontal lanes, joined by bends on alternate sides.
        _ => row % 2 == 0 || col == if (row % 4 == 1) == (row < dog_row) { right - 2 } else { 2 },
    };
    let marks = vec![Cell::new(zigzag_row, 0), Cell::new(dog_row, 1), Cell::new(dog_row, 2)];
    let board = Board::new(size, marks, |cell| (!is_open(cell)).into());
    let mirror = |board: Board, axis| if dice.percent(50) { board.mirrored(axis) } else { board };
    [Axis::Horizontal, Axis::Vertical].into_iter().fold(board, mirror)
}

impl KittenInput {
    /// Reads rows that are separated by `/`.
    fn from_drawing(drawing: &str) -> Self {
        let (symbols, rows) = (drawing.replace('/', ""), drawing.split('/').count());
        let size = Size::new(rows as u32, (symbols.len() / rows) as u32);
        let marks = "CK@".chars().filter_map(|piece| symbols.find(piece)).map(|at| size.cell(at));
        let values = symbols.chars().map(|symbol| (symbol == '#').into()).collect();
        Self(Board { size, values, marks: marks.collect() })
    }

    /// Whether each piece has a floor cell to itself.
    fn is_valid(&self) -> bool {
        let Self(board @ Board { marks, .. }) = self;
        let is_free = |nth: usize| board[marks[nth]] != WALL && !marks[..nth].contains(&marks[nth]);
        (0..marks.len()).all(is_free)
    }

    fn level(&self) -> Kitten {
        let Self(board @ Board { size, marks, .. }) = self;
        Kitten {
            walls: CellSet::of(*size, size.cells().filter(|&cell| board[cell] == WALL)),
            kitten: marks[1],
            start: State { cat: marks[0], dog: marks.get(2).copied() },
            options: Options::CONTEST,
        }
    }
}

impl TestInput for KittenInput {
    fn text(&self, _: &Settings) -> String {
        parse::write(&self.level())
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_> {
        let Self(board) = self;
        let without_dog = (board.marks.len() > 2)
            .then(|| Board { marks: board.marks[..2].into(), ..board.clone() });
        let inputs = without_dog.into_iter().chain(board.simpler()).map(KittenInput);
        Box::new(inputs.filter(KittenInput::is_valid).map(KittenInput::boxed))
    }
}
