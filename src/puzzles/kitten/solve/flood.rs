//! Finding every reachable state of a level with the contest's rules, in sets.
//!
//! States are grouped by the tile of 16×16 cells that the cat is in. A tile's states fit in the
//! cache and touch those of other tiles only where the cat crosses an edge. So each round settles
//! every tile that cats have come into, on as many threads as there are, and then hands the cats
//! that leave to its neighbours. The result doesn't depend on the threads, and memory follows the
//! states reached.

use fearless_simd::{Level as Vectors, dispatch};

use super::patch::SIDE;
use super::pending::Pending;
use super::replies::Replies;
use super::tile::{Tally, Tile, Visit};
use crate::model::{Cell, CellSet, Move, Size};
use crate::puzzles::kitten::rules::{Kitten, State};
use crate::search::{Budget, Reservation, Stop, for_each_parallel};

/// A round with fewer crossings than this isn't worth waking other threads for.
const WORTH_SHARING: usize = 2000;

pub enum Finding {
    Nothing,
    Win,
    /// There is no win, and these are the cells on which the cat can be.
    NoWin(CellSet),
}

pub struct Flood<'a> {
    level: &'a Kitten,
    budget: &'a Budget,
    vectors: Vectors,
    replies: Replies,
    grid: Size,
    /// Empty until a cat comes, and while the tile is `active`.
    tiles: Vec<Option<Box<Tile>>>,
    /// The tiles with incoming cats.
    #[expect(clippy::vec_box, reason = "tiles are large, and move between the two lists")]
    active: Vec<Box<Tile>>,
    workers: Vec<(Pending, Result<(), Stop>)>,
    tally: Tally,
    leases: Vec<Reservation>,
}

impl<'a> Flood<'a> {
    pub fn new(
        level: &'a Kitten,
        from: State,
        vectors: Vectors,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let grid = Size::new(level.size().rows.div_ceil(SIDE), level.size().cols.div_ceil(SIDE));
        let mut flood = Self {
            level,
            budget,
            vectors,
            replies: Replies::new(level, budget)?,
            grid,
            tiles: grid.cells().map(|_| None).collect(),
            active: Vec::new(),
            workers: vec![(Pending::new(level.size(), budget)?, Ok(()))],
            tally: Tally::default(),
            leases: Vec::new(),
        };
        let first = flood.activate(Cell::new(from.cat.row / SIDE, from.cat.col / SIDE))?;
        flood.active[first].start = Some(from);
        Ok(flood)
    }

    pub fn states(&self) -> u64 {
        self.tally.states
    }

    pub fn has_won(&self) -> bool {
        self.tally.has_won
    }

    /// Floods until it knows whether there is a win, or has had its share of the work, given that
    /// A* has visited `rival_work` states. In corridors its sets are too small to pay, and there it
    /// gets little.
    pub fn advance(&mut self, rival_work: u64) -> Result<Finding, Stop> {
        let share = |states: u64| rival_work.saturating_mul(2).min(rival_work / 16 + states / 6);
        while !self.has_won() && self.tally.work <= share(self.tally.states) {
            if !self.round()? {
                let safe = self.tiles.iter().flatten().flat_map(|tile| tile.safe_cells());
                return Ok(Finding::NoWin(CellSet::of(self.level.size(), safe)));
            }
        }
        Ok(if self.has_won() { Finding::Win } else { Finding::Nothing })
    }

    /// Tells whether there was anything left to do.
    pub fn round(&mut self) -> Result<bool, Stop> {
        if self.active.is_empty() {
            return Ok(false);
        }
        self.settle()?;
        let mut settled = Vec::with_capacity(self.active.len());
        for mut tile in self.active.drain(..) {
            let tally = std::mem::take(&mut tile.tally);
            self.tally.states += tally.states;
            self.tally.work += tally.work;
            self.tally.has_won |= tally.has_won;
            let place = Cell::new(tile.corner.row / SIDE, tile.corner.col / SIDE);
            self.tiles[self.grid.index(place)] = Some(tile);
            settled.push(place);
        }
        self.budget.report(0, self.tally.states);
        self.budget.check_states(self.tally.states)?;
        self.hand_over(&settled)?;
        Ok(true)
    }

    fn settle(&mut self) -> Result<(), Stop> {
        let crossings = |tile: &Tile| tile.incoming.iter().map(|list| list.len()).sum::<usize>();
        let is_big = self.active.iter().map(|tile| crossings(tile)).sum::<usize>() > WORTH_SHARING;
        let threads =
            if is_big { self.budget.available_threads().min(self.active.len()) } else { 1 };
        while self.workers.len() < threads {
            self.workers.push((Pending::new(self.level.size(), self.budget)?, Ok(())));
        }
        // The longest jobs first, so that the threads finish together.
        self.active.sort_by_key(|tile| std::cmp::Reverse(crossings(tile)));
        let (vectors, replies, budget) = (self.vectors, &self.replies, self.budget);
        for_each_parallel(
            &mut self.workers[..threads],
            self.active.iter_mut(),
            |(pending, result), tile| {
                *result = result.and_then(|()| budget.poll()).and_then(|()| {
                dispatch!(vectors, simd => Visit { simd, tile, pending, replies, budget }.settle())
            });
            },
        );
        self.workers.iter().try_for_each(|(_, result)| *result)
    }

    /// Activates the neighbours into which cats leave the `settled` tiles. Like the squares of one
    /// colour on a chessboard, no two tiles of a round are neighbours themselves.
    fn hand_over(&mut self, settled: &[Cell]) -> Result<(), Stop> {
        let mut entered = Vec::new();
        for &place in settled {
            let tile = self.tiles[self.grid.index(place)].iter();
            let steps = Move::STEPS.into_iter();
            let steps = steps
                .filter(|&step| tile.clone().any(|tile| !tile.outgoing[step as usize].is_empty()));
            entered.extend(steps.map(|step| place.moved(step)));
        }
        entered.sort_unstable();
        entered.dedup();
        for place in entered {
            self.budget.poll()?;
            let index = self.activate(place)?;
            for step in Move::STEPS {
                let from = self.grid.step(place, step.opposite());
                if let Some(from) = from.and_then(|from| self.tiles[self.grid.index(from)].as_mut())
                {
                    let incoming = &mut self.active[index].incoming[step as usize];
                    std::mem::swap(incoming, &mut from.outgoing[step as usize]);
                }
            }
        }
        Ok(())
    }

    /// Gives the tile's index among the active ones.
    fn activate(&mut self, place: Cell) -> Result<usize, Stop> {
        let tile = match self.tiles[self.grid.index(place)].take() {
            Some(tile) => tile,
            None => {
                // With the allocator's overhead on the tile's dozen small blocks.
                self.leases.push(self.budget.reserve(2 * size_of::<Tile>())?);
                Box::new(Tile::new(
                    self.level,
                    Cell::new(place.row * SIDE, place.col * SIDE),
                    self.budget,
                )?)
            }
        };
        self.active.push(tile);
        Ok(self.active.len() - 1)
    }
}
