//! Rating a chase with one greedy pursuer, many times faster than a survey.
//!
//! A position is two small numbers, so it needs no hashing. The pursuer's turn is one look-up: two
//! greedy steps depend only on its cell and on its *bearing*, the hero's offset clamped to ±2. The
//! search has no branch that depends on a move, since long levels make those unpredictable.

use super::{Evaluator, Rating, Spec};
use crate::model::{Axis, Cell, Move, Size};
use crate::search::{Budget, BudgetSlice, Stop};

const MAX_CELLS: usize = 1 << 12;
const MAX_QUEUE: usize = 1 << 21;
/// The offsets of up to two cells each way, as a board of their own.
const BEARINGS: Size = Size::new(5, 5);
const CENTRE: Cell = Cell::new(2, 2);
const UNREACHED: u32 = u32::MAX;

/// How the two sides move.
#[derive(Clone, Copy)]
pub struct PursuitRules {
    pub may_wait: bool,
    /// The pursuer steps closer along the first of these that is open.
    pub axes: [Axis; 2],
    pub steps: u8,
}

/// A cell by its index, and by a place such that each difference of places is one offset.
#[derive(Clone, Copy, Default)]
struct Spot {
    index: u16,
    place: u16,
}

#[derive(Clone, Copy, Default)]
struct Square {
    /// A bit for each of [`Move::STEPS`].
    open: u8,
    /// Where the hero can be after a move from here, padded with repeats. One who is boxed in waits,
    /// whatever the terms, and reaches no goal by it.
    next: [Spot; 5],
    has_five: bool,
    /// By bearing: the index of the cell on which a pursuer from here ends its turn, shifted.
    replies: [u32; 32],
    /// A tweak spoils several cells' replies, but the pursuer visits few cells.
    has_replies: bool,
    place: u16,
}

/// One step of the pursuer.
#[derive(Clone, Copy, Default)]
struct Stride {
    shift: i16,
    bearing: u8,
}

pub struct SinglePursuerSearch {
    size: Size,
    pursuit: PursuitRules,
    /// A position is the pursuer's index shifted by this, plus the hero's.
    shift: u32,
    squares: Vec<Square>,
    /// By the open sides of the pursuer's cell, and its bearing.
    strides: [[Stride; 25]; 16],
    /// By the hero's place less the pursuer's, wrapping.
    bearings: Box<[u8; 1 << 16]>,
    /// By position: the last search that reached it.
    seen: BudgetSlice<u8>,
    stamp: u8,
    queue: BudgetSlice<u32>,
    /// By cell: the fewest moves after which the hero is safely there.
    lengths: Vec<u32>,
}

/// The cell that is first reached last.
#[derive(Clone, Copy, Debug)]
struct Farthest {
    cell: Cell,
    length: u64,
    /// No walk among the cells reached is that long, so simply walking there loses.
    is_roundabout: bool,
}

impl SinglePursuerSearch {
    /// `None` for an order or terms that it can't handle.
    pub fn new(
        spec: &Spec,
        pursuit: PursuitRules,
        is_open: impl Fn(Cell, Move) -> bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let size = spec.size;
        if size.area() > MAX_CELLS || pursuit.steps > 2 || spec.unsolvable {
            return Ok(None);
        }
        let shift = size.area().next_power_of_two().ilog2();
        let mut single_pursuer = Self {
            size,
            pursuit,
            shift,
            squares: vec![Square::default(); size.area()],
            strides: std::array::from_fn(|open| {
                std::array::from_fn(|bearing| stride(size, pursuit, open, BEARINGS.cell(bearing)))
            }),
            bearings: bearings(size),
            seen: BudgetSlice::new(size.area() << shift, budget)?,
            stamp: 0,
            queue: BudgetSlice::new(size.area().pow(2).min(MAX_QUEUE) + 8, budget)?,
            lengths: vec![UNREACHED; size.area()],
        };
        size.cells().for_each(|cell| single_pursuer.update(cell, &is_open));
        Ok(Some(single_pursuer))
    }

    /// Call it for each cell from which a step has been opened or shut.
    pub fn update(&mut self, cell: Cell, is_open: impl Fn(Cell, Move) -> bool) {
        let size = self.size;
        let spot = |cell: Cell| Spot { index: size.index(cell) as u16, place: place(size, cell) };
        let (mut open, mut next, mut count) = (0, [spot(cell); 5], 0);
        for mv in Move::STEPS {
            let Some(to) = size.step(cell, mv) else { continue };
            self.squares[size.index(to)].has_replies = false;
            if is_open(cell, mv) {
                (open, next[count], count) = (open | 1 << mv as u8, spot(to), count + 1);
            }
        }
        if !self.pursuit.may_wait {
            let repeat = next[0];
            next[count..].fill(repeat);
        }
        let square = &mut self.squares[size.index(cell)];
        (square.open, square.next, square.place) = (open, next, place(size, cell));
        (square.has_five, square.has_replies) = (count == 4 && self.pursuit.may_wait, false);
    }

    /// Rates the level by its farthest cell and puts `goal` there, unless only a survey can tell
    /// whether that is right.
    pub fn rate(
        &mut self,
        evaluator: &mut Evaluator,
        [hero, pursuer]: [Cell; 2],
        floor: u64,
        goal: &mut Cell,
    ) -> Result<Option<Rating>, Stop> {
        let spec = evaluator.spec;
        evaluator.spend(self.search(hero, pursuer) / 4 + self.size.area() / 8)?;
        let Some(farthest) = self.farthest([hero, pursuer], spec.max_moves()) else {
            return Ok(Some(Rating::USELESS));
        };
        *goal = farthest.cell;
        let rating = Rating { length: farthest.length, flaws: 0 };
        let is_exact = farthest.is_roundabout && !spec.unique;
        Ok((is_exact || rating.score(spec.target_length()) < floor).then_some(rating))
    }

