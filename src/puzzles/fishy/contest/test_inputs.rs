//! Fishy levels as test inputs: fixed edge cases, and random boards.
//!
//! A random target is almost never reachable. So an input stores some moves instead of a target,
//! and its target is the board that they lead to, with perhaps a few cells flipped. That also helps
//! shrinking: when a fish is removed from the start, the target changes to match.

use crate::contest::stress::{Board, EdgeCase, TestInput, is_decided_within};
use crate::format::Settings;
use crate::generate::Dice;
use crate::model::{Axis, Cell, Move, Size};
use crate::puzzles::fishy::parse;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options, State};
use crate::search::Rules;

pub const MAX_SIDE: u32 = 8;
pub const MAX_DAYS: u64 = 8;
/// A random input must be decided within this many states, which take about half a second in
/// Python.
pub const MAX_STATES: u64 = 6_000;

/// The flags in a cell's value: it starts with a fish, and the target differs there from the board
/// that the moves lead to.
const FISH: u64 = 1;
const FLIPPED_IN_TARGET: u64 = 2;

/// The days, the urchin's row and column, the start and the target.
type Drawing = (u64, [u32; 2], &'static str, &'static str);

const EDGE_CASES: &[(Drawing, &str, &str)] = &[
    ((0, [0, 0], "0", "0"), "zero-days-same", "0 days, and the start is the target."),
    ((0, [0, 0], "0", "1"), "zero-days-different", "0 days, and the start is not the target."),
    ((0, [0, 0], "1", "1"), "fish-under-urchin", "The fish under the urchin is there at first."),
    ((1, [0, 0], "1", "0"), "one-cell", "On a 1×1 board the urchin has no step."),
    ((1, [0, 0], "1", "1"), "won-at-once", "The start is the target, with a day to spare."),
    ((0, [1, 1], "1000", "0000"), "lone-fish-no-days", "A lone fish, and 0 days for it to die."),
    ((1, [1, 1], "1000", "0000"), "lone-fish-one-day", "A lone fish, and a day for it to die."),
    ((1, [1, 1], "1111", "1011"), "step-onto-fish", "The urchin steps onto a fish."),
    ((1, [1, 1], "1111", "1110"), "staying", "The urchin would gain by staying."),
    ((1, [1, 1], "1111", "0111"), "diagonal", "The urchin can't step across a corner."),
    ((1, [0, 1], "1110", "1110"), "birth-under-urchin", "Nothing is born under the urchin."),
    ((1, [1, 1], "1101", "1011"), "urchin-first", "The urchin moves before Life does."),
    ((8, [0, 0], "000111000", "010010010"), "blinker", "The target comes on the first day."),
    ((1, [2, 2], "111000000", "010010000"), "edge", "The board doesn't wrap round."),
    ((1, [1, 2], "111111111", "101000101"), "full-board", "Crowded fish die."),
];

#[derive(Clone)]
pub struct FishyInput {
    /// Each value is a set of the flags above. The one mark is the urchin.
    board: Board,
    days: u64,
    /// The moves that lead to the target. Any that would leave the board are skipped.
    moves: Vec<Move>,
    /// Whether the moves are made under `erase: both`.
    erase_first: bool,
}

pub fn edge_cases() -> Vec<EdgeCase> {
    let input = |(days, [row, col], start, target): Drawing| {
        let side = start.len().isqrt() as u32;
        let values = start
            .chars()
            .zip(target.chars())
            .map(|(from, to)| cell_value(from == '1', to == '1'))
            .collect();
        let board = Board { size: Size::new(side, side), values, marks: vec![Cell::new(row, col)] };
        FishyInput { board, days, moves: Vec::new(), erase_first: false }.boxed()
    };
    let edge_case = |&(drawing, name, about)| EdgeCase { name, about, input: input(drawing) };
    EDGE_CASES.iter().map(edge_case).collect()
}

pub fn random(dice: &mut Dice, size: Size) -> Box<dyn TestInput> {
    let side = size.rows.max(size.cols);
    loop {
        let input = FishyInput::random(dice, Size::new(side, side));
        if is_decided_within(&input.level(Options::CONTEST), MAX_STATES) {
            return input.boxed();
        }
    }
}

impl FishyInput {
    /// The start of `level`, and a target that has a bit for each cell in reading order.
    pub fn of(level: &Fishy, target: u64) -> Self {
        let (size, start) = (level.size(), &level.start);
        let value =
            |cell| cell_value(is_fish(&start.fish, cell), target >> size.index(cell) & 1 == 1);
        let board = Board::new(size, vec![start.urchin], value);
        Self { board, days: level.written_days, moves: Vec::new(), erase_first: false }
    }

    /// A full-size board with a bit of `fish` for each cell, and the target that the urchin makes
    /// by these moves from the first cell.
    pub fn walked(fish: u64, moves: &str, erase_first: bool) -> Self {
        let size = Size::new(MAX_SIDE, MAX_SIDE);
        let value = |cell| (fish >> size.index(cell) & 1) * FISH;
        let board = Board::new(size, vec![Cell::new(0, 0)], value);
        let moves = Vec::from_iter(Move::of_letters(moves).flatten());
        Self { board, days: moves.len() as u64, moves, erase_first }
    }

