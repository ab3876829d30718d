//! All the states whose cat is in one square of the board, as a patch of cats for each dog.

use fearless_simd::Simd;

use super::dogs::Dogs;
use super::patch::{Patch, Rows, SIDE, landing};
use super::pending::Pending;
use super::replies::{NO_DOG, Replies};
use crate::model::{Cell, Move};
use crate::puzzles::kitten::rules::{Kitten, State};
use crate::search::{Budget, BudgetVec, Stop};

/// Cats that cross one edge of a tile before the dog replies: its row and column, and a bit a cat.
pub type Crossing = (u16, u16, u16);

pub struct Tile {
    pub corner: Cell,
    floor: Rows,
    kitten: Rows,
    /// For each step, the cells of the edge from which it leads to the floor of the next tile.
    doors: [u16; 4],
    dogs: Dogs,
    /// By dog number.
    cats: BudgetVec<Rows>,
    /// The state that the flood begins with, until it has.
    pub start: Option<State>,
    /// By the step that they take.
    pub incoming: [BudgetVec<Crossing>; 4],
    pub outgoing: [BudgetVec<Crossing>; 4],
    /// What has happened here since the flood last looked.
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub states: u64,
    pub work: u64,
    pub has_won: bool,
}

impl Tile {
    pub fn new(level: &Kitten, corner: Cell, budget: &Budget) -> Result<Self, Stop> {
        let at = |row, col| Cell::new(corner.row + row, corner.col + col);
        let is_floor = |cell| level.size().contains(cell) && !level.walls.contains(cell);
        let line =
            |has: &dyn Fn(u32) -> bool| (0..SIDE).map(|nth| u16::from(has(nth)) << nth).sum();
        let door = |step: Move, nth| match step {
            Move::Up => at(0, nth),
            Move::Down => at(SIDE - 1, nth),
            Move::Left => at(nth, 0),
            _ => at(nth, SIDE - 1),
        };
        let lists = || {
            Ok::<_, Stop>([
                BudgetVec::new(budget)?,
                BudgetVec::new(budget)?,
                BudgetVec::new(budget)?,
                BudgetVec::new(budget)?,
            ])
        };
        Ok(Self {
            corner,
            floor: std::array::from_fn(|row| line(&|col| is_floor(at(row as u32, col)))),
            kitten: std::array::from_fn(|row| line(&|col| at(row as u32, col) == level.kitten)),
            doors: Move::STEPS.map(|step| line(&|nth| is_floor(door(step, nth).moved(step)))),
            dogs: Dogs::new(budget)?,
            cats: BudgetVec::new(budget)?,
            start: None,
            incoming: lists()?,
            outgoing: lists()?,
            tally: Tally::default(),
        })
    }

    /// The cells on which the cat has been with any dog.
    pub fn safe_cells(&self) -> impl Iterator<Item = Cell> {
        let union = |all: Rows, rows: &Rows| std::array::from_fn(|row| all[row] | rows[row]);
        let rows = (self.corner.row..).zip(self.cats.iter().fold(Rows::default(), union));
        rows.flat_map(move |(row, cols)| {
            crate::model::ones(cols.into()).map(move |col| Cell::new(row, self.corner.col + col))
        })
    }
}

/// A thread at work on a tile.
pub struct Visit<'a, S> {
    pub simd: S,
    pub tile: &'a mut Tile,
    pub pending: &'a mut Pending,
    pub replies: &'a Replies,
    pub budget: &'a Budget,
}

