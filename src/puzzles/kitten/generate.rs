//! Candidate kitten levels for the generator.
//!
//! A mutation toggles a wall, or moves the cat or the dog. The kitten is placed last, while the
//! candidate is rated, because one search gives the solution length for every cell that it could be
//! on.

use super::parse;
use super::rules::{Kitten, Options, Reason, State};

use crate::generate::{
    Candidate, Dice, Effect, Evaluator, Generator, GoalPicker, PursuitRules, Rating, SearchSpace,
    SinglePursuerSearch, Spec, fingerprint,
};
use crate::model::{Cell, CellSet, Size};
use crate::puzzles::chase::HORIZONTAL_FIRST;
use crate::search::{Budget, Reservation, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(8, 8),
    pieces: None,
    space,
    candidate: |spec, dice, budget| Ok(Box::new(KittenCandidate::new(spec, dice, budget)?)),
    input_fingerprint: Some(|input, settings, budget| {
        Ok(fingerprint_of(&parse::read(input, settings)?, budget)?)
    }),
};

const MAX_SIDE: u32 = 4096;

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    spec.check_max_side(MAX_SIDE)?;
    spec.check_room(2, "the cat and the kitten")?;
    let cells = spec.size.area() as u64;
    let is_huge = cells > 100 * 100;
    Ok(SearchSpace {
        // A shortest solution never repeats a state, which is a cell each for the cat and the dog.
        longest: (cells - 1) * (cells - 1),
        candidate_count: 2u64.saturating_pow(cells as u32 - 2).saturating_mul(cells * cells),
        is_huge,
        // On a huge board each rating reaches the limit, and several must fit in the time.
        max_explored: match spec.hardest {
            Some(time) if is_huge => (time.as_secs().clamp(1, 64) as usize) << 15,
            _ => 1 << 21,
        },
        body_bytes: spec.size.area() + spec.size.rows as usize + 16,
    })
}

struct KittenCandidate {
    level: Kitten,
    goals: GoalPicker,
    /// A faster way to rate the level, where the spec and the options allow it.
    single_pursuer: Option<SinglePursuerSearch>,
    /// The start before the last mutation, and the cell whose wall it toggled, if any.
    undo_record: (State, Option<Cell>),
    /// For the walls.
    _memory: Reservation,
}

impl KittenCandidate {
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let size = spec.size;
        let _memory = budget.reserve(size.area() / 8)?;
        let mut walls = if spec.needs_labyrinth() {
            // Its search may stack up every junction, which is one cell in four.
            let _stack = budget.reserve(size.area() / 4 * size_of::<Cell>())?;
            labyrinth_walls(size, dice)
        } else {
            random_walls(spec, dice)
        };
        // On the smallest boards, hardly any level with a dog can be won.
        let has_dog = size.area() > if spec.unsolvable { 2 } else { 4 };
        let piece_cells = dice.cells(size, 2 + usize::from(has_dog));
        piece_cells.iter().for_each(|&cell| walls.set(cell, false));
        let start = State { cat: piece_cells[0], dog: piece_cells.get(2).copied() };
        let level =
            Kitten { walls, kitten: piece_cells[1], start, options: Options::new(&spec.settings) };
        let Options { may_wait, touch_wins, dog_steps } = level.options;
        let pursuit = PursuitRules { may_wait, axes: HORIZONTAL_FIRST, steps: dog_steps };
        let is_open = |from, mv| level.is_open(from, mv);
        let single_pursuer = if touch_wins {
            None
        } else {
            SinglePursuerSearch::new(spec, pursuit, is_open, budget)?
        };
        Ok(Self {
            level,
            goals: GoalPicker::new(size),
            single_pursuer,
            undo_record: (start, None),
            _memory,
        })
    }

    fn toggle_wall(&mut self, cell: Cell) {
        self.level.walls.set(cell, !self.level.walls.contains(cell));
        if let Some(single_pursuer) = &mut self.single_pursuer {
            for neighbour in self.level.size().neighbours(cell) {
                single_pursuer.update(neighbour, |from, mv| self.level.is_open(from, mv));
            }
        }
    }

    /// Finds the solution length for each cell that the kitten could be on.
    fn explore(&mut self, evaluator: &mut Evaluator) -> Result<(), Stop> {
        let touch_wins = self.level.options.touch_wins;
        self.goals.explore(evaluator, &self.level, |step, state| match step {
            Step::On => Some(state.cat),
            Step::Lost(Reason::Caught(cell)) if touch_wins => Some(*cell),
            _ => None,
        })
    }
}

