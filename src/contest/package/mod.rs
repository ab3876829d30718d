//! The parts of a problem package in the Kattis format. A puzzle supplies a [`Problem`], and
//! [`Statement`] typesets its prose.

mod problem;
mod source;
mod statement;

pub use problem::{PICTURE, Problem, Submission};
pub use source::Source;
pub use statement::Statement;
