//! The rules again, for mazes of up to three chasers: on a state that is its own key, and with no
//! branch that depends on where a chaser goes.

use std::hint::select_unpredictable;

use crate::model::{Cell, Move, ones};
use crate::puzzles::chase::pursue;
use crate::puzzles::maze::rules::{Chaser, MAX_SIDE, Maze, State};
use crate::search::{Rules, Step};

const CHASERS: usize = 3;

/// A cell's number on a board of the greatest width.
type Place = u16;
/// Where a chaser that is gone stays: walled in, and off every board.
const GONE: Place = (MAX_SIDE * MAX_SIDE) as Place;
const PLACES: usize = 2 * GONE as usize;
/// Added to the hero's place while the gates are flipped.
const FLIPPED: Place = 1 << 15;

/// What a place has, in bits. The low ones are its open sides, in the order of [`Move::STEPS`].
type Features = u16;
const SIDES_WHEN_FLIPPED: u32 = 8;
const CAN_WAIT: Features = 1 << Move::Wait as u8;
const TRAP: Features = 1 << 5;
const KEY: Features = 1 << 6;

/// A chaser's step, by its open sides and the signs of the hero's offset.
type Strides = [[i8; 16]; 16];

pub struct Packed {
    features: Box<[Features; PLACES]>,
    /// Of the chasers, in order of rank.
    kinds: [Option<Chaser>; CHASERS],
    strides: [Strides; CHASERS],
    has_keys: bool,
    exit: Place,
    start: Position,
}

#[derive(Clone, Copy)]
pub struct Position {
    hero: Place,
    flipped: bool,
    /// Those of one kind are in order of place.
    chasers: [Place; CHASERS],
}

impl Position {
    pub fn hero(self) -> Cell {
        Cell::new(u32::from(self.hero) / MAX_SIDE, u32::from(self.hero) % MAX_SIDE)
    }
}

impl Packed {
    /// Gives nothing for a maze with too many chasers.
    pub fn new(maze: &Maze, from: &State) -> Option<Self> {
        if maze.kinds.len() > CHASERS {
            return None;
        }
        let mut features: Box<[Features; PLACES]> = bytemuck::zeroed_box();
        for cell in maze.size.cells() {
            let sides = |flipped| {
                let open =
                    Move::STEPS.into_iter().filter(|&mv| maze.edge(cell, mv).is_open(flipped));
                open.fold(CAN_WAIT, |sides, mv| sides | 1 << mv as u8)
            };
            features[usize::from(place(cell))] = sides(false)
                | sides(true) << SIDES_WHEN_FLIPPED
                | if maze.traps.contains(cell) { TRAP } else { 0 }
                | if maze.keys.contains(cell) { KEY } else { 0 };
        }
        let kinds = std::array::from_fn(|rank| maze.kinds.get(rank).copied());
        let chasers = std::array::from_fn(|rank| from.chasers[rank].map_or(GONE, place));
        let start = Position { hero: place(from.hero), flipped: from.flipped, chasers };
        let strides = kinds.map(|kind| kind.map_or_else(Strides::default, strides));
        let mut packed = Self {
            features,
            kinds,
            strides,
            has_keys: maze.keys.count() > 0,
            exit: place(maze.exit),
            start,
        };
        packed.start.chasers = packed.in_order(chasers);
        Some(packed)
    }

    #[inline(always)]
    fn features(&self, place: Place) -> Features {
        self.features[usize::from(place) % PLACES]
    }

    #[inline(always)]
    fn sides(&self, place: Place, flipped: bool) -> Features {
        self.features(place) >> (u32::from(flipped) * SIDES_WHEN_FLIPPED)
    }

    /// A legal move. Without keys, no step has to wait to learn whether the gates have flipped.
    #[inline(always)]
    fn turn<const KEYS: bool>(&self, position: &mut Position, mv: Move) -> Step<()> {
        let mut at = Position { flipped: KEYS && position.flipped, ..*position };
        at.hero = at.hero.wrapping_add_signed(stride(mv).into());
        let is_caught =
            |at: &Position| at.chasers.iter().fold(false, |any, &chaser| any | (chaser == at.hero));
        let (ground, flipped_before) = (self.features(at.hero), at.flipped);
        at.flipped ^= KEYS & (mv != Move::Wait) & (ground & KEY != 0);
        for fast in [false, true, true] {
            at.flipped =
                select_unpredictable(KEYS & self.round(&mut at, fast), !flipped_before, at.flipped);
        }
        *position = Position { chasers: self.in_order(at.chasers), ..at };
        // A chaser on the hero's cell stays there, or gives way to another, so one look will do.
        if is_caught(&at) | (ground & TRAP != 0) {
            Step::Lost(())
        } else if at.hero == self.exit {
            Step::Won
        } else {
            Step::On
        }
    }

