//! Drafts of kitten levels.

use super::parse;
use super::rules::{Kitten, Options, Reason, State};
use crate::level::generate::{
    Demand, Draft, Duel, Generator, Goals, Order, Pattern, Rating, Scope, Surveyor, Terms,
};
use crate::level::{Cell, CellSet, Dice, Size};
use crate::puzzles::chase::HORIZONTAL_FIRST;
use crate::search::{Budget, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(8, 8),
    pieces: None,
    scope,
    draft: |order, dice, budget| Ok(Box::new(KittenDraft::new(order, dice, budget)?)),
};

const MAX_SIDE: u32 = 4096;

fn scope(order: &Order) -> Result<Scope, String> {
    order.limit_sides(MAX_SIDE)?;
    order.need_cells(2, "the cat and the kitten")?;
    let cells = order.size.area() as u64;
    Ok(Scope {
        // A shortest solution never repeats a pair of places of the cat and the dog.
        longest: (cells - 1) * (cells - 1),
        variety: 2u64.saturating_pow(cells as u32 - 2).saturating_mul(cells * cells),
        is_huge: cells > 100 * 100,
        survey_limit: 1 << 21,
    })
}

struct KittenDraft {
    level: Kitten,
    goals: Goals,
    duel: Option<Duel>,
    /// The start before the last tweak, and the cell that it built on or cleared.
    before: (State, Option<Cell>),
}

impl KittenDraft {
    fn new(order: &Order, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let size = order.size;
        let mut walls =
            if order.is_sprawling() { labyrinth(size, dice) } else { rubble(order, dice) };
        // On the smallest boards, hardly any level with a dog can be won.
        let has_dog = size.area() > if order.unsolvable { 2 } else { 4 };
        let places = dice.cells(size, 2 + usize::from(has_dog));
        places.iter().for_each(|&cell| walls.set(cell, false));
        let start = State { cat: places[0], dog: places.get(2).copied() };
        let level =
            Kitten { walls, kitten: places[1], start, options: Options::new(&order.settings) };
        let Options { may_wait, touch_wins, dog_steps } = level.options;
        let terms = Terms { may_wait, axes: HORIZONTAL_FIRST, steps: dog_steps };
        let is_open = |from, mv| level.is_open(from, mv);
        let duel = if touch_wins { None } else { Duel::new(order, terms, is_open, budget)? };
        Ok(Self { level, goals: Goals::new(size), duel, before: (start, None) })
    }

    fn toggle(&mut self, cell: Cell) {
        self.level.walls.set(cell, !self.level.walls.contains(cell));
        if let Some(duel) = &mut self.duel {
            for beside in self.level.size().neighbours(cell) {
                duel.update(beside, |from, mv| self.level.is_open(from, mv));
            }
        }
    }

    fn survey(&mut self, surveyor: &mut Surveyor) -> Result<(), Stop> {
        let touch_wins = self.level.options.touch_wins;
        self.goals.survey(surveyor, &self.level, |step, state| match step {
            Step::On => Some(state.cat),
            Step::Lost(Reason::Caught(cell)) if touch_wins => Some(*cell),
            _ => None,
        })
    }
}

fn is_taken(start: State, cell: Cell) -> bool {
    cell == start.cat || Some(cell) == start.dog
}

fn rubble(order: &Order, dice: &mut Dice) -> CellSet {
    // Past four cells in ten, a large board falls into islands.
    let density = if order.unsolvable { dice.between(25, 50) } else { dice.between(10, 35) };
    CellSet::of(order.size, order.size.cells().filter(|_| dice.percent(density)))
}

/// Rooms lie on even rows and columns, and a few extra doors make loops to run round.
fn labyrinth(size: Size, dice: &mut Dice) -> CellSet {
    let mut walls = CellSet::of(size, size.cells().filter(|_| !dice.percent(1)));
    dice.labyrinth(Size::new(size.rows.div_ceil(2), size.cols.div_ceil(2)), |from, mv| {
        let room = Cell::new(2 * from.row, 2 * from.col);
        for cell in [room, room.moved(mv), room.moved(mv).moved(mv)] {
            walls.set(cell, false);
        }
    });
    walls
}

impl Draft for KittenDraft {
    fn tweak(&mut self, dice: &mut Dice) {
        let (size, mut start) = (self.level.size(), self.level.start);
        let mut cell = dice.cell(size);
        let moves_piece = dice.percent(8);
        if moves_piece {
            let piece = start.dog.as_mut().filter(|_| dice.percent(50)).unwrap_or(&mut start.cat);
            cell = dice.hop(size, *piece);
            *piece = cell;
        }
        self.before = (self.level.start, None);
        if is_taken(self.level.start, cell) {
            return;
        }
        self.level.start = start;
        if !moves_piece || self.level.walls.contains(cell) {
            self.toggle(cell);
            self.before.1 = Some(cell);
        }
    }

    fn undo(&mut self) {
        self.level.start = self.before.0;
        if let Some(cell) = self.before.1 {
            self.toggle(cell);
        }
    }

    fn rate(&mut self, surveyor: &mut Surveyor, floor: u64) -> Result<Rating, Stop> {
        let start = self.level.start;
        if let Some((duel, dog)) = self.duel.as_mut().zip(start.dog)
            && let Some(rating) =
                duel.rate(surveyor, [start.cat, dog], floor, &mut self.level.kitten)?
        {
            return Ok(rating);
        }
        self.level.kitten = Goals::NOWHERE;
        self.goals.clear();
        self.survey(surveyor)?;
        let walls = &self.level.walls;
        self.goals.nominate(surveyor, |cell| !walls.contains(cell) && !is_taken(start, cell));
        if self.goals.may_reach(surveyor, floor) {
            self.level.start.dog = None;
            self.survey(surveyor)?;
            self.level.start = start;
            self.goals.demand(Demand::Shortens);
        }
        Ok(self.goals.choose(surveyor, &mut self.level.kitten))
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    /// The dog tries the horizontal first, so rows can't be swapped for columns.
    fn pattern(&self) -> Pattern {
        let Kitten { walls, kitten, start, .. } = &self.level;
        let pieces = [Some(*kitten), Some(start.cat), start.dog];
        let mark = |cell| match pieces.iter().position(|&at| at == Some(cell)) {
            Some(piece) => 2 + piece as u64,
            None => walls.contains(cell).into(),
        };
        Pattern::new(walls.size(), mark, None)
    }
}
