//! All the states whose cat is in one square of the board, as a patch of cats for each dog.

use fearless_simd::Simd;

use super::patch::{Patch, Rows, SIDE, landing};
use super::replies::Replies;
use crate::level::{Cell, Move};
use crate::puzzles::kitten::rules::Kitten;
use crate::search::{Budget, List, Map, Stop};

/// Cats that cross one edge of a tile before the dog replies: its row and column, and a bit a cat.
pub type Crossing = (u16, u16, u16);

pub struct Tile {
    pub corner: Cell,
    floor: Rows,
    kitten: Rows,
    /// For each step, the cells of the edge from which it leads to the floor of the next tile.
    doors: [u16; 4],
    cats: Map<1, Rows>,
    /// By the step that they take.
    pub incoming: [List<Crossing>; 4],
    pub outgoing: [List<Crossing>; 4],
    /// What has happened here since the flood last looked.
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub states: u64,
    pub work: u64,
    pub has_won: bool,
}

/// One thread's work list. It is empty, and all zeros, between two tiles.
#[repr(align(128))] // so that those of two threads never share a cache line
pub struct Pending {
    /// By a dog's number in the tile: the cats that have not moved yet.
    cats: List<Rows>,
    dogs: [List<u32>; 2],
}

impl Pending {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { cats: List::new(budget)?, dogs: [List::new(budget)?, List::new(budget)?] })
    }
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
                List::new(budget)?,
                List::new(budget)?,
                List::new(budget)?,
                List::new(budget)?,
            ])
        };
        Ok(Self {
            corner,
            floor: std::array::from_fn(|row| line(&|col| is_floor(at(row as u32, col)))),
            kitten: only(level.kitten, corner),
            doors: Move::STEPS.map(|step| line(&|nth| is_floor(door(step, nth).moved(step)))),
            cats: Map::new(budget)?,
            incoming: lists()?,
            outgoing: lists()?,
            tally: Tally::default(),
        })
    }

    /// The cells on which the cat has been with any dog.
    pub fn safe_cells(&self) -> impl Iterator<Item = Cell> {
        let union = |all: Rows, rows: &Rows| std::array::from_fn(|row| all[row] | rows[row]);
        let rows = (self.corner.row..).zip(self.cats.values.iter().fold(Rows::default(), union));
        rows.flat_map(move |(row, cols)| {
            crate::level::ones(cols.into()).map(move |col| Cell::new(row, self.corner.col + col))
        })
    }
}

/// `cell` as a patch of the tile at `corner`: empty, if it lies outside.
pub fn only(cell: Cell, corner: Cell) -> Rows {
    let (row, col) = (cell.row.wrapping_sub(corner.row), cell.col.wrapping_sub(corner.col));
    std::array::from_fn(|nth| if nth as u32 == row && col < SIDE { 1 << col } else { 0 })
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
        for step in Move::STEPS {
            while let Some((row, col, edge)) = self.tile.incoming[step as usize].pop() {
                let lines = landing(step, edge);
                let cats = Patch::crossing(self.simd, lines.0, lines.1);
                self.reply(Cell::new(row.into(), col.into()), cats, lines)?;
            }
        }
        while !self.pending.dogs[0].is_empty() {
            self.pending.dogs.swap(0, 1);
            for nth in 0..self.pending.dogs[1].len() {
                self.move_cats(self.pending.dogs[1][nth] as usize)?;
            }
            self.pending.dogs[1].clear();
        }
        Ok(())
    }

    /// Makes every move of the pending cats of one dog.
    #[inline(always)]
    fn move_cats(&mut self, index: usize) -> Result<(), Stop> {
        let (simd, tile) = (self.simd, &mut *self.tile);
        let [key] = tile.cats.key(index);
        let dog = Cell::new((key >> 32) as u32, key as u32);
        let mut cats = Patch::load(simd, &std::mem::take(&mut self.pending.cats[index]));
        let mut open = Patch::load(simd, &tile.floor);

        // Where the dog is stuck, the cats roam freely.
        let (rows, cols) = self.replies.stuck(dog, tile.corner);
        if rows != 0 && cols != 0 {
            let stuck = Patch::crossing(simd, rows, cols) - Patch::load(simd, &tile.kitten);
            let seen = Patch::load(simd, &tile.cats.values[index]);
            let mut free = (open & stuck) - seen - single(simd, dog, tile.corner);
            let mut front = cats.spread() & free;
            while !front.is_empty() {
                (cats, free) = (cats | front, free - front);
                front = front.spread() & free;
            }
            tile.cats.values[index] = (seen | cats).rows();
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
        self.budget.poll_at(self.tile.tally.work as usize)?;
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
    pub fn add(&mut self, dog: Cell, cats: Patch<S>) -> Result<(), Stop> {
        let index =
            self.tile.cats.index(&[u64::from(dog.row) << 32 | u64::from(dog.col)], self.budget)?;
        let seen = Patch::load(self.simd, &self.tile.cats.values[index]);
        let new = cats - seen;
        if new.is_empty() {
            return Ok(());
        }
        self.tile.cats.values[index] = (seen | new).rows();
        while self.pending.cats.len() <= index {
            self.pending.cats.push(Rows::default())?;
        }
        let waiting = Patch::load(self.simd, &self.pending.cats[index]);
        self.pending.cats[index] = (waiting | new).rows();
        self.pending.dogs[0].spare(1)?[0] = index as u32;
        self.pending.dogs[0].keep(usize::from(waiting.is_empty()));
        Ok(())
    }
}

/// Like [`only`], in a vector.
#[inline(always)]
fn single<S: Simd>(simd: S, cell: Cell, corner: Cell) -> Patch<S> {
    let line = |cell: u32, corner: u32| (1u32 << cell.wrapping_sub(corner).min(SIDE)) as u16;
    Patch::crossing(simd, line(cell.row, corner.row), line(cell.col, corner.col))
}
