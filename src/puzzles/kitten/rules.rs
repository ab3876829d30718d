//! The plain rules of Kitten rescue, through which every solution is replayed.

use std::fmt;

use crate::format::Settings;
use crate::model::{Cell, CellSet, Move, Size};
use crate::puzzles::chase::{HORIZONTAL_FIRST, pursue};
use crate::search::{Estimate, Rules, Step};

#[derive(Clone, Debug)]
pub struct Kitten {
    pub walls: CellSet,
    pub kitten: Cell,
    pub start: State,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub cat: Cell,
    pub dog: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub may_wait: bool,
    /// Whether the cat wins as soon as it reaches the kitten, before the dog moves.
    pub touch_wins: bool,
    pub dog_steps: u8,
}

impl Options {
    /// The rules as the contest set them, which are also the defaults.
    pub const CONTEST: Self = Self { may_wait: false, touch_wins: false, dog_steps: 2 };

    pub fn new(settings: &Settings) -> Self {
        Self {
            may_wait: settings.get("wait") == "yes",
            touch_wins: settings.get("goal") == "touch",
            dog_steps: settings.get("dog-steps").parse().expect("settings are checked"),
        }
    }
}

/// Why a move is illegal or loses.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    OffBoard,
    Wall(Cell),
    SteppedOnDog(Cell),
    Caught(Cell),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::OffBoard => write!(f, "the cat can't leave the board"),
            Reason::Wall(cell) => write!(f, "there is a wall at {cell}"),
            Reason::SteppedOnDog(cell) => write!(f, "the cat stepped onto the dog at {cell}"),
            Reason::Caught(cell) => write!(f, "the dog caught the cat at {cell}"),
        }
    }
}

impl Kitten {
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.walls.size()
    }

    /// Whether the step meets no wall. It must not leave the board.
    #[inline(always)]
    pub fn is_open(&self, from: Cell, mv: Move) -> bool {
        !self.walls.contains(from.moved(mv))
    }

    #[inline(always)]
    pub fn dog_step(&self, dog: Cell, cat: Cell) -> Cell {
        pursue(dog, cat, HORIZONTAL_FIRST, |from, mv| self.is_open(from, mv))
    }

    /// Plays one turn. `on_substep` is shown the state before each of the dog's steps.
    #[inline(always)]
    pub fn turn(
        &self,
        state: &mut State,
        mv: Move,
        mut on_substep: impl FnMut(&State),
    ) -> Step<Reason> {
        let Some(cat) = self.size().step(state.cat, mv) else {
            return Step::Illegal(Reason::OffBoard);
        };
        if self.walls.contains(cat) {
            return Step::Illegal(Reason::Wall(cat));
        }
        state.cat = cat;
        if state.dog == Some(cat) {
            return Step::Lost(Reason::SteppedOnDog(cat));
        }
        if self.options.touch_wins && cat == self.kitten {
            return Step::Won;
        }
        for _ in 0..self.options.dog_steps {
            let Some(dog) = state.dog else { break };
            let next = self.dog_step(dog, cat);
            if next == dog {
                break;
            }
            on_substep(state);
            state.dog = Some(next);
            if next == cat {
                return Step::Lost(Reason::Caught(cat));
            }
        }
        if cat == self.kitten { Step::Won } else { Step::On }
    }
}

impl Rules for Kitten {
    type State = State;
    type Move = Move;
    type Reason = Reason;

    fn start(&self) -> (State, Step<Reason>) {
        (self.start, if self.start.cat == self.kitten { Step::Won } else { Step::On })
    }

    #[inline(always)]
    fn moves(&self) -> &[Move] {
        Move::steps(self.options.may_wait)
    }

    #[inline(always)]
    fn step(&self, state: &mut State, mv: Move) -> Step<Reason> {
        self.turn(state, mv, |_| {})
    }

    fn estimate(&self, state: &State) -> Estimate {
        Estimate::new(0, state.cat.distance(self.kitten))
    }

    #[inline(always)]
    fn key_words(&self) -> usize {
        1
    }

    /// The key has 16 bits each for, from the top: the dog's row and column, then the cat's.
    #[inline(always)]
    fn pack(&self, state: &State, key: &mut [u64]) {
        let pack = |cell: Cell| u64::from(cell.row << 16 | cell.col);
        key[0] = state.dog.map_or(0, pack) << 32 | pack(state.cat);
    }

    #[inline(always)]
    fn unpack(&self, key: &[u64], state: &mut State) {
        let unpack = |bits: u64| Cell::new(bits as u32 >> 16, bits as u32 & 0xFFFF);
        *state = State { cat: unpack(key[0]), dog: self.start.dog.map(|_| unpack(key[0] >> 32)) };
    }
}
