//! Making levels to order.
//!
//! A puzzle supplies a [`Draft`]: a random level that can be tweaked and rated. The rest is written
//! once. Annealing improves a draft until it fills the [`Order`], and the level is then read back
//! from its text and solved like any other, so nothing that a draft claims is trusted.

mod anneal;
mod duel;
mod goals;
mod hardest;
mod jobs;
mod ledger;
mod order;
mod survey;
mod symmetry;
mod verify;

use std::sync::atomic::AtomicU64;

pub use anneal::{Draft, Rating};
pub use duel::{Duel, Terms};
pub use goals::{Demand, Goals};
pub use ledger::{Arrival, Ledger};
pub use order::Order;
pub use survey::{Extent, Surveyor};
pub use symmetry::Pattern;
pub use verify::Made;

use super::{Dice, Engine, Size};
use crate::search::{Budget, Stop};

/// What a puzzle that can be generated adds to its row of the table.
pub struct Generator {
    /// For an order that names none.
    pub size: Size,
    /// The same, if the puzzle has a choice of pieces.
    pub pieces: Option<&'static str>,
    /// Sizes up an order, or says why it can't be filled.
    pub scope: fn(&Order) -> Result<Scope, String>,
    /// A random level, for an order that `scope` accepted.
    pub draft: NewDraft,
}

type NewDraft = fn(&Order, &mut Dice, &Budget) -> Result<Box<dyn Draft>, Stop>;

#[derive(Clone, Copy)]
pub struct Scope {
    /// No shortest solution has more moves.
    pub longest: u64,
    /// At least the number of different drafts, unless that passes 64 bits.
    pub variety: u64,
    /// Whether drafts are so slow to rate that only an order which needs it is worth a search.
    pub is_huge: bool,
    /// The states after which the survey of a draft is cut short.
    pub survey_limit: usize,
}

/// Why an order was not filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Stopped(Stop),
    /// Far more drafts were tried than there are, and none was new and good.
    Exhausted,
}

/// An order that is ready to be filled.
pub struct Workshop<'a> {
    order: &'a Order,
    generator: &'static Generator,
    scope: Scope,
    engine: Engine,
    /// The longest shortest solution of any flawless draft so far, for another thread to read.
    pub longest: AtomicU64,
}

impl<'a> Workshop<'a> {
    /// Fails, with the reason, for an order that plainly can't be filled.
    pub fn new(order: &'a Order, engine: Engine) -> Result<Self, String> {
        let generator = order.kind.generator.ok_or("this puzzle has no generator")?;
        let scope = order.scope(generator)?;
        Ok(Self { order, generator, scope, engine, longest: AtomicU64::new(0) })
    }

    /// Hands over each level as soon as it is verified.
    pub fn fill(
        &self,
        budget: &Budget,
        mut deliver: impl FnMut(Made) + Send,
    ) -> Result<(), Shortfall> {
        match self.order.hardest {
            Some(time) => hardest::fill(self, time, budget, &mut deliver),
            None => jobs::fill(self, budget, &mut deliver),
        }
    }
}
