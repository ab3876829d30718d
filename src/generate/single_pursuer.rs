//! Rating a chase with one greedy pursuer, many times faster than [`Evaluator::explore`].
//!
//! A position is two small numbers, so it indexes an array and needs no hashing. The pursuer's turn
//! is one look-up, because two greedy steps depend only on its cell and on the hero's *offset* from
//! it, clamped to ±2. The search has no branch that depends on a move: those would be
//! unpredictable.

use super::{Evaluator, Rating, Spec};
use crate::model::{Axis, Cell, Move, Size};
use crate::search::{Budget, BudgetSlice, Stop};

const MAX_CELLS: usize = 1 << 12;
const MAX_QUEUE: usize = 1 << 21;
/// The clamped offsets, numbered as the cells of a board with the pursuer in its `CENTRE`.
const OFFSETS: Size = Size::new(5, 5);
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

/// A cell by its index, and by its index on a board twice as wide. The difference of two such
/// `padded` indices determines the offset between their cells.
#[derive(Clone, Copy, Default)]
struct CellRef {
    index: u16,
    padded: u16,
}

#[derive(Clone, Copy, Default)]
struct CellTable {
    /// A bit for each of [`Move::STEPS`].
    open: u8,
    /// Where the hero can be after a move from here, filled up with repeats. A hero with no move
    /// stays put even if waiting is forbidden, which is harmless since it reaches no new cell.
    next: [CellRef; 5],
    /// Whether the fifth of `next` differs from the others.
    has_five: bool,
    /// By offset: the index of the cell on which a pursuer from here ends its turn, shifted.
    replies: [u32; 32],
    /// Replies are computed on first use, since a mutation outdates several and few are needed.
    has_replies: bool,
    padded: u16,
}

/// One step of the pursuer.
#[derive(Clone, Copy, Default)]
struct PursuerStep {
    shift: i16,
    offset: u8,
}

pub struct SinglePursuerSearch {
    size: Size,
    pursuit: PursuitRules,
    /// A position is the pursuer's index shifted by this, plus the hero's.
    shift: u32,
    cells: Vec<CellTable>,
    /// By the open sides of the pursuer's cell, and the offset.
    pursuer_steps: [[PursuerStep; 25]; 16],
    /// By the hero's padded index less the pursuer's, wrapping.
    offsets: Box<[u8; 1 << 16]>,
    /// By position: the `generation` of the last search that reached it.
    seen: BudgetSlice<u8>,
    generation: u8,
    queue: BudgetSlice<u32>,
    /// By cell: the fewest moves after which the hero is safely there.
    lengths: Vec<u32>,
}

/// The cell that takes the most moves to reach.
#[derive(Clone, Copy, Debug)]
struct Farthest {
    cell: Cell,
    length: u64,
    /// Whether the length is at least the number of cells reached. No direct walk is that long, so
    /// the pursuer must matter.
    needs_detour: bool,
}

