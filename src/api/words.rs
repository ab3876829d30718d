//! The library's own wording, so that a front end's text can match its errors and its pages.

pub use crate::model::{grouped, plural, printable};
pub use crate::render::words::{avoidable, lengths, objects, remarks, result, summary};
