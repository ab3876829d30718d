//! A level's title and its `key: value` lines.

use crate::format::settings::nearest;
use crate::format::text::{Line, Lines, quote};
use crate::format::{Fault, PuzzleFormat, ReadError, RuleOption, Settings};

const COMMON_KEYS: [&str; 3] = ["puzzle", "title", "note"];

pub struct Header<'a> {
    /// A title without `title:` before it.
    bare_title: Option<Line<'a>>,
    lines: Vec<(Line<'a>, &'a str, &'a str)>,
    pub body: Lines<'a>,
}

impl<'a> Header<'a> {
    /// A line counts as a title only if it has a word that isn't made of the board's `letters`.
    pub fn read(lines: Lines<'a>, letters: &str, options: &[RuleOption]) -> Self {
        let mut header = Self { bare_title: None, lines: Vec::new(), body: lines };
        while let Some(line) = header.body.peek() {
            if let Some((key, value)) = line.header() {
                header.lines.push((line, key, value));
            } else if header.bare_title.is_none() && header.is_title(line, letters, options) {
                header.bare_title = Some(line);
            } else {
                break;
            }
            header.body.next();
        }
        header
    }

    fn is_title(&self, line: Line, letters: &str, options: &[RuleOption]) -> bool {
        let mut words = line.text.split(|letter: char| !letter.is_alphabetic());
        let is_prose = |word: &str| {
            let foreign = |letter: char| !letters.contains(letter.to_ascii_uppercase());
            word.chars().nth(2).is_some() && word.contains(foreign)
        };
        // Inside a header, `wait yes` is a line that lost its colon, and must not pass for a title.
        let lost_its_colon = |key: &str| {
            line.text.get(..key.len()).is_some_and(|start| start.eq_ignore_ascii_case(key))
        };
        let titled = self.lines.iter().any(|(_, key, _)| key.eq_ignore_ascii_case("title"));
        let is_suspect = !self.lines.is_empty() && (titled || keys(options).any(lost_its_colon));
        !is_suspect && words.any(is_prose)
    }

    /// Whether there is nothing here, except perhaps the name of a puzzle.
    pub fn is_bare(&self) -> bool {
        let only_puzzle = self.lines.iter().all(|(_, key, _)| key.eq_ignore_ascii_case("puzzle"));
        only_puzzle && self.bare_title.is_none() && self.body.is_done()
    }

    pub fn first_body_line(&self) -> Result<Line<'a>, Fault> {
        self.body.clone().expect("its board")
    }

    /// The puzzle that the header names.
    pub fn puzzle(
        &self,
        formats: &[&'static PuzzleFormat],
    ) -> Result<Option<&'static PuzzleFormat>, Fault> {
        let Some((line, name)) = self.only("puzzle")? else { return Ok(None) };
        let known = formats.iter().find(|format| format.name.eq_ignore_ascii_case(name));
        known.map(|&format| Some(format)).ok_or_else(|| {
            let near = nearest(name, formats.iter().map(|format| format.name)).unwrap_or_default();
            line.fault(name, format!("there is no puzzle {}; the nearest is `{near}`", quote(name)))
        })
    }

    /// The title and the settings, for a level of this `format`.
    pub fn apply(&self, format: &PuzzleFormat) -> Result<(Option<String>, Settings), Fault> {
        for line in self.bare_title.into_iter().chain(self.body.peek()) {
            format.options.iter().try_for_each(|option| refuse_misspelt(line, option))?;
        }
        let mut settings = Settings::new(format.options);
        for &(line, key, value) in &self.lines {
            if settings.option(key).is_ok() {
                let place = line.fault(value, "");
                settings
                    .add(key, value, Some(place.clone()))
                    .map_err(|cause| place.with_cause(cause))?;
            } else if !COMMON_KEYS.iter().any(|common| common.eq_ignore_ascii_case(key)) {
                let near = nearest(key, keys(format.options)).unwrap_or_default();
                let cause =
                    format!("{} has no key {}; the nearest is `{near}`", format.name, quote(key));
                return Err(line.fault(key, cause));
            }
        }
        let title = self.only("title")?.map(|(_, title)| title);
        let title =
            title.or(self.bare_title.map(|line| line.text)).filter(|title| !title.is_empty());
        Ok((title.map(String::from), settings))
    }

    /// The value of a key that may not repeat.
    fn only(&self, wanted: &str) -> Result<Option<(Line<'a>, &'a str)>, Fault> {
        let mut found = self.lines.iter().filter(|(_, key, _)| key.eq_ignore_ascii_case(wanted));
        match (found.next(), found.next()) {
            (_, Some((line, ..))) => Err(line.fault_at_start(format!("`{wanted}` is given twice"))),
            (first, None) => Ok(first.map(|&(line, _, value)| (line, value))),
        }
    }
}

/// Refuses lines such as `wait=yes` or `dog steps: 1`. If they passed for titles, the level would
/// silently be solved under the wrong rules.
fn refuse_misspelt(line: Line, option: &RuleOption) -> Result<(), Fault> {
    let gaps = [' ', '\t', '-', '_'];
    let after_key = option.name.split('-').try_fold(line.text, |rest, word| {
        let (start, rest) = rest.trim_start_matches(gaps).split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    });
    let Some(rest) = after_key.map(str::trim_start) else { return Ok(()) };
    let value = rest.trim_start_matches(['=', ':', ',', ';', ' ']);
    if !(rest.starts_with(['=', ':']) || option.values.allow(&value.to_lowercase())) {
        return Ok(());
    }
    let corrected = quote(&format!("{}: {value}", option.name));
    let fault = line.fault_at_start("this looks like an option, but isn't written as `key: value`");
    Err(fault.with_help(format!("write {corrected}, or put `title:` before it if it is a title")))
}

fn keys(options: &[RuleOption]) -> impl Iterator<Item = &'static str> {
    options.iter().map(|option| option.name).chain(COMMON_KEYS)
}

/// A puzzle's reader knows nothing of headers. If it failed on a header line, this names the real
/// cause.
pub fn explain_late_header(error: ReadError, mut body: Lines) -> ReadError {
    let ReadError::Bad(fault) = &error else { return error };
    let line = body.find(|line| line.number >= fault.line());
    let is_header =
        |line: &Line| line.header().is_some_and(|(key, _)| key.chars().nth(2).is_some());
    line.filter(is_header).map_or(error, |line| {
        let fault = line.fault_at_start("a header line can't come after the board has begun");
        fault.with_help("move it up, or put a line `===` before it to start another level").into()
    })
}
