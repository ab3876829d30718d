//! A row of the table of puzzles.

use crate::format::PuzzleFormat;
use crate::generate::Generator;

/// One of the built-in puzzles, such as `kitten`.
pub struct PuzzleKind {
    pub(crate) format: PuzzleFormat,
    /// The rules and the legend, as `outwit rules` prints them.
    pub(crate) rules: &'static str,
    pub(crate) example: &'static str,
    #[cfg(feature = "cli")]
    pub(crate) contest: Option<&'static crate::contest::Contest>,
    pub(crate) generator: Option<&'static Generator>,
}
