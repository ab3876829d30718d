//! A compiled rule: one direction, and for each cell what it asks of each layer and does to it.

use super::layers::Thing;
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::grid::{Motion, Motions};
use crate::puzzles::puzzlescript::parse::syntax::Commands;

#[derive(Clone)]
pub struct Rule {
    pub line: usize,
    pub direction: Motion,
    pub late: bool,
    pub brackets: Vec<Vec<Cell>>,
    pub commands: Commands,
}

#[derive(Clone)]
pub struct Cell {
    /// Whether `...` comes just before it.
    pub after_gap: bool,
    pub terms: Vec<Term>,
}

/// One layer of one cell of a rule.
#[derive(Clone)]
pub struct Term {
    pub layer: usize,
    /// It matches one of these things, with one of these motions.
    pub things: Bits,
    pub motions: Motions,
    /// These things give way to `put`, which may be the vacancy.
    pub replaces: Bits,
    pub put: Thing,
    /// These motions give way to `push`, which may be `Still`.
    pub halts: Motions,
    pub push: Motion,
    /// Whether a blocked movement here counts against the rule's rigid group.
    pub rigid: bool,
    /// Whether an earlier bracket of the rule may have rewritten this very spot since it matched.
    pub stale: bool,
}

impl Rule {
    /// The runs of adjacent cells: each bracket, cut at its ellipses.
    pub fn parts(&self) -> impl Iterator<Item = &[Cell]> {
        self.brackets.iter().flat_map(|cells| cells.chunk_by(|_, next| !next.after_gap))
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.brackets.iter().flatten()
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.cells().flat_map(|cell| &cell.terms)
    }
}

impl Cell {
    pub fn term(&self, layer: usize) -> Option<&Term> {
        self.terms.iter().find(|term| term.layer == layer)
    }
}

impl Term {
    /// Whether the replacement may find `thing` here.
    pub fn may_find(&self, thing: Thing) -> bool {
        self.stale || self.things.contains(thing)
    }

    /// The motions that the replacement may find here.
    pub fn motions_found(&self) -> Motions {
        if self.stale { Motions::ALL } else { self.motions }
    }

    pub fn thing_after(&self, thing: Thing) -> Thing {
        if self.replaces.contains(thing) { self.put } else { thing }
    }

    pub fn motion_after(&self, motion: Motion) -> Motion {
        if self.halts.contains(motion) { self.push } else { motion }
    }

    /// The things that it may turn into something else.
    pub fn victims(&self) -> impl Iterator<Item = Thing> {
        self.replaces.iter().filter(|&thing| thing != self.put && self.may_find(thing))
    }

    pub fn steers(&self) -> bool {
        self.motions_found().iter().any(|motion| self.motion_after(motion) != motion)
    }

    pub fn writes(&self) -> bool {
        self.steers() || self.victims().next().is_some()
    }
}
