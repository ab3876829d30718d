//! Searching for boards that take work: those with many states, and those with long solutions.
//!
//! The kitten is placed last, since one survey tells what each of its cells would give.
//!
//! States are many where the dog can be left in many pockets, each of which holds it while the cat
//! roams half of the board. Walls in a slanted lattice do that. Which lattice is best depends on
//! the rule options, so all the short ones are tried on a small board first.

use std::cmp::Reverse;

use super::limits::{MAX_MOVES, MAX_SIDE};
use super::ratchet;
use super::survey::Survey;
use crate::generate::{Dice, GoalPicker};
use crate::model::{Axis, Cell, CellSet, Size};
use crate::puzzles::kitten::generate::labyrinth_walls;
use crate::puzzles::kitten::rules::{Kitten, Options, State};
use crate::search::{Budget, Stop};

const MAX_PERIOD: u32 = 9;
const MIN_TRIAL_SIDE: u32 = 14;
/// How many of the best lattices are tried at full size.
const FINALISTS: usize = 5;
/// Climbing ends after this many steps for each cell, or once it has surveyed this many states.
const STEPS_PER_CELL: usize = 30;
const CLIMBING_STATES: u64 = 3_000_000;
/// A step that loses this many millionths of the score is kept half of the time.
const TEMPERATURE: u64 = 10_000;
/// The top left quarter of the board with the most states that a long annealing run has found, for
/// the contest's rules and size.
const CROWDED_QUARTER: &str = include_str!("crowded.txt");
const CROWDED_START: State = State { cat: Cell::new(4, 25), dog: Some(Cell::new(2, 41)) };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The longest solution.
    Long,
    /// The most states, with a kitten that only the dog keeps the cat from.
    Guarded,
    /// The most states, with a kitten that is walled in.
    WalledIn,
}

/// A level with its kitten in place, and how well it meets a goal.
struct Rated {
    level: Kitten,
    score: u64,
    states: u64,
}

impl Goal {
    fn rate(self, mut level: Kitten, budget: &Budget) -> Result<Rated, Stop> {
        let State { cat, dog } = level.start;
        let is_piece = |cell| cell == cat || Some(cell) == dog;
        let corner = level.size().cell(level.size().area() - 1);
        if self == Self::WalledIn {
            level.size().neighbours(corner).for_each(|cell| level.walls.set(cell, true));
            level.walls.set(corner, false);
        }
        if dog == Some(cat) || dog.into_iter().chain([cat]).any(|at| level.walls.contains(at)) {
            return Ok(Rated { level, score: 0, states: 0 });
        }
        let survey = Survey::whole(&level, budget)?;
        let (kitten, score) = match self {
            Self::Long => {
                let path = survey.longest_path();
                (path.last().map(|state| state.cat), path.len() as u64)
            }
            Self::Guarded => (survey.guarded_cell(&level), survey.states()),
            Self::WalledIn => (Some(corner), survey.states()),
        };
        let kitten = kitten.filter(|&cell| !is_piece(cell));
        level.kitten = kitten.unwrap_or(GoalPicker::OFF_BOARD);
        Ok(Rated { level, score: kitten.map_or(0, |_| score), states: survey.states() })
    }

