//! What a puzzle has to supply about its contest, as a table of plain functions and constants.
//!
//! A *body* is the text of one level in a level file, without its header. It is one contest input,
//! which in some contests holds several *cases*, each with its own yes or no.

use super::stress::TestInputs;
use super::{MoveChecker, StrictReader};
use crate::format::file::{Overrides, Sections};
use crate::format::text::Lines;
use crate::format::{Fault, PuzzleFormat, ReadError, Settings};
use crate::model::Engine;
use crate::search::Budget;

pub struct Contest {
    /// Solves one body, and appends the contest's output for it.
    pub judge: fn(Lines, &Settings, Engine, &Budget, &mut String) -> Result<(), ReadError>,
    /// For a contest whose bodies hold many cases, each answered by one word: begins to judge a
    /// body that needn't fit in memory, given its first part.
    pub case_judge: Option<BeginCaseJudge>,
    /// The output's word for a case that can be won.
    pub yes: &'static str,
    /// The output's word for a case that can't be won.
    pub no: &'static str,
    /// Parses a body into the level on which a program's moves are replayed. `None` unless the
    /// contest wants winning moves after each yes.
    pub move_checker: Option<ReadMoveChecker>,
    /// Reads one input in the contest's exact format, and checks the contest's limits.
    pub validate: fn(&mut StrictReader, &Settings) -> Result<(), Fault>,
    pub test_inputs: TestInputs,
}

pub type ReadMoveChecker = fn(Lines, &Settings) -> Result<MoveChecker, Fault>;

pub type BeginCaseJudge =
    fn(&mut Lines, &Settings, Engine, &Budget) -> Result<Box<dyn CaseJudge>, ReadError>;

/// Judges one body, whose text comes in parts. A part is whole lines, and may end inside a case.
pub trait CaseJudge {
    /// Takes all of `part`, and appends for each case that ends in it whether it can be won.
    fn decide(&mut self, part: &mut Lines, verdicts: &mut Vec<bool>) -> Result<(), ReadError>;

    /// Fails if the body may not end here.
    fn finish(&mut self) -> Result<(), Fault>;
}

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
        for_each_body(text, formats, overrides, |body, settings| {
            (self.judge)(body, settings, engine, budget, &mut output)
        })?;
        Ok(output)
    }

    /// Fails unless `input` is in the contest's format, byte for byte, and within its limits.
    pub fn validate_input(&self, input: &[u8], settings: &Settings) -> Result<(), Fault> {
        let mut reader = StrictReader::new(input);
        (self.validate)(&mut reader, settings)?;
        reader.finish()
    }
}

pub(super) fn for_each_body(
    text: &str,
    formats: &'static [&'static PuzzleFormat],
    overrides: Overrides,
    mut visit: impl FnMut(Lines, &Settings) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut sections = Sections::new(text, formats, overrides);
    while let Some(section) = sections.next(text).transpose()? {
        visit(Lines::new(text, section.body), &section.settings)?;
    }
    Ok(())
}