fn is_occupied(start: State, cell: Cell) -> bool {
    cell == start.cat || Some(cell) == start.dog
}

fn random_walls(spec: &Spec, dice: &mut Dice) -> CellSet {
    // With more than about 40% walls, a large board breaks into disconnected areas.
    let density = if spec.unsolvable { dice.between(25, 50) } else { dice.between(10, 35) };
    CellSet::of(spec.size, spec.size.cells().filter(|_| dice.percent(density)))
}

/// A labyrinth whose junctions lie on even rows and columns. A few more walls are left out, which
/// makes loops for the cat to run round.
pub fn labyrinth_walls(size: Size, dice: &mut Dice) -> CellSet {
    let mut walls = CellSet::of(size, size.cells().filter(|_| !dice.percent(1)));
    dice.labyrinth(Size::new(size.rows.div_ceil(2), size.cols.div_ceil(2)), |from, mv| {
        let room = Cell::new(2 * from.row, 2 * from.col);
        for cell in [room, room.moved(mv), room.moved(mv).moved(mv)] {
            walls.set(cell, false);
        }
    });
    walls
}

impl Candidate for KittenCandidate {
    fn mutate(&mut self, dice: &mut Dice) {
        let (size, mut start) = (self.level.size(), self.level.start);
        let mut cell = dice.cell(size);
        let moves_piece = dice.percent(8);
        if moves_piece {
            let piece = start.dog.as_mut().filter(|_| dice.percent(50)).unwrap_or(&mut start.cat);
            cell = dice.nearby_or_any_cell(size, *piece);
            *piece = cell;
        }
        self.undo_record = (self.level.start, None);
        if is_occupied(self.level.start, cell) {
            return;
        }
        self.level.start = start;
        if !moves_piece || self.level.walls.contains(cell) {
            self.toggle_wall(cell);
            self.undo_record.1 = Some(cell);
        }
    }

    fn undo(&mut self) {
        self.level.start = self.undo_record.0;
        if let Some(cell) = self.undo_record.1 {
            self.toggle_wall(cell);
        }
    }

    fn rate(&mut self, evaluator: &mut Evaluator, min_score: u64) -> Result<Rating, Stop> {
        let start = self.level.start;
        if let Some((single_pursuer, dog)) = self.single_pursuer.as_mut().zip(start.dog)
            && let Some(rating) = single_pursuer.rate(
                evaluator,
                [start.cat, dog],
                min_score,
                &mut self.level.kitten,
            )?
        {
            return Ok(rating);
        }
        self.level.kitten = GoalPicker::OFF_BOARD;
        self.goals.clear();
        self.explore(evaluator)?;
        let walls = &self.level.walls;
        self.goals
            .list_options(evaluator, |cell| !walls.contains(cell) && !is_occupied(start, cell));
        if self.goals.may_reach(evaluator, min_score) {
            // The dog must matter: without it, the solution has to be shorter.
            self.level.start.dog = None;
            self.explore(evaluator)?;
            self.level.start = start;
            self.goals.require(Effect::Shortens);
        }
        Ok(self.goals.choose(evaluator, &mut self.level.kitten))
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    fn fingerprint(&self, budget: &Budget) -> Result<u64, Stop> {
        fingerprint_of(&self.level, budget)
    }
}

/// The dog tries the horizontal step first, so the transposed board is a different level.
fn fingerprint_of(
    Kitten { walls, kitten, start, .. }: &Kitten,
    budget: &Budget,
) -> Result<u64, Stop> {
    let pieces = [Some(*kitten), Some(start.cat), start.dog];
    let mark = |cell| match pieces.iter().position(|&at| at == Some(cell)) {
        Some(piece) => 2 + piece as u64,
        None => walls.contains(cell).into(),
    };
    fingerprint(walls.size(), mark, None, budget)
}