    /// Now and then the moves break a rule, so that the target is only just out of reach.
    fn random(dice: &mut Dice, size: Size) -> Self {
        let (density, urchin) = (dice.pick(&[20, 35, 50, 70]), dice.cell(size));
        let mut board = Board::new(size, vec![urchin], |_| u64::from(dice.percent(density)) * FISH);
        if dice.percent(15) {
            board[dice.cell(size)] |= FLIPPED_IN_TARGET;
        }
        let days = dice.up_to(MAX_DAYS.min(2 * u64::from(size.rows)));
        let fewer = dice.up_to(days);
        let length = dice.pick(&[days, days, fewer, days + 1]);
        let (may_wait, mut at) = (dice.percent(20), urchin);
        let step = |_| {
            let mv = dice.pick(Move::steps(may_wait));
            let mv = if size.step(at, mv).is_some() { mv } else { mv.opposite() };
            at = size.step(at, mv).unwrap_or(at);
            mv
        };
        let moves = (0..length).map(step).collect();
        Self { board, days, moves, erase_first: dice.percent(15) }
    }

    fn rows(&self, bit: u64) -> Vec<u64> {
        let word = |row: &[u64]| {
            row.iter().rfold(0, |word, value| word << 1 | u64::from(value & bit != 0))
        };
        self.board.values.chunks(self.board.size.cols as usize).map(word).collect()
    }

    fn start(&self) -> State {
        State { fish: self.rows(FISH), urchin: self.board.marks[0] }
    }

    fn target(&self) -> Vec<u64> {
        let flips = self.rows(FLIPPED_IN_TARGET);
        self.state_after(&self.moves)
            .fish
            .iter()
            .zip(flips)
            .map(|(row, flips)| row ^ flips)
            .collect()
    }

    pub fn level(&self, options: Options) -> Fishy {
        Fishy { start: self.start(), target: self.target(), written_days: self.days, options }
    }

    fn state_after(&self, moves: &[Move]) -> State {
        let options = Options {
            origin: 0,
            may_wait: true,
            erase_first: self.erase_first,
            days: DayLimit::Any,
        };
        let level =
            Fishy { options, start: self.start(), target: self.rows(FISH), written_days: 0 };
        let mut state = level.start.clone();
        moves.iter().for_each(|&mv| _ = level.step(&mut state, mv));
        state
    }

    /// The same target, from the position after the first move.
    fn after_first_move(&self) -> Option<Self> {
        let (first, rest) = self.moves.split_at_checked(1)?;
        let State { fish, urchin } = self.state_after(first);
        let value = |cell| (self.board[cell] & !FISH) + u64::from(is_fish(&fish, cell)) * FISH;
        let board = Board::new(self.board.size, vec![urchin], value);
        Some(Self { board, days: self.days.saturating_sub(1), moves: rest.into(), ..*self })
    }

    /// The same level without its moves, so that the target no longer changes with the start.
    fn with_fixed_target(&self) -> Self {
        let (start, target) = (self.rows(FISH), self.target());
        let value = |cell| cell_value(is_fish(&start, cell), is_fish(&target, cell));
        let board = Board::new(self.board.size, self.board.marks.clone(), value);
        Self { board, moves: Vec::new(), ..*self }
    }

    /// Each way to remove one outer row and one outer column.
    fn trimmed(self) -> impl Iterator<Item = Self> {
        let last = self.board.size.rows as usize - 1;
        let corners = [(last, last), (0, 0), (0, last), (last, 0)];
        corners.into_iter().filter(move |_| last > 0).map(move |(row, col)| {
            let board = self.board.without(Axis::Vertical, row..row + 1);
            Self { board: board.without(Axis::Horizontal, col..col + 1), ..self.clone() }
        })
    }
}

/// The value of a cell, for an input that has no moves.
fn cell_value(at_start: bool, in_target: bool) -> u64 {
    u64::from(at_start) * FISH + u64::from(at_start != in_target) * FLIPPED_IN_TARGET
}

fn is_fish(rows: &[u64], cell: Cell) -> bool {
    rows[cell.row as usize] >> cell.col & 1 == 1
}

impl TestInput for FishyInput {
    fn text(&self, settings: &Settings) -> String {
        parse::write(&self.level(Options::new(settings)))
    }

    fn cells(&self) -> usize {
        self.board.size.area()
    }

    fn simpler(&self) -> Box<dyn Iterator<Item = Box<dyn TestInput>> + '_> {
        let shorter = |days: u64, dropped: usize| {
            let moves = self.moves[..self.moves.len().checked_sub(dropped)?].into();
            Some(Self { days: self.days.checked_sub(days)?, moves, ..self.clone() })
        };
        let fewer_days = [self.after_first_move(), shorter(1, 1), shorter(1, 0), shorter(0, 1)];
        let boards = self.board.with_lower_values().chain(self.board.with_mark_moved());
        let simpler_boards = boards.map(|board| Self { board, ..self.clone() });
        let inputs =
            fewer_days.into_iter().flatten().chain(self.clone().trimmed()).chain(simpler_boards);
        Box::new(inputs.chain(self.with_fixed_target().trimmed()).map(Self::boxed))
    }
}
