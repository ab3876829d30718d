//! The plain rules of chase mazes, through which every solution is replayed.
//!
//! After the hero's move, the chasers step in three *rounds*: the slow ones, the fast ones, and the
//! fast ones again. When chasers meet on a cell only one remains, the first in order of *rank*.

use std::fmt;

use crate::model::{Axis, Cell, CellSet, Move, Size};
use crate::puzzles::chase::{HORIZONTAL_FIRST, pursue};
use crate::search::{Estimate, Rules, Step};

pub const MAX_SIDE: u32 = 64;
pub const MAX_CHASERS: usize = 8;

#[derive(Clone, Debug)]
pub struct Maze {
    pub size: Size,
    /// Each cell's four sides, in the order of [`Move::STEPS`]. See [`Maze::set_edge`].
    edges: Vec<[Edge; 4]>,
    pub traps: CellSet,
    pub keys: CellSet,
    pub exit: Cell,
    /// The kind of each of [`State::chasers`], in order of rank.
    pub kinds: Vec<Chaser>,
    pub start: State,
}

/// What lies between two neighbouring cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Open,
    Wall,
    /// A gate that is closed at the start.
    ClosedGate,
    /// A gate that is open at the start.
    OpenGate,
}

/// A kind of chaser: its speed, and the axis that it tries first. The variants are in order of
/// rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chaser {
    FastHorizontal,
    FastVertical,
    SlowHorizontal,
    SlowVertical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub hero: Cell,
    /// In order of rank. `None` for a chaser that was removed when it met another.
    pub chasers: [Option<Cell>; MAX_CHASERS],
    /// Whether every gate is the opposite of how it started.
    pub flipped: bool,
}

impl Edge {
    #[inline(always)]
    pub fn is_open(self, flipped: bool) -> bool {
        self == Edge::Open || self == if flipped { Edge::ClosedGate } else { Edge::OpenGate }
    }
}

impl Chaser {
    pub const ALL: [Chaser; 4] =
        [Self::FastHorizontal, Self::FastVertical, Self::SlowHorizontal, Self::SlowVertical];

    pub fn letter(self) -> char {
        char::from(b"MVSZ"[self as usize])
    }

    #[inline(always)]
    pub fn is_fast(self) -> bool {
        matches!(self, Self::FastHorizontal | Self::FastVertical)
    }

    #[inline(always)]
    pub fn axes(self) -> [Axis; 2] {
        match self {
            Self::FastHorizontal | Self::SlowHorizontal => HORIZONTAL_FIRST,
            Self::FastVertical | Self::SlowVertical => [Axis::Vertical, Axis::Horizontal],
        }
    }
}

/// Why a move is illegal or loses.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Wall(Cell),
    Gate(Cell),
    Trap(Cell),
    SteppedOnChaser(Cell),
    Caught(Cell),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Wall(cell) => write!(f, "a wall blocks the way from {cell}"),
            Reason::Gate(cell) => write!(f, "a closed gate blocks the way from {cell}"),
            Reason::Trap(cell) => write!(f, "the hero fell into the trap at {cell}"),
            Reason::SteppedOnChaser(cell) => write!(f, "the hero stepped onto a chaser at {cell}"),
            Reason::Caught(cell) => write!(f, "a chaser caught the hero at {cell}"),
        }
    }
}

impl Maze {
    /// An outer wall and nothing else. The hero and the exit are in the first cell.
    pub fn empty(size: Size) -> Self {
        let side = |cell, mv| if size.step(cell, mv).is_some() { Edge::Open } else { Edge::Wall };
        Self {
            size,
            edges: size.cells().map(|cell| Move::STEPS.map(|mv| side(cell, mv))).collect(),
            traps: CellSet::new(size),
            keys: CellSet::new(size),
            exit: Cell::default(),
            kinds: Vec::new(),
            start: State::default(),
        }
    }

    /// What a step from `cell` crosses.
    #[inline(always)]
    pub fn edge(&self, cell: Cell, step: Move) -> Edge {
        self.edges[self.size.index(cell)][step as usize]
    }

    /// Sets an inner edge, from both of its sides.
    pub fn set_edge(&mut self, cell: Cell, step: Move, edge: Edge) {
        self.edges[self.size.index(cell)][step as usize] = edge;
        self.edges[self.size.index(cell.moved(step))][step.opposite() as usize] = edge;
    }

    /// Adds a chaser at its rank. A maze holds at most [`MAX_CHASERS`].
    pub fn add_chaser(&mut self, kind: Chaser, cell: Cell) {
        let rank = self.kinds.partition_point(|&other| other <= kind);
        self.kinds.insert(rank, kind);
        self.start.chasers[rank..].rotate_right(1);
        self.start.chasers[rank] = Some(cell);
    }

    /// The chasers that are left.
    pub fn chasers(&self, state: &State) -> impl Iterator<Item = (Chaser, Cell)> {
        self.kinds.iter().zip(state.chasers).filter_map(|(&kind, cell)| Some((kind, cell?)))
    }