impl SinglePursuerSearch {
    /// `None` for a spec or rules that it can't handle.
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
            cells: vec![CellTable::default(); size.area()],
            pursuer_steps: std::array::from_fn(|open| {
                std::array::from_fn(|offset| {
                    pursuer_step(size, pursuit, open, OFFSETS.cell(offset))
                })
            }),
            offsets: offsets(size),
            seen: BudgetSlice::new(size.area() << shift, budget)?,
            generation: 0,
            queue: BudgetSlice::new(size.area().pow(2).min(MAX_QUEUE) + 8, budget)?,
            lengths: vec![UNREACHED; size.area()],
        };
        size.cells().for_each(|cell| single_pursuer.update(cell, &is_open));
        Ok(Some(single_pursuer))
    }

    /// Call it for each cell from which a step has been opened or shut.
    pub fn update(&mut self, cell: Cell, is_open: impl Fn(Cell, Move) -> bool) {
        let size = self.size;
        let cell_ref =
            |cell: Cell| CellRef { index: size.index(cell) as u16, padded: padded(size, cell) };
        let (mut open, mut next, mut count) = (0, [cell_ref(cell); 5], 0);
        for mv in Move::STEPS {
            let Some(to) = size.step(cell, mv) else { continue };
            self.cells[size.index(to)].has_replies = false;
            if is_open(cell, mv) {
                (open, next[count], count) = (open | 1 << mv as u8, cell_ref(to), count + 1);
            }
        }
        if !self.pursuit.may_wait {
            let repeat = next[0];
            next[count..].fill(repeat);
        }
        let table = &mut self.cells[size.index(cell)];
        (table.open, table.next, table.padded) = (open, next, padded(size, cell));
        (table.has_five, table.has_replies) = (count == 4 && self.pursuit.may_wait, false);
    }

    /// Rates the level by its farthest cell, and puts `goal` there. Gives `None` if it takes the
    /// general search to tell whether that level has flaws.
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
            return Ok(Some(Rating::UNUSABLE));
        };
        *goal = farthest.cell;
        let rating = Rating { length: farthest.length, flaws: 0 };
        let is_exact = farthest.needs_detour && !spec.unique;
        Ok((is_exact || rating.score(spec.target_length()) < floor).then_some(rating))
    }

    /// Of the cells that the last search reached within `most` moves, other than those `taken`.
    fn farthest(&mut self, taken: [Cell; 2], most: u64) -> Option<Farthest> {
        let reached = self.lengths.iter().filter(|&&length| length != UNREACHED).count();
        taken.into_iter().for_each(|cell| self.lengths[self.size.index(cell)] = UNREACHED);
        let most = most.min(u64::from(UNREACHED - 1)) as u32;
        let length =
            self.lengths.iter().map(|&moves| if moves <= most { moves } else { 0 }).max()?;
        let cell = self.size.cell(self.lengths.iter().position(|&moves| moves == length)?);
        Some(Farthest { cell, length: length.into(), needs_detour: length as usize >= reached })
    }

    /// Finds every cell's length, and gives the number of positions that it took.
    fn search(&mut self, hero: Cell, pursuer: Cell) -> usize {
        self.reset();
        let Self { size, shift, generation, .. } = *self;
        let (seen, queue) = (&mut self.seen[..], &mut self.queue[..]);
        let (cells, lengths) = (&mut self.cells[..], &mut self.lengths[..]);
        queue[0] = (size.index(pursuer) << shift | size.index(hero)) as u32;
        seen[queue[0] as usize] = generation;
        let (mut head, mut tail, mut layer_end, mut depth) = (0, 1, 1, 0);
        while head < tail && tail + 8 <= queue.len() {
            let is_deeper = head == layer_end;
            depth += u32::from(is_deeper);
            layer_end = std::hint::select_unpredictable(is_deeper, tail, layer_end);
            let position = queue[head] as usize;
            let (hero, pursuer) = (position & ((1 << shift) - 1), position >> shift);
            head += 1;
            lengths[hero] = lengths[hero].min(depth);
            if !cells[pursuer].has_replies {
                compute_replies(cells, pursuer, &self.pursuer_steps, self.pursuit.steps, shift);
            }
            let (from, chasing) = (&cells[hero], &cells[pursuer]);
            let spare: &mut [u32; 8] =
                (&mut queue[tail..][..8]).try_into().expect("the slice has eight items");
            let mut added = 0;
            let mut go = |to: CellRef| {
                let offset = self.offsets[usize::from(to.padded.wrapping_sub(chasing.padded))];
                let position = chasing.replies[usize::from(offset) % 32] | u32::from(to.index);
                spare[added] = position;
                added += usize::from(
                    std::mem::replace(&mut seen[position as usize], generation) != generation,
                );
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

    fn reset(&mut self) {
        if self.generation == u8::MAX {
            self.seen.fill(0);
            self.generation = 0;
        }
        self.generation += 1;
        self.lengths.fill(UNREACHED);
        // Captures are marked as seen, so that the search never enters them.
        self.seen
            .iter_mut()
            .step_by((1 << self.shift) + 1)
            .for_each(|seen| *seen = self.generation);
    }
}

/// Works out the replies of a pursuer at `from`.
#[cold]
fn compute_replies(
    cells: &mut [CellTable],
    from: usize,
    pursuer_steps: &[[PursuerStep; 25]; 16],
    steps: u8,
    shift: u32,
) {
    let firsts = &pursuer_steps[usize::from(cells[from].open)];
    for (offset, first) in firsts.iter().enumerate() {
        let mut at = from.wrapping_add_signed(first.shift.into());
        if steps == 2 {
            let second = pursuer_steps[usize::from(cells[at].open)][usize::from(first.offset)];
            at = at.wrapping_add_signed(second.shift.into());
        }
        cells[from].replies[offset] = (at as u32) << shift;
    }
    cells[from].has_replies = true;
}

fn pursuer_step(size: Size, pursuit: PursuitRules, open: usize, hero: Cell) -> PursuerStep {
    let mut closer = pursuit.axes.into_iter().filter_map(|axis| CENTRE.toward(hero, axis));
    let mv = closer.find(|&mv| open >> mv as usize & 1 == 1).unwrap_or(Move::Wait);
    let (down, right) = mv.offset();
    let offset = OFFSETS.index(hero.moved(mv.opposite())) as u8;
    PursuerStep { shift: (down * size.cols as i32 + right) as i16, offset }
}

fn padded(size: Size, cell: Cell) -> u16 {
    (cell.row * 2 * size.cols + cell.col) as u16
}

fn offsets(size: Size) -> Box<[u8; 1 << 16]> {
    let mut offsets: Box<[u8; 1 << 16]> = bytemuck::zeroed_box();
    let clamp = |hero: u32, pursuer: u32| (hero + 2).saturating_sub(pursuer).min(4);
    let (bottom, right) = (size.rows - 1, size.cols - 1);
    // Every offset occurs between some corner and some cell.
    for corner in [(0, 0), (0, right), (bottom, 0), (bottom, right)] {
        let pursuer = Cell::new(corner.0, corner.1);
        for hero in size.cells() {
            let offset = Cell::new(clamp(hero.row, pursuer.row), clamp(hero.col, pursuer.col));
            let difference = padded(size, hero).wrapping_sub(padded(size, pursuer));
            offsets[usize::from(difference)] = OFFSETS.index(offset) as u8;
        }
    }
    offsets
}
