//! A faster form of the rules, for mazes of up to three chasers.
//!
//! A state is little more than four 16-bit cell indices, so it packs into a key cheaply. A chaser's
//! step is a table look-up, so no branch depends on where it goes.

use std::hint::select_unpredictable;

use crate::model::{Cell, Move, ones};
use crate::puzzles::chase::pursue;
use crate::puzzles::maze::rules::{Chaser, MAX_SIDE, Maze, State};
use crate::search::{Rules, Step};

const MAX_PACKED_CHASERS: usize = 3;

/// A cell as `row * MAX_SIDE + col`, whatever the maze's width.
type CellIndex = u16;
/// Where a removed chaser stays. It is off every board and has no open moves.
const REMOVED: CellIndex = (MAX_SIDE * MAX_SIDE) as CellIndex;
/// A power of two above `REMOVED`, so that a cheap remainder replaces the bounds check.
const TABLE_LEN: usize = 2 * REMOVED as usize;
/// Added to the hero's index in a packed state while the gates are flipped.
const FLIPPED: CellIndex = 1 << 15;

/// A cell's properties, a bit each. The lowest are its open moves: those of [`Move::STEPS`] in
/// order, then waiting.
type CellFlags = u16;
/// The open moves for flipped gates are this many bits higher.
const FLIPPED_SHIFT: u32 = 8;
const CAN_WAIT: CellFlags = 1 << Move::Wait as u8;
const TRAP: CellFlags = 1 << 5;
const KEY: CellFlags = 1 << 6;

/// What a chaser's step adds to its cell index. It is indexed by the open steps of the chaser's
/// cell, and by its *clamped offset*: the hero's offset from it, clamped to ±1 on each axis.
type StepTable = [[i8; 16]; 16];

pub struct PackedRules {
    flags: Box<[CellFlags; TABLE_LEN]>,
    /// The kind of each chaser, in order of rank.
    kinds: [Option<Chaser>; MAX_PACKED_CHASERS],
    step_tables: [StepTable; MAX_PACKED_CHASERS],
    has_keys: bool,
    exit: CellIndex,
    start: PackedState,
}

#[derive(Clone, Copy)]
pub struct PackedState {
    hero: CellIndex,
    flipped: bool,
    /// Chasers of one kind are interchangeable, so they are kept sorted by cell.
    chasers: [CellIndex; MAX_PACKED_CHASERS],
}

impl PackedState {
    pub fn hero(self) -> Cell {
        Cell::new(u32::from(self.hero) / MAX_SIDE, u32::from(self.hero) % MAX_SIDE)
    }
}

impl PackedRules {
    /// Returns `None` for a maze with too many chasers.
    pub fn new(maze: &Maze, from: &State) -> Option<Self> {
        if maze.kinds.len() > MAX_PACKED_CHASERS {
            return None;
        }
        let mut flags: Box<[CellFlags; TABLE_LEN]> = bytemuck::zeroed_box();
        for cell in maze.size.cells() {
            let open_moves = |flipped| {
                let open =
                    Move::STEPS.into_iter().filter(|&mv| maze.edge(cell, mv).is_open(flipped));
                open.fold(CAN_WAIT, |open_moves, mv| open_moves | 1 << mv as u8)
            };
            flags[usize::from(cell_index(cell))] = open_moves(false)
                | open_moves(true) << FLIPPED_SHIFT
                | if maze.traps.contains(cell) { TRAP } else { 0 }
                | if maze.keys.contains(cell) { KEY } else { 0 };
        }
        let kinds = std::array::from_fn(|rank| maze.kinds.get(rank).copied());
        let chasers = std::array::from_fn(|rank| from.chasers[rank].map_or(REMOVED, cell_index));
        let start = PackedState { hero: cell_index(from.hero), flipped: from.flipped, chasers };
        let step_tables = kinds.map(|kind| kind.map_or_else(StepTable::default, step_table));
        let mut packed = Self {
            flags,
            kinds,
            step_tables,
            has_keys: maze.keys.count() > 0,
            exit: cell_index(maze.exit),
            start,
        };
        packed.start.chasers = packed.sorted(chasers);
        Some(packed)
    }

    #[inline(always)]
    fn flags(&self, cell: CellIndex) -> CellFlags {
        self.flags[usize::from(cell) % TABLE_LEN]
    }

    #[inline(always)]
    fn open_moves(&self, cell: CellIndex, flipped: bool) -> CellFlags {
        self.flags(cell) >> (u32::from(flipped) * FLIPPED_SHIFT)
    }

    /// Plays a move, which must be legal. `KEYS` may be false if the maze has no keys: the
    /// processor can then start each round without waiting to learn whether the one before flipped
    /// the gates.
    #[inline(always)]
    fn turn<const KEYS: bool>(&self, state: &mut PackedState, mv: Move) -> Step<()> {
        let mut next = PackedState { flipped: KEYS && state.flipped, ..*state };
        next.hero = next.hero.wrapping_add_signed(index_delta(mv).into());
        let is_caught = |state: &PackedState| {
            state.chasers.iter().fold(false, |any, &chaser| any | (chaser == state.hero))
        };
        let (hero_flags, flipped_before) = (self.flags(next.hero), next.flipped);
        next.flipped ^= KEYS & (mv != Move::Wait) & (hero_flags & KEY != 0);
        for fast in [false, true, true] {
            next.flipped = select_unpredictable(
                KEYS & self.step_chasers(&mut next, fast),
                !flipped_before,
                next.flipped,
            );
        }
        *state = PackedState { chasers: self.sorted(next.chasers), ..next };
        // A chaser that reaches the hero's cell stays there, unless it is removed by another on
        // that cell. So one check at the end of the turn is enough.
        if is_caught(&next) | (hero_flags & TRAP != 0) {
            Step::Lost(())
        } else if next.hero == self.exit {
            Step::Won
        } else {
            Step::On
        }
    }

