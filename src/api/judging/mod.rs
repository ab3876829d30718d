//! The puzzles that come from programming contests, in their contests' own formats. A [`Contest`]
//! answers inputs, validates them, grades outputs, makes inputs to test a program with, and audits
//! a set of tests. Running that program is left to the caller.
//!
//! ```
//! use outwit::judging::Contest;
//! use outwit::{PuzzleKind, search::Budget};
//!
//! let contest = Contest::new(PuzzleKind::named("kitten")?, &[])?;
//! contest.validate("01.in", b"1 3\nC.K\n")?;
//! let expected = contest.solve("01.in", "1 3\nC.K\n", &Budget::new())?;
//! assert!(expected.grade(b"Yes\nRLRR\n").is_ok());
//! assert!(expected.grade(b"No\n").is_err());
//! # Ok::<(), outwit::Error>(())
//! ```

mod contest;
mod heavy;
#[cfg(feature = "render")]
mod package;
mod suite;

pub use self::contest::{Contest, Judge};
pub use self::heavy::HeavyGenerator;
#[cfg(feature = "render")]
pub use self::package::PackageFile;
pub use self::suite::{Audit, AuditReport, BadTest, Test};
pub use crate::contest::stress::{RuleVariantFinder, Shrinker, SolvedInput, VariantMatch};
pub use crate::contest::suite::{Mistake, Reach};
pub use crate::contest::{ExpectedAnswers, Rejection};