    /// Plays one turn. `on_substep` is shown the state before each round of the chasers.
    #[inline(always)]
    pub fn turn(
        &self,
        state: &mut State,
        mv: Move,
        mut on_substep: impl FnMut(&State),
    ) -> Step<Reason> {
        if mv != Move::Wait {
            match self.edge(state.hero, mv) {
                Edge::Wall => return Step::Illegal(Reason::Wall(state.hero)),
                gate if !gate.is_open(state.flipped) => {
                    return Step::Illegal(Reason::Gate(state.hero));
                }
                _ => state.hero = state.hero.moved(mv),
            }
        }
        let hero = state.hero;
        if self.traps.contains(hero) {
            return Step::Lost(Reason::Trap(hero));
        }
        if state.chasers[..self.kinds.len()].contains(&Some(hero)) {
            return Step::Lost(Reason::SteppedOnChaser(hero));
        }
        let flipped_before = state.flipped;
        if mv != Move::Wait && self.keys.contains(hero) {
            state.flipped = !flipped_before;
        }
        for fast in [false, true, true] {
            on_substep(state);
            let stepped_on_key = self.step_chasers(state, fast);
            let chasers = &mut state.chasers[..self.kinds.len()];
            if chasers.contains(&Some(hero)) {
                return Step::Lost(Reason::Caught(hero));
            }
            for rank in 1..chasers.len() {
                if chasers[..rank].contains(&chasers[rank]) {
                    chasers[rank] = None;
                }
            }
            if stepped_on_key {
                state.flipped = !flipped_before;
            }
        }
        if hero == self.exit { Step::Won } else { Step::On }
    }

    /// Plays one round, of the fast chasers or the slow ones. Returns whether any stepped onto a
    /// key.
    #[inline(always)]
    fn step_chasers(&self, state: &mut State, fast: bool) -> bool {
        let (hero, flipped, mut stepped_on_key) = (state.hero, state.flipped, false);
        for (kind, chaser) in self.kinds.iter().zip(&mut state.chasers) {
            if let Some(from) = chaser.filter(|_| kind.is_fast() == fast) {
                let to =
                    pursue(from, hero, kind.axes(), |at, mv| self.edge(at, mv).is_open(flipped));
                stepped_on_key |= to != from && self.keys.contains(to);
                *chaser = Some(to);
            }
        }
        stepped_on_key
    }
}

/// The bits for each piece in a packed state. The hero comes lowest, with `flipped` in its lowest
/// bit, and then each chaser.
const PIECE_BITS: usize = 13;
/// The code of a removed chaser, which is past that of every cell.
const REMOVED: u32 = MAX_SIDE * MAX_SIDE;

impl Rules for Maze {
    type State = State;
    type Move = Move;
    type Reason = Reason;

    fn start(&self) -> (State, Step<Reason>) {
        (self.start, Step::On)
    }

    fn moves(&self) -> &[Move] {
        Move::steps(true)
    }

    #[inline]
    fn step(&self, state: &mut State, mv: Move) -> Step<Reason> {
        self.turn(state, mv, |_| {})
    }

    fn estimate(&self, state: &State) -> Estimate {
        Estimate::new(0, state.hero.distance(self.exit))
    }

    #[inline]
    fn key_words(&self) -> usize {
        (PIECE_BITS * (1 + self.kinds.len())).div_ceil(64)
    }

    #[inline]
    fn pack(&self, state: &State, key: &mut [u64]) {
        let code = |cell: Cell| cell.row * MAX_SIDE + cell.col;
        let mut codes = [0; MAX_CHASERS];
        for (rank, kind) in self.kinds.iter().enumerate() {
            codes[rank] = state.chasers[rank].map_or(REMOVED, code);
            // Chasers of one kind are interchangeable, so they are sorted by cell.
            for at in (0..rank).rev().take_while(|&at| self.kinds[at] == *kind) {
                (codes[at], codes[at + 1]) =
                    (codes[at].min(codes[at + 1]), codes[at].max(codes[at + 1]));
            }
        }
        let hero = code(state.hero) << 1 | u32::from(state.flipped);
        let pieces = codes[..self.kinds.len()].iter().rev().chain([&hero]);
        let bits = pieces.fold(0, |bits, &piece| bits << PIECE_BITS | u128::from(piece));
        key.iter_mut().zip([bits, bits >> 64]).for_each(|(word, bits)| *word = bits as u64);
    }

    #[inline]
    fn unpack(&self, key: &[u64], state: &mut State) {
        let cell = |code: u32| Cell::new(code / MAX_SIDE, code % MAX_SIDE);
        let bits = key.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
        let piece = |nth: usize| (bits >> (nth * PIECE_BITS)) as u32 % (1 << PIECE_BITS);
        (state.hero, state.flipped) = (cell(piece(0) >> 1), piece(0) & 1 == 1);
        for (rank, chaser) in state.chasers[..self.kinds.len()].iter_mut().enumerate() {
            *chaser = Some(piece(1 + rank)).filter(|&code| code != REMOVED).map(cell);
        }
    }
}
