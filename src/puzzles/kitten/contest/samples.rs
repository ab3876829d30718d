//! Kitten boards for a stress test. Each has a cat, since few programs allow for the board `K`.

use crate::contest::stress::{Board, TestInput, is_decided_within};
use crate::format::Settings;
use crate::generate::Dice;
use crate::model::{Axis, Cell, CellSet, Size};
use crate::puzzles::kitten::parse;
use crate::puzzles::kitten::rules::{Kitten, Options, State};

/// A search in Python gets through these in about half a second.
const MAX_STATES: u64 = 15_000;
const WALL: u64 = 1;
/// The least that holds the parts of a lure.
const LURE: Size = Size::new(10, 7);

const EDGES: &[&str] = &[
    "CK",          // no dog
    "K/C",         // no dog, one column
    "C#K",         // walled off
    "C@K",         // the dog is in the way
    "CK@",         // arriving isn't enough
    "CK.@",        // the dog's second step catches
    "CK..@",       // it has no third
    "@CK",         // the dog follows onto the kitten's cell
    "CK#@",        // it can't pass a wall
    "C#/#K",       // no step across a corner
    "CK#/#.@",     // the dog's steps may turn one
    "CK./.#@",     // a blocked horizontal step gives way to a vertical one
    "CK/.#/.@",    // the dog never steps away to get round a wall
    ".@/#./CK",    // only waiting would win
    "C.K/##./..@", // the dog tries the horizontal step first
];

/// Walls, and marks for the cat, the kitten and any dog.
struct Chase(Board);

pub fn edge_cases() -> Vec<Box<dyn TestInput>> {
    EDGES.iter().map(|drawing| Chase::drawn(drawing).boxed()).collect()
}

pub fn draw(dice: &mut Dice, size: Size) -> Box<dyn TestInput> {
    let size = if size.area() == 1 { Size::new(1, 2) } else { size };
    let has_room = size.rows >= LURE.rows && size.cols >= LURE.cols;
    loop {
        let is_lure = has_room && dice.percent(size.rows.min(size.cols).into());
        let chase = Chase(if is_lure { lure(dice, size) } else { scatter(dice, size) });
        if chase.is_sound() && is_decided_within(&chase.level(), MAX_STATES) {
            return chase.boxed();
        }
    }
}

fn scatter(dice: &mut Dice, size: Size) -> Board {
    let (density, pieces) =
        (dice.pick(&[0, 10, 20, 25, 30, 35, 40]), if dice.percent(90) { 3 } else { 2 });
    let marks: Vec<_> = (0..pieces).map(|_| dice.cell(size)).collect();
    Board::new(size, marks.clone(), |cell| (dice.percent(density) && !marks.contains(&cell)).into())
}

/// A board whose solution can have twice as many moves as it has cells. The dog guards the kitten
/// from a winding pen. The cat's only way there winds above the pen and draws the dog up, so first
/// it has to draw the dog far down, by running the length of the comb once for each bend.
///
/// ```text
/// .......
/// .#####.
/// .K@..#.   the pen
/// ####.#.
/// ##...#.
/// ##.###.
/// ##...#.
/// ######.
/// C#...#.   the comb
/// ...#...
/// ```
fn lure(dice: &mut Dice, size: Size) -> Board {
    let lanes_above = 1 + 2 * dice.side(size.rows / 30, size.rows / 20);
    let (pen, comb) = (2 * lanes_above, 4 * lanes_above + 4);
    let (bottom, right) = (size.rows - 1, (size.cols - 1) & !1);
    let is_open = |Cell { row, col }| match col {
        _ if col > right => false,
        _ if row >= comb => col % 2 == 0 || row == if col % 4 == 1 { bottom } else { comb },
        0 => row <= pen,
        1 => row == 0 || row == pen,
        _ if col == right => row >= pen - 2,
        _ if col == right - 1 => row == pen - 2,
        _ if row == pen - 1 || row == comb - 1 => false,
        // Lanes, with the bends between them on alternate sides.
        _ => row % 2 == 0 || col == if (row % 4 == 1) == (row < pen) { right - 2 } else { 2 },
    };
    let marks = vec![Cell::new(comb, 0), Cell::new(pen, 1), Cell::new(pen, 2)];
    let board = Board::new(size, marks, |cell| (!is_open(cell)).into());
    let mirror = |board: Board, axis| if dice.percent(50) { board.mirrored(axis) } else { board };
    [Axis::Horizontal, Axis::Vertical].into_iter().fold(board, mirror)
}

impl Chase {
    /// From rows with `/` between them.
    fn drawn(drawing: &str) -> Self {
        let (symbols, rows) = (drawing.replace('/', ""), drawing.split('/').count());
        let size = Size::new(rows as u32, (symbols.len() / rows) as u32);
        let marks = "CK@".chars().filter_map(|piece| symbols.find(piece)).map(|at| size.cell(at));
        let values = symbols.chars().map(|symbol| (symbol == '#').into()).collect();
        Self(Board { size, values, marks: marks.collect() })
    }

    /// Whether each piece has a floor cell to itself.
    fn is_sound(&self) -> bool {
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

impl TestInput for Chase {
    fn text(&self, _: &Settings) -> String {
        parse::write(&self.level())
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_> {
        let Self(board) = self;
        let without_dog = (board.marks.len() > 2)
            .then(|| Board { marks: board.marks[..2].into(), ..board.clone() });
        let chases = without_dog.into_iter().chain(board.simpler()).map(Chase);
        Box::new(chases.filter(Chase::is_sound).map(Chase::boxed))
    }
}
