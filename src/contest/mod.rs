//! What a puzzle from a programming contest adds: the contest's own input and output, and inputs to
//! test other programs with.

pub mod stress;

mod exact;
mod key;

use crate::format::PuzzleFormat;
use crate::format::file::{Overrides, Sections};
use crate::format::text::Lines;
use crate::format::{Fault, ReadError, Settings};
use crate::model::Engine;
use crate::search::Budget;

pub use exact::StrictReader;
pub use key::{ExpectedAnswers, MoveChecker, Rejection};

pub struct Contest {
    /// Appends the contest's output for one body.
    pub judge: fn(Lines, &Settings, Engine, &Budget, &mut String) -> Result<(), ReadError>,
    /// What that output says for a case that can be won.
    pub yes: &'static str,
    pub no: &'static str,
    /// For a contest that wants winning moves after each yes: reads the body to try them on.
    pub move_checker: Option<ReadMoveChecker>,
    /// Reads one input in the contest's exact format, and holds it to the contest's limits.
    pub validate: fn(&mut StrictReader, &Settings) -> Result<(), Fault>,
    pub test_inputs: stress::TestInputs,
}

pub type ReadMoveChecker = fn(Lines, &Settings) -> Result<MoveChecker, Fault>;

impl Contest {
    /// The contest's output for every level of `text`.
    pub fn output(
        &self,
        text: &str,
        formats: &'static [&'static PuzzleFormat],
        overrides: Overrides,
        engine: Engine,
        budget: &Budget,
    ) -> Result<String, ReadError> {
        let mut output = String::new();
        each_body(text, formats, overrides, |body, settings| {
            (self.judge)(body, settings, engine, budget, &mut output)
        })?;
        Ok(output)
    }

    /// What it takes to grade any program's output for `text`.
    pub fn key(
        &'static self,
        text: &str,
        formats: &'static [&'static PuzzleFormat],
        overrides: Overrides,
        engine: Engine,
        budget: &Budget,
    ) -> Result<ExpectedAnswers, ReadError> {
        let mut key = ExpectedAnswers::new(self);
        each_body(text, formats, overrides, |body, settings| {
            key.add(body, settings, engine, budget)
        })?;
        Ok(key)
    }

    /// Fails unless `input` is one of this contest's, to the byte.
    pub fn validate_input(&self, input: &[u8], settings: &Settings) -> Result<(), Fault> {
        let mut input = StrictReader::new(input);
        (self.validate)(&mut input, settings)?;
        input.finish()
    }
}

fn each_body(
    text: &str,
    formats: &'static [&'static PuzzleFormat],
    overrides: Overrides,
    mut take: impl FnMut(Lines, &Settings) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut sections = Sections::new(text, formats, overrides);
    while let Some(section) = sections.next(text).transpose()? {
        take(Lines::new(text, section.body), &section.settings)?;
    }
    Ok(())
}
