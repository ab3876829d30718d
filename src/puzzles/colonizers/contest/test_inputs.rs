//! Colonizers cases as test inputs: fixed edge cases, and random boards.

use std::fmt::Write;

use crate::contest::stress::{Board, EdgeCase, TestInput, bands};
use crate::format::Settings;
use crate::generate::Dice;
use crate::model::{Cell, Size};
use crate::puzzles::colonizers::parse::MAX_STRENGTH;

/// On a large board, a ring of unbeatable cells at this distance from the start limits the number
/// of fights, so that a correct program in a slow language passes.
const RING_RADIUS: u32 = 150;
const SMALL_CASE: Size = Size::new(5, 5);

/// The columns, the strengths, and the indices of the start and the mine in reading order.
type Drawing = (u32, &'static [u64], [usize; 2]);

const EDGE_CASES: &[(Drawing, &str, &str)] = &[
    ((1, &[0], [0, 0]), "one-cell", "The board is 1×1."),
    ((2, &[2, 1], [0, 1]), "one-step", "The mine is one step away."),
    ((2, &[1, 1], [0, 1]), "tie", "The mine is as strong as the start."),
    ((1, &[0, 0], [1, 0]), "zeros", "Every strength is 0."),
    ((2, &[1, 9], [0, 0]), "start-on-mine", "The start is the mine, beside a stronger enemy."),
    ((3, &[1, 2, 2], [1, 2]), "walking-back", "There is strength to be had behind the start."),
    ((3, &[2, 1, 4], [0, 1]), "mine-avenged", "A strong enemy is beside the mine."),
    ((3, &[2, 1, 3], [0, 1]), "equal-avenger", "An equal enemy takes no revenge."),
    ((3, &[9, 2, 1], [1, 2]), "start-unavenged", "A neighbour of the start takes no revenge."),
    ((3, &[3, 2, 4], [0, 2]), "gain-first", "The gain counts before revenge."),
    ((2, &[2, 9, 9, 1], [0, 3]), "diagonal", "There is no step across a corner."),
    ((5, &[2, 3, 1, 6, 0], [1, 4]), "blocked-at-first", "A cell is too strong at first."),
    ((3, &[2, 1, 1, 1, 1, 4], [0, 5]), "longer-way", "The longer of two ways gains more."),
    ((3, &[1 << 31, 1 << 30, 3 << 29], [0, 2]), "past-31-bits", "A strength needs 32 bits."),
    ((2, &[1 << 32, 1], [0, 1]), "past-32-bits", "A strength needs 33 bits."),
    ((2, &[MAX_STRENGTH, MAX_STRENGTH - 1], [0, 1]), "past-53-bits", "Two strengths round alike."),
    ((20, &OVERFLOW, [0, 19]), "past-64-bits", "The sum needs 65 bits."),
];

/// The sum overflows an `i64` and then a `u64`, each time to a value that loses the next fight.
const OVERFLOW: [u64; 20] = {
    let mut strengths = [MAX_STRENGTH - 1; 20];
    strengths[0] = MAX_STRENGTH;
    strengths
};

/// Each case has its strengths, and marks for the start and the mine.
pub struct Cases(pub Vec<Board>);

pub fn edge_cases() -> Vec<EdgeCase> {
    let case = |(cols, strengths, marks): Drawing| {
        let size = Size::new(strengths.len() as u32 / cols, cols);
        Board { size, values: strengths.into(), marks: marks.map(|at| size.cell(at)).into() }
    };
    let alone = EDGE_CASES.iter().map(|&(drawing, name, about)| EdgeCase {
        name,
        about,
        input: Cases(vec![case(drawing)]).boxed(),
    });
    let input = Cases(EDGE_CASES.iter().map(|&(drawing, ..)| case(drawing)).collect()).boxed();
    alone
        .chain([EdgeCase { name: "all-edge-cases", about: "The edge cases in one input.", input }])
        .collect()
}

/// A square `size` gives one case. Any other may instead give many small cases, or a single row or
/// column of as many cells.
pub fn random(dice: &mut Dice, size: Size) -> Box<dyn TestInput> {
    let cells = size.area() as u32;
    let sizes = match dice.up_to(9) {
        _ if size.rows == size.cols => vec![size],
        0..=1 => vec![dice.pick(&[Size::new(1, cells), Size::new(cells, 1)])],
        2..=5 => (0..2 + cells / 16).map(|_| dice.within(SMALL_CASE)).collect(),
        _ => vec![size],
    };
    Cases(sizes.into_iter().map(|size| case(dice, size)).collect()).boxed()
}

pub fn case(dice: &mut Dice, size: Size) -> Board {
    let mut board = Board::new(size, vec![dice.cell(size), dice.cell(size)], |_| 0);
    let pattern = dice.up_to(5);
    if size.rows + size.cols > RING_RADIUS {
        fill_with_ring(dice, &mut board);
    } else if pattern == 0 {
        fill_random(dice, &mut board, MAX_STRENGTH);
    } else if pattern == 1 {
        fill_increasing(dice, &mut board);
    } else {
        let max = dice.pick(&[2, 4, 9, 20, 100]);
        fill_random(dice, &mut board, max);
    }
    if dice.percent(25) {
        make_mine_last(dice, &mut board);
    }
    board
}

/// Strengths at and around a limit, its half and 0, so that sums and fights meet it exactly.
pub fn at_boundaries(dice: &mut Dice, size: Size) -> Board {
    let limit = dice.pick(&[MAX_STRENGTH, MAX_STRENGTH, 1_000_000_000, 1 << 31, 1 << 32, 1 << 53]);
    let strengths = [0, 1, limit / 2 - 1, limit / 2, limit / 2 + 1, limit - 1, limit, limit];
    let marks = vec![dice.cell(size), dice.cell(size)];
    Board::new(size, marks, |_| dice.pick(&strengths))
}

/// Random strengths up to `max`, with a start that stands a chance.
fn fill_random(dice: &mut Dice, board: &mut Board, max: u64) {
    let weak = dice.pick(&[max / 4, max / 2, max]);
    board.values.fill_with(|| {
        let limit = dice.pick(&[weak, max]);
        dice.up_to(limit)
    });
    let start = board.marks[0];
    board[start] = max - dice.up_to(max / 2);
}

/// Strengths that grow with the player's, so that many fights are won or lost by a margin of 1.
fn fill_increasing(dice: &mut Dice, board: &mut Board) {
    let start = board.marks[0];
    let sort_order = |cell: Cell| (cell.distance(start) + dice.side(0, 3), cell);
    let mut order: Vec<_> =
        board.size.cells().filter(|&cell| cell != start).map(sort_order).collect();
    order.sort_unstable();
    let mut strength = 1 + dice.up_to(3);
    board[start] = strength;
    for (_, cell) in order {
        board[cell] =
            dice.pick(&[strength - 1, strength - 1, strength / 2, strength / 4, 1, strength]);
        strength = MAX_STRENGTH.min(strength + board[cell]);
    }
}

/// Random strengths, with the start and the mine inside the ring at `RING_RADIUS`.
fn fill_with_ring(dice: &mut Dice, board: &mut Board) {
    let max = dice.pick(&[9, 1000, 1_000_000_000]);
    fill_random(dice, board, max);
    let start = board.marks[0];
    for cell in board.size.cells().filter(|cell| cell.distance(start) == RING_RADIUS) {
        board[cell] = MAX_STRENGTH;
    }
    let near: Vec<_> =
        board.size.cells().filter(|cell| cell.distance(start) < RING_RADIUS).collect();
    board.marks[1] = dice.pick(&near);
}

/// Makes the mine about as strong as all the cells that can be cleared before it together, so that
/// a program which misses one of them gives the wrong answer.
fn make_mine_last(dice: &mut Dice, board: &mut Board) {
    let mine = board.marks[1];
    let before = board.size.cells().filter(|cell| cell.distance(mine) > 1);
    let sum = before.fold(0, |sum, cell| MAX_STRENGTH.min(sum + board[cell]));
    board[mine] = MAX_STRENGTH.min(sum + dice.up_to(2));
}

impl TestInput for Cases {
    fn text(&self, _: &Settings) -> String {
        let mut text = format!("{}\n", self.0.len());
        let mut line = |numbers: &[u64]| {
            for (number, left) in numbers.iter().zip((0..numbers.len()).rev()) {
                let gap = if left == 0 { '\n' } else { ' ' };
                write!(text, "{number}{gap}").expect("a string takes any text");
            }
        };
        for Board { size, values, marks } in &self.0 {
            line(&[size.rows, size.cols].map(u64::from));
            values.chunks(size.cols as usize).for_each(&mut line);
            let coordinates = [marks[0].row, marks[0].col, marks[1].row, marks[1].col];
            line(&coordinates.map(|coordinate| u64::from(coordinate) + 1));
        }
        text
    }

    fn cells(&self) -> usize {
        self.0.iter().map(|case| case.size.area()).sum()
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_> {
        let Self(cases) = self;
        let fewer = bands(cases.len())
            .skip(1)
            .map(|band| [&cases[..band.start], &cases[band.end..]].concat());
        let simpler_cases = cases.iter().enumerate().flat_map(move |(nth, case)| {
            case.simpler().map(move |case| [&cases[..nth], &[case], &cases[nth + 1..]].concat())
        });
        Box::new(fewer.chain(simpler_cases).map(|cases| Cases(cases).boxed()))
    }
}
