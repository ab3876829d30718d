//! The one way in for every front end. The crate's root exports all of it.
//!
//! A front end parses its input, calls this, and displays the result. Logic that two front ends
//! would both need belongs here or in an earlier layer, and so do the names of JSON fields.

mod analysis;
mod check;
mod design;
mod document;
#[cfg(feature = "render")]
mod draw;
mod error;
mod generate;
mod level;
mod puzzle_kind;
mod read;
mod report;
mod session;

pub use analysis::Analysis;
pub use check::{CheckReport, Grade};
pub use design::{AllShortest, Simplified};
pub use document::{Board, Document, Edit, WrittenLevel};
#[cfg(feature = "render")]
pub use draw::DrawOptions;
pub use error::Error;
pub use generate::{GenerateOptions, GenerateSummary, generate};
pub use read::{Entry, ReadOptions, entries, read, read_with};
pub use report::Report;
pub use session::Session;

#[cfg(feature = "cli")]
pub(crate) use read::entries_of;
