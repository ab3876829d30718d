//! A game's rules, linked for one level into flat lists of bit addresses.
//!
//! A board is one long row of bits: a plane for each object and for each motion of each layer.
//! "Object X, two cells on" is then just an address, and reading 64 bits from there tests 64
//! cells at once.

use std::ops::Range;

use super::super::grid::{Grid, Motion};
use super::super::parse::goals::Quantifier;
use super::super::parse::syntax::Commands;

/// The place of a bit on the board.
pub type Address = u32;

pub struct Program {
    pub grid: Grid,
    pub layout: Layout,
    /// The early rules, the late rules, then the inputs.
    pub rules: Vec<Rule>,
    pub early: Vec<Block>,
    pub late: Vec<Block>,
    /// For each of [`Motion::ACTIVE`], its rules.
    pub inputs: [Range<usize>; 5],
    pub lanes: Vec<Lane>,
    pub wakes: Wakes,
    pub goals: Vec<Goal>,
    /// The player, under `require_player_movement`.
    pub must_move: Option<Selection>,
    pub layers: usize,
    pub rigid_groups: u8,
    pub runs_rules_on_start: bool,
}

/// Planes lie end to end: the objects that change, the motions, then the objects that never change.
/// Blank planes at both ends let a read that starts near an edge run over it.
pub struct Layout {
    /// Each object's plane. An object that never appears has none.
    pub objects: Vec<Option<usize>>,
    /// For each layer in which anything moves, the first of its five motion planes.
    pub motions: Vec<Option<usize>>,
    /// The words of the objects that change: all that differs between two positions.
    pub changing: Range<usize>,
    /// The words of the motions.
    pub moving: Range<usize>,
    pub words: usize,
}

pub struct Block {
    pub rules: Range<usize>,
    pub looped: bool,
}

pub struct Rule {
    /// The rule's parts, the least likely to match first.
    pub probes: Box<[Probe]>,
    pub brackets: Box<[Bracket]>,
    pub direction: Motion,
    /// Whether its matches can't disturb one another, so that all are rewritten at once.
    pub wholesale: bool,
    pub commands: Commands,
    /// The rules of its group.
    pub group: Range<usize>,
    pub rigid_tag: u8,
}

pub struct Bracket {
    /// An index into the rule's probes for each part between ellipses.
    pub parts: Box<[usize]>,
    pub writes: bool,
}

/// A run of adjacent cells. Its addresses are those for a match that starts at cell 0.
pub struct Probe {
    /// The cells at which a match may start. Whatever never changes is already tested here.
    pub sites: Box<[u64]>,
    /// A match needs one true literal from each clause.
    pub literals: Box<[Literal]>,
    pub writes: Box<[Write]>,
    pub marks: Box<[Mark]>,
    pub length: usize,
}

#[derive(Clone, Copy)]
pub struct Literal {
    pub at: Address,
    pub plane: u32,
    /// The value that the bit should have.
    pub value: bool,
    pub ends_clause: bool,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub at: Address,
    pub plane: u32,
    pub value: bool,
}

/// The layers of one cell whose movement a rigid rule answers for.
pub struct Mark {
    pub offset: isize,
    pub layers: Box<[usize]>,
}

/// A layer in which something may move.
pub struct Lane {
    pub layer: usize,
    /// The first of its motion planes.
    pub motions: usize,
    /// The planes of its objects that change.
    pub objects: Box<[usize]>,
    /// For each direction, the cells from which neither the edge nor a fixture bars a step.
    pub open: [Box<[u64]>; 4],
}

/// Which rules and lanes need another look when a plane gains or loses a bit.
///
/// A rule that finds no match goes to sleep, and is passed over until a bit turns to the value
/// that one of its literals wants. Nothing else can give it a match.
pub struct Wakes {
    /// The length of a set, which has a bit for each rule and then one for each lane.
    pub words: usize,
    /// The set for plane `p` and value `v` is number `2 * p + v`.
    pub sets: Vec<u64>,
    /// The rules that can match while nothing moves, as at the start of a turn.
    pub at_rest: Vec<u64>,
    /// Those of them that a motion can keep from matching.
    pub motion_shy: Vec<u64>,
}

/// The cells that hold any, or all, of some objects.
pub struct Selection {
    /// The first word of each object's plane.
    pub starts: Box<[usize]>,
    pub needs_all: bool,
}

pub struct Goal {
    pub quantifier: Quantifier,
    pub subject: Selection,
    pub place: Selection,
}

impl Program {
    pub fn uses(&self, command: Commands) -> bool {
        self.rules.iter().any(|rule| rule.commands.has(command))
    }
}

impl Selection {
    /// Its cells within one word of a plane.
    #[inline]
    pub fn cells(&self, board: &[u64], word: usize) -> u64 {
        let planes = self.starts.iter().map(|&start| board[start + word]);
        if self.needs_all {
            planes.fold(!0, |all, next| all & next)
        } else {
            planes.fold(0, |any, next| any | next)
        }
    }
}

impl Goal {
    #[inline]
    pub fn holds(&self, board: &[u64], words: usize) -> bool {
        let outside = if self.quantifier == Quantifier::All { !0 } else { 0 };
        let witnesses =
            |word| self.subject.cells(board, word) & (self.place.cells(board, word) ^ outside);
        (0..words).any(|word| witnesses(word) != 0) == (self.quantifier == Quantifier::Some)
    }
}