    /// Of the cells that the last search reached within `most` moves, but for those `taken`.
    fn farthest(&mut self, taken: [Cell; 2], most: u64) -> Option<Farthest> {
        let reached = self.lengths.iter().filter(|&&length| length != UNREACHED).count();
        taken.into_iter().for_each(|cell| self.lengths[self.size.index(cell)] = UNREACHED);
        let most = most.min(u64::from(UNREACHED - 1)) as u32;
        let length =
            self.lengths.iter().map(|&moves| if moves <= most { moves } else { 0 }).max()?;
        let cell = self.size.cell(self.lengths.iter().position(|&moves| moves == length)?);
        Some(Farthest { cell, length: length.into(), is_roundabout: length as usize >= reached })
    }

    /// Finds every cell's length, and gives the number of positions that it took.
    fn search(&mut self, hero: Cell, pursuer: Cell) -> usize {
        self.forget();
        let Self { size, shift, stamp, .. } = *self;
        let (seen, queue) = (&mut self.seen[..], &mut self.queue[..]);
        let (squares, lengths) = (&mut self.squares[..], &mut self.lengths[..]);
        queue[0] = (size.index(pursuer) << shift | size.index(hero)) as u32;
        seen[queue[0] as usize] = stamp;
        let (mut head, mut tail, mut layer_end, mut depth) = (0, 1, 1, 0);
        while head < tail && tail + 8 <= queue.len() {
            let is_deeper = head == layer_end;
            depth += u32::from(is_deeper);
            layer_end = std::hint::select_unpredictable(is_deeper, tail, layer_end);
            let position = queue[head] as usize;
            let (hero, pursuer) = (position & ((1 << shift) - 1), position >> shift);
            head += 1;
            lengths[hero] = lengths[hero].min(depth);
            if !squares[pursuer].has_replies {
                reply(squares, pursuer, &self.strides, self.pursuit.steps, shift);
            }
            let (from, chasing) = (&squares[hero], &squares[pursuer]);
            let room: &mut [u32; 8] = (&mut queue[tail..][..8]).try_into().expect("eight places");
            let mut added = 0;
            let mut go = |to: Spot| {
                let bearing = self.bearings[usize::from(to.place.wrapping_sub(chasing.place))];
                let position = chasing.replies[usize::from(bearing) % 32] | u32::from(to.index);
                room[added] = position;
                added +=
                    usize::from(std::mem::replace(&mut seen[position as usize], stamp) != stamp);
            };
            go(from.next[0]);
            go(from.next[1]);
            go(from.next[2]);
            go(from.next[3]);
            if from.has_five {
                go(from.next[4]);
            }
            tail += added;
        }
        head
    }

    fn forget(&mut self) {
        if self.stamp == u8::MAX {
            self.seen.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.lengths.fill(UNREACHED);
        // A capture leads nowhere, just as if it had been seen.
        self.seen.iter_mut().step_by((1 << self.shift) + 1).for_each(|seen| *seen = self.stamp);
    }
}

/// Works out the replies of a pursuer at `from`.
#[cold]
fn reply(squares: &mut [Square], from: usize, strides: &[[Stride; 25]; 16], steps: u8, shift: u32) {
    let firsts = &strides[usize::from(squares[from].open)];
    for (bearing, first) in firsts.iter().enumerate() {
        let mut at = from.wrapping_add_signed(first.shift.into());
        if steps == 2 {
            let second = strides[usize::from(squares[at].open)][usize::from(first.bearing)];
            at = at.wrapping_add_signed(second.shift.into());
        }
        squares[from].replies[bearing] = (at as u32) << shift;
    }
    squares[from].has_replies = true;
}

fn stride(size: Size, pursuit: PursuitRules, open: usize, hero: Cell) -> Stride {
    let mut closer = pursuit.axes.into_iter().filter_map(|axis| CENTRE.toward(hero, axis));
    let mv = closer.find(|&mv| open >> mv as usize & 1 == 1).unwrap_or(Move::Wait);
    let (down, right) = mv.offset();
    let bearing = BEARINGS.index(hero.moved(mv.opposite())) as u8;
    Stride { shift: (down * size.cols as i32 + right) as i16, bearing }
}

fn place(size: Size, cell: Cell) -> u16 {
    (cell.row * 2 * size.cols + cell.col) as u16
}

fn bearings(size: Size) -> Box<[u8; 1 << 16]> {
    let mut bearings: Box<[u8; 1 << 16]> = bytemuck::zeroed_box();
    let clamp = |hero: u32, pursuer: u32| (hero + 2).saturating_sub(pursuer).min(4);
    let (bottom, right) = (size.rows - 1, size.cols - 1);
    // Seen from the corners, the board shows every offset.
    for corner in [(0, 0), (0, right), (bottom, 0), (bottom, right)] {
        let pursuer = Cell::new(corner.0, corner.1);
        for hero in size.cells() {
            let bearing = Cell::new(clamp(hero.row, pursuer.row), clamp(hero.col, pursuer.col));
            let offset = place(size, hero).wrapping_sub(place(size, pursuer));
            bearings[usize::from(offset)] = BEARINGS.index(bearing) as u8;
        }
    }
    bearings
}
