//! Level files: finding each level, its header and its puzzle.
//!
//! Finding a level is cheap and reading its body may not be, so the two are kept apart. A batch
//! finds its levels in order, and reads each on whichever thread solves it.

mod cases;
mod header;
mod sections;

use std::sync::Arc;

use super::text::{Lines, Span, Text};
use super::{Fault, Level, ReadError, Reader, Sectioned, Settings, WholeFileLevel};
use crate::format::PuzzleFormat;
use crate::search::Budget;

pub use cases::Cases;
pub use sections::{Section, Sections};

/// What the caller says about every level, whatever its header does.
#[derive(Clone, Default)]
pub struct Overrides {
    pub format: Option<&'static PuzzleFormat>,
    pub rules: Vec<(String, String)>,
}

/// A level that has been found but not yet read.
pub struct Entry {
    pub format: Option<&'static PuzzleFormat>,
    source: Result<Source, ReadError>,
}

enum Source {
    Body { text: Arc<Text>, section: Section, span: Span },
    Read(Level),
}

impl Entry {
    pub fn failed(format: Option<&'static PuzzleFormat>, error: impl Into<ReadError>) -> Self {
        Self { format, source: Err(error.into()) }
    }

    pub fn open(&self, budget: &Budget) -> Result<Level, ReadError> {
        match self.source.as_ref().map_err(ReadError::clone)? {
            Source::Read(level) => Ok(level.clone()),
            Source::Body { text, section, span } => {
                let body = Lines::new(text, *span);
                let read = (section.reader.read)(body.clone(), &section.settings, budget);
                let puzzle = read.map_err(|error| header::explain_stray(error, body))?;
                Ok(Level::new(
                    section.format,
                    section.title.clone(),
                    section.settings.clone(),
                    puzzle,
                ))
            }
        }
    }
}

/// The levels of a file, in order. There is always at least one entry, if only a fault.
pub fn entries(
    text: Text,
    formats: &'static [&'static PuzzleFormat],
    overrides: &Overrides,
    budget: &Budget,
) -> Box<dyn Iterator<Item = Entry> + Send> {
    let whole_file = |format: &&'static PuzzleFormat| match (&format.reader, overrides.format) {
        (Reader::WholeFile(reader), None) if (reader.fits)(&text) => Some((*format, reader)),
        (Reader::WholeFile(reader), Some(asked)) if asked.name == format.name => {
            Some((*format, reader))
        }
        _ => None,
    };
    let Some((format, reader)) = formats.iter().find_map(whole_file) else {
        let sections = Sections::new(&text, formats, overrides.clone());
        return Box::new(Entries { text: Arc::new(text), sections, cases: None });
    };
    let mut settings = Settings::new(format.options);
    let levels = match settings.override_with(&overrides.rules) {
        Ok(()) => (reader.read)(&text, budget),
        Err(cause) => Err(no_level(&text).because(format!("--rule: {cause}")).into()),
    };
    let entry = move |level: WholeFileLevel| {
        let read =
            |(title, puzzle)| Source::Read(Level::new(format, title, settings.clone(), puzzle));
        Entry { format: Some(format), source: level.map(read).map_err(ReadError::Bad) }
    };
    match levels {
        Ok(levels) if !levels.is_empty() => Box::new(levels.into_iter().map(entry)),
        Ok(_) => Box::new(std::iter::once(Entry::failed(Some(format), no_level(&text)))),
        Err(error) => Box::new(std::iter::once(Entry::failed(Some(format), error))),
    }
}

fn no_level(text: &str) -> Fault {
    Fault::new(text.lines().next().unwrap_or_default(), 1, 1, "there is no level here")
}

struct Entries {
    text: Arc<Text>,
    sections: Sections,
    /// The section whose cases are being listed. Its body is what is left of it.
    cases: Option<(Section, Cases)>,
}

impl Entries {
    fn body(&self, section: Section, span: Span) -> Entry {
        let format = Some(section.format);
        Entry { format, source: Ok(Source::Body { text: self.text.clone(), section, span }) }
    }

    fn next_case(&mut self) -> Option<Entry> {
        let (mut section, mut cases) = self.cases.take()?;
        let mut rest = Lines::new(&self.text, section.body);
        match cases.more(&rest) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(fault) => return Some(Entry::failed(Some(section.format), fault)),
        }
        let span = first_case(section.reader, &mut rest);
        section.body = rest.span();
        self.cases = Some((section.clone(), cases));
        Some(self.body(section, span))
    }
}

impl Iterator for Entries {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            if let Some(entry) = self.next_case() {
                return Some(entry);
            }
            let mut section = match self.sections.next(&self.text)? {
                Ok(section) => section,
                Err(fault) => return Some(Entry::failed(None, fault)),
            };
            if section.reader.skip_case.is_none() {
                let span = section.body;
                return Some(self.body(section, span));
            }
            let mut body = Lines::new(&self.text, section.body);
            match Cases::begin(&mut body) {
                Ok(cases) => {
                    section.body = body.span();
                    self.cases = Some((section, cases));
                }
                Err(fault) => return Some(Entry::failed(Some(section.format), fault)),
            }
        }
    }
}

/// Takes one case from `body`: all of it, for a reader without cases.
fn first_case(reader: &Sectioned, body: &mut Lines) -> Span {
    let whole = body.span();
    reader.skip_case.map_or(whole, |skip| {
        skip(body);
        Span { end: body.span().start, ..whole }
    })
}
