//! An exact solver for turn-based grid puzzles: it gives a shortest solution, or proves that there
//! is none and says why.
//!
//! There are two ways in. [`read`] takes a level file of any built-in puzzle, and [`search`] solves
//! puzzles that you define yourself.
//!
//! ```
//! use outwit::search::Budget;
//! use outwit::{Ending, Move, Verdict};
//!
//! let level = outwit::read("C.#@\n..K#").next().unwrap()?;
//! let Verdict::Solved(solution) = level.solve(&Budget::new()) else { panic!() };
//! assert_eq!(solution.moves().unwrap().len(), 3);
//! assert_eq!(level.check(&Move::parse("RR")?).ending, Ending::Illegal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]
// Much of the crate serves only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod platform;

pub mod search;

mod model;

mod format;

mod generate;

mod contest;

mod puzzles;

mod design;

#[cfg(feature = "render")]
mod render;

mod api;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use api::Error;
pub use format::{Fault, Level};
pub use model::{BadMove, Check, Ending, Move, Solution, Verdict, Why};

use format::ReadError;
use format::file::{Overrides, entries};
use format::text::Text;

/// Reads the contents of a level file, or of a PuzzleScript game.
///
/// There is one item a level, so a faulty level costs no other, and there is at least one item.
///
/// # Panics
///
/// If the system has no memory left for a level.
pub fn read(contents: impl AsRef<[u8]>) -> impl Iterator<Item = Result<Level, Fault>> + 'static {
    let budget = search::Budget::new();
    let text = Text::new(contents.as_ref(), &budget).expect("out of memory");
    entries(text, &puzzles::FORMATS, &Overrides::default(), &budget).map(move |entry| {
        entry.open(&budget).map_err(|error| match error {
            ReadError::Bad(fault) => fault,
            ReadError::Stopped(_) => panic!("out of memory"),
        })
    })
}