    /// Steps the fast chasers or the slow ones, and tells whether any stepped onto a key.
    #[inline(always)]
    fn round(&self, at: &mut Position, fast: bool) -> bool {
        let mut stepped_on_key = false;
        for (rank, chaser) in at.chasers.iter_mut().enumerate() {
            if self.kinds[rank].is_some_and(|kind| kind.is_fast() == fast) {
                let side = MAX_SIDE as Place;
                let sign = |hero: Place, chaser: Place| (hero.cmp(&chaser) as i8 + 1) as usize;
                let bearing =
                    4 * sign(at.hero / side, *chaser / side) + sign(at.hero % side, *chaser % side);
                let stride = self.strides[rank][usize::from(self.sides(*chaser, at.flipped) % 16)]
                    [bearing % 16];
                *chaser = chaser.wrapping_add_signed(stride.into());
                stepped_on_key |= (stride != 0) & (self.features(*chaser) & KEY != 0);
            }
        }
        let [first, second, third] = at.chasers;
        at.chasers[1] = select_unpredictable(second == first, GONE, second);
        at.chasers[2] = select_unpredictable((third == first) | (third == second), GONE, third);
        stepped_on_key
    }

    #[inline(always)]
    fn in_order(&self, mut chasers: [Place; CHASERS]) -> [Place; CHASERS] {
        for rank in [0, 1, 0] {
            if self.kinds[rank] == self.kinds[rank + 1] {
                let (one, other) = (chasers[rank], chasers[rank + 1]);
                (chasers[rank], chasers[rank + 1]) = (one.min(other), one.max(other));
            }
        }
        chasers
    }
}

fn place(cell: Cell) -> Place {
    (cell.row * MAX_SIDE + cell.col) as Place
}

#[inline(always)]
fn stride(mv: Move) -> i8 {
    let (down, right) = mv.offset();
    (down * MAX_SIDE as i32 + right) as i8
}

fn strides(kind: Chaser) -> Strides {
    let step = |sides: usize, bearing: u32| {
        let (from, hero) = (Cell::new(1, 1), Cell::new(bearing / 4, bearing % 4));
        let to = pursue(from, hero, kind.axes(), |_, mv| sides >> mv as u8 & 1 == 1);
        place(to) as i16 - place(from) as i16
    };
    std::array::from_fn(|sides| std::array::from_fn(|bearing| step(sides, bearing as u32) as i8))
}

impl Rules for Packed {
    type State = Position;
    type Move = Move;
    type Reason = ();

    fn start(&self) -> (Position, Step<()>) {
        (self.start, Step::On)
    }

    #[inline(always)]
    fn moves(&self) -> &[Move] {
        Move::steps(true)
    }

    #[inline(always)]
    fn step(&self, position: &mut Position, mv: Move) -> Step<()> {
        if self.sides(position.hero, position.flipped) >> mv as u8 & 1 == 0 {
            return Step::Illegal(());
        }
        self.turn::<true>(position, mv)
    }

    #[inline(always)]
    fn expand(&self, key: &[u64], from: &mut Position, mut visit: impl FnMut(Step<()>, &Position)) {
        self.unpack(key, from);
        for nth in ones((self.sides(from.hero, from.flipped) % (2 * CAN_WAIT)).into()) {
            let (mut next, mv) = (*from, self.moves()[nth as usize]);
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
    fn pack(&self, at: &Position, key: &mut [u64]) {
        let hero = at.hero + Place::from(at.flipped) * FLIPPED;
        key[0] = at.chasers.iter().fold(hero.into(), |key, &chaser| key << 16 | u64::from(chaser));
    }

    #[inline(always)]
    fn unpack(&self, key: &[u64], at: &mut Position) {
        let [hero, chasers @ ..] = [48, 32, 16, 0].map(|shift| (key[0] >> shift) as Place);
        *at = Position { hero: hero % FLIPPED, flipped: hero >= FLIPPED, chasers };
    }
}
