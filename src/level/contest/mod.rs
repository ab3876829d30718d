//! What a puzzle from a programming contest adds: the contest's own input and output, and inputs to
//! test other programs with.

pub mod stress;

mod exact;
mod key;

use super::file::{Overrides, Sections};
use super::text::Lines;
use super::{Engine, Fault, Kind, ReadError, Settings};
use crate::search::Budget;

pub use exact::Exact;
pub use key::{Key, Rejection, Replay};

pub struct Contest {
    /// Appends the contest's output for one body.
    pub judge: fn(Lines, &Settings, Engine, &Budget, &mut String) -> Result<(), ReadError>,
    /// What that output says for a case that can be won.
    pub yes: &'static str,
    pub no: &'static str,
    /// For a contest that wants winning moves after each yes: reads the body to try them on.
    pub replay: Option<ReadReplay>,
    /// Reads one input in the contest's exact format, and holds it to the contest's limits.
    pub validate: fn(&mut Exact, &Settings) -> Result<(), Fault>,
    pub samples: stress::Samples,
}

pub type ReadReplay = fn(Lines, &Settings) -> Result<Replay, Fault>;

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
        let mut output = String::new();
        each_body(text, table, overrides, |body, settings| {
            (self.judge)(body, settings, engine, budget, &mut output)
        })?;
        Ok(output)
    }

    /// What it takes to grade any program's output for `text`.
    pub fn key(
        &'static self,
        text: &str,
        table: &'static [&'static Kind],
        overrides: Overrides,
        engine: Engine,
        budget: &Budget,
    ) -> Result<Key, ReadError> {
        let mut key = Key::new(self);
        each_body(text, table, overrides, |body, settings| {
            key.add(body, settings, engine, budget)
        })?;
        Ok(key)
    }

    /// Fails unless `input` is one of this contest's, to the byte.
    pub fn admit(&self, input: &[u8], settings: &Settings) -> Result<(), Fault> {
        let mut input = Exact::new(input);
        (self.validate)(&mut input, settings)?;
        input.finish()
    }
}

fn each_body(
    text: &str,
    table: &'static [&'static Kind],
    overrides: Overrides,
    mut take: impl FnMut(Lines, &Settings) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut sections = Sections::new(text, table, overrides);
    while let Some(section) = sections.next(text).transpose()? {
        take(Lines::new(text, section.body), &section.settings)?;
    }
    Ok(())
}