    /// A random board, improved. It is `None` if no board that was tried suits the goal.
    pub fn climb_from_random(
        self,
        size: Size,
        options: Options,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Kitten>, Stop> {
        let walls = CellSet::of(size, size.cells().filter(|_| dice.percent(25)));
        let start = self.rate(with_random_start(walls, options, dice), budget)?;
        self.climb(start, dice, budget)
    }

    /// The best lattice, improved.
    pub fn climb_from_lattice(
        self,
        size: Size,
        options: Options,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Kitten>, Stop> {
        let mut trials = Vec::new();
        for lattice in Lattice::all() {
            // With the same remainder, the lattice meets the edges as it does at full size.
            let shrunk = |side: u32| {
                side.checked_sub(MIN_TRIAL_SIDE)
                    .map_or(side, |rest| MIN_TRIAL_SIDE + rest % lattice.period)
            };
            let small = Size::new(shrunk(size.rows), shrunk(size.cols));
            let states = self.rate(lattice.board(small, self, options), budget)?.score;
            trials.push((Reverse((states << 16) / small.area().pow(2) as u64), lattice));
        }
        trials.sort_by_key(|&(score, _)| score);
        let finalists = trials.iter().take(FINALISTS);
        let mut boards = Vec::from_iter(finalists.map(|(_, it)| it.board(size, self, options)));
        boards.extend(
            (size.cols == MAX_SIDE && size.rows >= MIN_TRIAL_SIDE).then(|| crowded(size, options)),
        );
        let rated = boards.into_iter().map(|board| self.rate(board, budget));
        let best = rated.collect::<Result<Vec<_>, _>>()?.into_iter().max_by_key(|it| it.score);
        self.climb(best.expect("there are lattices"), dice, budget)
    }

    fn climb(self, start: Rated, dice: &mut Dice, budget: &Budget) -> Result<Option<Kitten>, Stop> {
        let size = start.level.size();
        let mut best = (start.score, start.level.clone());
        let mut current = start;
        let mut states = 0;
        for _ in 0..STEPS_PER_CELL * size.area() {
            budget.poll()?;
            let mut level = current.level.clone();
            match (dice.below(20), dice.cell(size)) {
                (0, cell) => level.start.cat = cell,
                (1, cell) => level.start.dog = Some(cell),
                (_, cell) => level.walls.set(cell, !level.walls.contains(cell)),
            }
            let next = self.rate(level, budget)?;
            states += next.states;
            if next.score > best.0 {
                best = (next.score, next.level.clone());
            }
            if next.score >= dice.floor(current.score, TEMPERATURE) {
                current = next;
            }
            if states > CLIMBING_STATES {
                break;
            }
        }
        Ok((best.0 > 0).then_some(best.1))
    }
}

fn with_random_start(mut walls: CellSet, options: Options, dice: &mut Dice) -> Kitten {
    let cells = dice.cells(walls.size(), 2);
    cells.iter().for_each(|&cell| walls.set(cell, false));
    let start = State { cat: cells[0], dog: Some(cells[1]) };
    Kitten { walls, kitten: GoalPicker::OFF_BOARD, start, options }
}

/// Walls that repeat along a row, and are shifted from each row to the next.
#[derive(Clone, Copy)]
struct Lattice {
    period: u32,
    shift: u32,
    /// A bit for each cell of a period.
    walls: u32,
}

impl Lattice {
    /// Those with up to two walls in five, past which a board falls apart.
    fn all() -> impl Iterator<Item = Self> {
        (3..=MAX_PERIOD).flat_map(|period| {
            let patterns = (1..1 << (period - 1)).step_by(2);
            let patterns = patterns.filter(move |walls: &u32| 5 * walls.count_ones() <= 2 * period);
            patterns
                .flat_map(move |walls| (0..period).map(move |shift| Self { period, shift, walls }))
        })
    }

    /// The edge is left open, so that the cat can get round the dog. A dog that starts in the far
    /// corner can keep the cat from another.
    fn board(self, size: Size, goal: Goal, options: Options) -> Kitten {
        let is_wall = |&cell: &Cell| {
            let place = (cell.col + self.shift * cell.row) % self.period;
            self.walls >> place & 1 == 1 && !size.is_on_edge(cell)
        };
        let mut walls = CellSet::of(size, size.cells().filter(is_wall));
        let dog = match goal {
            Goal::Guarded => Cell::new(0, size.cols - 1),
            Goal::Long | Goal::WalledIn => Cell::new(size.rows / 2, size.cols / 2),
        };
        walls.set(dog, false);
        let start = State { cat: Cell::new(size.rows - 1, 0), dog: Some(dog) };
        Kitten { walls, kitten: GoalPicker::OFF_BOARD, start, options }
    }
}

/// A board of fewer rows lacks those in the middle.
fn crowded(size: Size, options: Options) -> Kitten {
    let quarter = Vec::from_iter(CROWDED_QUARTER.lines().map(str::as_bytes));
    let fold = |at: u32, side: u32| at.min(side - 1 - at) as usize;
    let walls = size
        .cells()
        .filter(|cell| quarter[fold(cell.row, size.rows)][fold(cell.col, size.cols)] == b'#');
    let walls = CellSet::of(size, walls);
    Kitten { walls, kitten: GoalPicker::OFF_BOARD, start: CROWDED_START, options }
}

/// `field` with a corridor of `lanes` lanes added under it, and the kitten at the far end. A search
/// goes through most of the field's states before the cat gets there.
pub fn with_corridor(field: &Kitten, lanes: u32) -> Kitten {
    let Size { rows, cols } = field.size();
    let size = Size::new(rows + 2 * lanes, cols);
    let bend = |lane: u32| if lane.is_multiple_of(2) { 0 } else { cols - 1 };
    let is_wall = |&cell: &Cell| match cell.row.checked_sub(rows) {
        None => field.walls.contains(cell),
        Some(row) => row % 2 == 0 && cell.col != bend(row / 2),
    };
    let mut walls = CellSet::of(size, size.cells().filter(is_wall));
    walls.set(Cell::new(rows - 1, 0), false);
    Kitten { walls, kitten: Cell::new(size.rows - 1, bend(lanes)), ..*field }
}

/// A [`ratchet`] with the longest solution that it has room for, up to the contest's limit.
pub fn longest(size: Size, options: Options, budget: &Budget) -> Result<Kitten, Stop> {
    let board = ratchet::board(size, options);
    let path = Survey::whole(&board, budget)?.longest_path();
    let last = path.len() - 1;
    let start = path[last.saturating_sub(MAX_MOVES as usize)];
    Ok(Kitten { kitten: path[last].cat, start, ..board })
}

/// One corridor that winds in lanes along `axis`, from the first cell to the last lane. A search
/// that takes any two of its cells for one can't get through. Any dog is shut in the last cell.
pub fn snake(axis: Axis, has_dog: bool, options: Options) -> Kitten {
    let size = Size::new(MAX_SIDE, MAX_SIDE);
    let last = MAX_SIDE - 1;
    let at = |lane, along| {
        if axis == Axis::Horizontal { Cell::new(lane, along) } else { Cell::new(along, lane) }
    };
    let mut walls = CellSet::of(size, size.cells());
    for lane in (0..last).step_by(2) {
        (0..=last).for_each(|along| walls.set(at(lane, along), false));
        walls.set(at(lane + 1, if lane % 4 == 0 { last } else { 0 }), false);
    }
    // The last lane runs back from the far side, so it gives up a corner there to the dog.
    let dog = has_dog.then(|| at(last, last));
    if let Some(dog) = dog {
        walls.set(dog, false);
        walls.set(at(last - 1, last), true);
        walls.set(at(last - 2, last - 1), false);
    }
    let start = State { cat: at(0, 0), dog };
    Kitten { walls, kitten: at(last, 0), start, options }
}

/// A labyrinth without a dog, with the kitten as far from the cat as it can be.
pub fn labyrinth(
    size: Size,
    options: Options,
    dice: &mut Dice,
    budget: &Budget,
) -> Result<Kitten, Stop> {
    let walls = labyrinth_walls(size, dice);
    let start = State { cat: Cell::new(0, 0), dog: None };
    let board = Kitten { walls, kitten: GoalPicker::OFF_BOARD, start, options };
    Ok(Goal::Long.rate(board, budget)?.level)
}
