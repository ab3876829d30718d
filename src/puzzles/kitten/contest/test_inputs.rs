//! Kitten boards as test inputs: fixed edge cases, and random boards.
//!
//! Each of those has a cat, since few contestants' programs handle the 1×1 board `K`.

use super::{boards, ratchet};
use crate::contest::stress::{Board, EdgeCase, TestInput, is_decided_within};
use crate::format::Settings;
use crate::generate::Dice;
use crate::model::{Axis, Cell, CellSet, Size};
use crate::puzzles::kitten::parse;
use crate::puzzles::kitten::rules::{Kitten, Options, State};
use crate::search::Budget;

/// A contestant's search in Python visits this many states in about half a second.
pub const MAX_STATES: u64 = 15_000;
const WALL: u64 = 1;
/// A larger ratchet has too many states.
const MAX_RATCHET_SIDE: u32 = 35;

const EDGE_CASES: &[(&str, &str, &str)] = &[
    ("CK", "no-dog", "There is no dog."),
    ("K/C", "no-dog-upright", "There is no dog, and one column."),
    ("C#K", "walled-off", "A wall is in the way."),
    ("C@K", "dog-in-the-way", "The dog is in the way."),
    ("CK@", "dog-beside-kitten", "The cat arrives next to the dog."),
    ("CK.@", "dog-two-steps-away", "The cat arrives two steps from the dog."),
    ("CK..@", "dog-three-steps-away", "The cat arrives three steps from the dog."),
    ("@CK", "dog-behind", "The dog can follow onto the kitten's cell."),
    ("CK#@", "dog-behind-wall", "The dog can't pass a wall."),
    ("C#/#K", "diagonal", "There are no diagonal steps."),
    ("CK#/#.@", "dog-round-corner", "The dog's steps may turn a corner."),
    ("CK./.#@", "dog-blocked", "A blocked horizontal step gives way to a vertical one."),
    ("CK/.#/.@", "dog-stuck", "The dog never steps away to get round a wall."),
    (".@/#./CK", "waiting", "The cat would gain by waiting."),
    ("C.K/##./..@", "dog-horizontal-first", "The dog tries the horizontal step first."),
];

/// A board whose values are its walls, and whose marks are the cat, the kitten and any dog.
pub struct KittenInput(Board);

pub fn edge_cases() -> Vec<EdgeCase> {
    let edge_case = |&(drawing, name, about)| EdgeCase {
        name,
        about,
        input: KittenInput::from_drawing(drawing).boxed(),
    };
    EDGE_CASES.iter().map(edge_case).collect()
}

pub fn random(dice: &mut Dice, size: Size) -> Box<dyn TestInput> {
    let size = if size.area() == 1 { Size::new(1, 2) } else { size };
    let suits_ratchet = (ratchet::MIN_SIZE.rows..=MAX_RATCHET_SIDE).contains(&size.rows)
        && (ratchet::MIN_SIZE.cols..=MAX_RATCHET_SIDE).contains(&size.cols);
    loop {
        let input = if suits_ratchet && dice.percent(20) {
            let level = boards::longest(size, Options::CONTEST, &Budget::unlimited());
            KittenInput::of(&level.expect("there is no limit")).mirrored(dice)
        } else {
            KittenInput(random_board(dice, size))
        };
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

impl KittenInput {
    pub fn of(Kitten { walls, kitten, start, .. }: &Kitten) -> Self {
        let marks = [start.cat, *kitten].into_iter().chain(start.dog).collect();
        Self(Board::new(walls.size(), marks, |cell| walls.contains(cell).into()))
    }

    /// The 1×1 board, on which the cat counts as being with the kitten.
    pub fn without_cat() -> Self {
        Self(Board::new(Size::new(1, 1), vec![Cell::new(0, 0); 2], |_| 0))
    }

    /// While the cat waits, the dog steps aside, and is then one step too far away to catch it. The
    /// dog must take at least two steps a turn.
    pub fn won_only_by_waiting(options: Options) -> Self {
        let lane = "#.#/".repeat(usize::from(options.dog_steps) - 1);
        let last_row = if options.touch_wins { "C.K" } else { "CK#" };
        Self::from_drawing(&format!(".@#/{lane}{last_row}"))
    }

    /// One of its four mirror images, which all play alike.
    pub fn mirrored(self, dice: &mut Dice) -> Self {
        let mirror =
            |board: Board, axis| if dice.percent(50) { board.mirrored(axis) } else { board };
        Self([Axis::Horizontal, Axis::Vertical].into_iter().fold(self.0, mirror))
    }

    /// Reads rows that are separated by `/`.
    pub fn from_drawing(drawing: &str) -> Self {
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

    fn cells(&self) -> usize {
        self.0.size.area()
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_> {
        let Self(board) = self;
        let without_dog = (board.marks.len() > 2)
            .then(|| Board { marks: board.marks[..2].into(), ..board.clone() });
        let inputs = without_dog.into_iter().chain(board.simpler()).map(KittenInput);
        Box::new(inputs.filter(KittenInput::is_valid).map(KittenInput::boxed))
    }
}
