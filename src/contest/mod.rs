//! Support for puzzles that come from programming contests: validating an input, producing and
//! grading an output, and making inputs and whole suites to test other programs with.
//!
//! A puzzle supplies only a [`Contest`], and everything here works from that.

#[cfg(feature = "render")]
pub mod package;
pub mod stress;
pub mod suite;

mod definition;
mod expected_answers;
mod stream_judge;
mod strict_reader;
mod test_input;

pub use definition::{CaseJudge, Contest, MoveChecker};
pub use expected_answers::{ExpectedAnswers, Rejection};
pub use stream_judge::StreamJudge;
pub use strict_reader::StrictReader;