    /// Plays one round, of the fast chasers or the slow ones. Returns whether any stepped onto a
    /// key.
    #[inline(always)]
    fn step_chasers(&self, state: &mut PackedState, fast: bool) -> bool {
        let mut stepped_on_key = false;
        for (rank, chaser) in state.chasers.iter_mut().enumerate() {
            if self.kinds[rank].is_some_and(|kind| kind.is_fast() == fast) {
                let width = MAX_SIDE as CellIndex;
                let sign =
                    |hero: CellIndex, chaser: CellIndex| (hero.cmp(&chaser) as i8 + 1) as usize;
                let clamped_offset = 4 * sign(state.hero / width, *chaser / width)
                    + sign(state.hero % width, *chaser % width);
                let delta = self.step_tables[rank]
                    [usize::from(self.open_moves(*chaser, state.flipped) % 16)]
                    [clamped_offset % 16];
                *chaser = chaser.wrapping_add_signed(delta.into());
                stepped_on_key |= (delta != 0) & (self.flags(*chaser) & KEY != 0);
            }
        }
        let [first, second, third] = state.chasers;
        state.chasers[1] = select_unpredictable(second == first, REMOVED, second);
        state.chasers[2] =
            select_unpredictable((third == first) | (third == second), REMOVED, third);
        stepped_on_key
    }

    /// Sorts the chasers of each kind by cell, with a sorting network.
    #[inline(always)]
    fn sorted(
        &self,
        mut chasers: [CellIndex; MAX_PACKED_CHASERS],
    ) -> [CellIndex; MAX_PACKED_CHASERS] {
        for rank in [0, 1, 0] {
            if self.kinds[rank] == self.kinds[rank + 1] {
                let (one, other) = (chasers[rank], chasers[rank + 1]);
                (chasers[rank], chasers[rank + 1]) = (one.min(other), one.max(other));
            }
        }
        chasers
    }
}

fn cell_index(cell: Cell) -> CellIndex {
    (cell.row * MAX_SIDE + cell.col) as CellIndex
}

/// What a move adds to a cell index.
#[inline(always)]
fn index_delta(mv: Move) -> i8 {
    let (down, right) = mv.offset();
    (down * MAX_SIDE as i32 + right) as i8
}

fn step_table(kind: Chaser) -> StepTable {
    let step = |open_moves: usize, clamped_offset: u32| {
        let (from, hero) = (Cell::new(1, 1), Cell::new(clamped_offset / 4, clamped_offset % 4));
        let to = pursue(from, hero, kind.axes(), |_, mv| open_moves >> mv as u8 & 1 == 1);
        cell_index(to) as i16 - cell_index(from) as i16
    };
    std::array::from_fn(|open_moves| {
        std::array::from_fn(|clamped_offset| step(open_moves, clamped_offset as u32) as i8)
    })
}

impl Rules for PackedRules {
    type State = PackedState;
    type Move = Move;
    type Reason = ();

    fn start(&self) -> (PackedState, Step<()>) {
        (self.start, Step::On)
    }

    #[inline(always)]
    fn moves(&self) -> &[Move] {
        Move::steps(true)
    }

    #[inline(always)]
    fn step(&self, state: &mut PackedState, mv: Move) -> Step<()> {
        if self.open_moves(state.hero, state.flipped) >> mv as u8 & 1 == 0 {
            return Step::Illegal(());
        }
        self.turn::<true>(state, mv)
    }

    #[inline(always)]
    fn expand(
        &self,
        key: &[u64],
        from: &mut PackedState,
        mut visit: impl FnMut(Step<()>, &PackedState),
    ) {
        self.unpack(key, from);
        for move_index in ones((self.open_moves(from.hero, from.flipped) % (2 * CAN_WAIT)).into()) {
            let (mut next, mv) = (*from, self.moves()[move_index as usize]);
            let step = if self.has_keys {
                self.turn::<true>(&mut next, mv)
            } else {
                self.turn::<false>(&mut next, mv)
            };
            visit(step, &next);
        }
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        1
    }

    #[inline(always)]
    fn pack(&self, state: &PackedState, key: &mut [u64]) {
        let hero = state.hero + CellIndex::from(state.flipped) * FLIPPED;
        key[0] =
            state.chasers.iter().fold(hero.into(), |key, &chaser| key << 16 | u64::from(chaser));
    }

    #[inline(always)]
    fn unpack(&self, key: &[u64], state: &mut PackedState) {
        let [hero, chasers @ ..] = [48, 32, 16, 0].map(|shift| (key[0] >> shift) as CellIndex);
        *state = PackedState { hero: hero % FLIPPED, flipped: hero >= FLIPPED, chasers };
    }
}
