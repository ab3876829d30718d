//! The list of the built-in puzzles.

use std::fmt;

use super::Error;
use crate::format::Settings;
use crate::format::text::quote;
use crate::puzzles::{self, PuzzleKind, TABLE};

impl PuzzleKind {
    /// Every puzzle, with the three contest puzzles first.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        TABLE.iter().copied()
    }

    /// The puzzle with this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        puzzles::named(name)
            .ok_or_else(|| Error::invalid(format!("there is no puzzle {}", quote(name))))
    }

    /// Its name, such as `kitten`.
    pub fn name(&self) -> &'static str {
        self.format.name
    }

    /// Its default rules and the legend of its boards, as plain text.
    pub fn rules(&self) -> String {
        (self.rules)(&Settings::new(self.format.options))
    }

    /// The options that change its rules.
    pub fn options(&self) -> &'static [crate::format::RuleOption] {
        self.format.options
    }

    /// A level file that shows its format.
    pub fn example(&self) -> &'static str {
        self.example
    }
}

impl fmt::Debug for PuzzleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