impl<S: Simd> Visit<'_, S> {
    /// Lets the incoming cats in, and finds every state that they reach without leaving the tile.
    #[inline(always)]
    pub fn settle(&mut self) -> Result<(), Stop> {
        if let Some(State { cat, dog }) = self.tile.start.take() {
            self.add(dog.unwrap_or(NO_DOG), single(self.simd, cat, self.tile.corner))?;
        }
        for step in Move::STEPS {
            while let Some((row, col, edge)) = self.tile.incoming[step as usize].pop() {
                let lines = landing(step, edge);
                let cats = Patch::crossing(self.simd, lines.0, lines.1);
                self.reply(Cell::new(row.into(), col.into()), cats, lines)?;
            }
        }
        while let Some((number, dog, cats)) = self.pending.take(self.simd) {
            self.move_cats(number, dog, cats)?;
        }
        Ok(())
    }

    /// Makes every move of the pending cats of one dog.
    #[inline(always)]
    fn move_cats(&mut self, number: usize, dog: Cell, mut cats: Patch<S>) -> Result<(), Stop> {
        let (simd, tile) = (self.simd, &mut *self.tile);
        let mut open = Patch::load(simd, &tile.floor);

        // Where the dog is stuck, the cats roam freely.
        let (rows, cols) = self.replies.stuck(dog, tile.corner);
        if rows != 0 && cols != 0 {
            let stuck = Patch::crossing(simd, rows, cols) - Patch::load(simd, &tile.kitten);
            let seen = Patch::load(simd, &tile.cats[number]);
            let mut free = (open & stuck) - seen - single(simd, dog, tile.corner);
            let mut front = cats.spread() & free;
            while !front.is_empty() {
                (cats, free) = (cats | front, free - front);
                front = front.spread() & free;
            }
            tile.cats[number] = (seen | cats).rows();
            open = open - stuck;
        }
        tile.tally.states += cats.count();

        for step in Move::STEPS {
            let (edge, outgoing) =
                (cats.edge(step) & tile.doors[step as usize], &mut tile.outgoing[step as usize]);
            outgoing.spare(1)?[0] = (dog.row as u16, dog.col as u16, edge);
            outgoing.keep(usize::from(edge != 0));
        }
        let moved = cats.spread() & open;
        self.reply(dog, moved, (moved.used_rows(), moved.used_cols()))
    }

    /// Lets the dog reply to cats that have just stepped, all of which are in these `lines`.
    #[inline(always)]
    fn reply(&mut self, dog: Cell, cats: Patch<S>, lines: (u16, u16)) -> Result<(), Stop> {
        self.tile.tally.work += 1;
        self.budget.poll_periodically(self.tile.tally.work as usize)?;
        let (simd, corner) = (self.simd, self.tile.corner);
        self.replies.each(
            dog,
            corner,
            lines,
            #[inline(always)]
            |reply| {
                let drawn = cats & Patch::crossing(simd, reply.rows, reply.cols);
                let alive = drawn - single(simd, reply.dog, corner);
                let playing = alive - Patch::load(simd, &self.tile.kitten);
                self.tile.tally.has_won |= !(alive - playing).is_empty();
                if playing.is_empty() { Ok(()) } else { self.add(reply.dog, playing) }
            },
        )
    }

    /// Records states, and queues those that are new.
    #[inline(always)]
    fn add(&mut self, dog: Cell, cats: Patch<S>) -> Result<(), Stop> {
        let (simd, tile) = (self.simd, &mut *self.tile);
        let number = tile.dogs.number(dog, self.budget)?;
        if number == tile.cats.len() {
            tile.cats.push(Rows::default())?;
        }
        let seen = Patch::load(simd, &tile.cats[number]);
        tile.cats[number] = (seen | cats).rows();
        let new = cats - seen;
        if new.is_empty() {
            Ok(())
        } else {
            self.pending.add(simd, (number, dog), tile.corner, new)
        }
    }
}

/// `cell` as a patch of the tile at `corner`: empty, if it lies outside.
#[inline(always)]
fn single<S: Simd>(simd: S, cell: Cell, corner: Cell) -> Patch<S> {
    let line = |cell: u32, corner: u32| (1u32 << cell.wrapping_sub(corner).min(SIDE)) as u16;
    Patch::crossing(simd, line(cell.row, corner.row), line(cell.col, corner.col))
}
