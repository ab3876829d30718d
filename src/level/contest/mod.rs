//! What a puzzle from a programming contest adds: the contest's own input and output.

use super::file::{Overrides, Sections};
use super::text::Lines;
use super::{Engine, Kind, ReadError, Settings};
use crate::search::Budget;

pub struct Contest {
    /// Appends the contest's output for one body.
    pub judge: fn(Lines, &Settings, Engine, &Budget, &mut String) -> Result<(), ReadError>,
}

impl Contest {
    /// The contest's output for every level of `text`.
    pub fn output(
        &self,
        text: &str,
        table: &'static [&'static Kind],
        overrides: Overrides,
        engine: Engine,
        budget: &Budget,
    ) -> Result<String, ReadError> {
        let (mut sections, mut output) = (Sections::new(text, table, overrides), String::new());
        while let Some(section) = sections.next(text).transpose()? {
            (self.judge)(
                Lines::new(text, section.body),
                &section.settings,
                engine,
                budget,
                &mut output,
            )?;
        }
        Ok(output)
    }
}
