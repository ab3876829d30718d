//! Parses a game's text into its [`Source`], a line at a time.
//!
//! The reference engine is increpare/PuzzleScript. Whatever it only warns about is accepted, and
//! read as it reads it. Whatever it calls an error is a [`Fault`], even where it would play on.

mod dialects;
mod layers;
pub mod levels;
mod lines;
pub mod names;
pub mod objects;
pub mod palette;
mod prelude;
mod rules;
mod sounds;
pub mod syntax;
pub mod win_conditions;

use std::fmt::Display;

use self::levels::Levels;
use self::lines::{Comments, Line, MessageStart, first_token, skip_space, split_word};
use self::names::Names;
use self::objects::Objects;
use self::prelude::Prelude;
use self::rules::Rules;
use self::win_conditions::WinCondition;

use crate::format::{Fault, ReadError};
use crate::model::Warning;
use crate::search::Budget;

/// A game as written, with its names resolved.
#[derive(Default)]
pub struct Source {
    lines: Vec<String>,
    /// The text up to the first level.
    pub preamble: String,
    pub prelude: Prelude,
    pub objects: Objects,
    pub names: Names,
    pub layers: usize,
    pub rules: Rules,
    pub win_conditions: Vec<WinCondition>,
    pub levels: Levels,
    /// The line of the OBJECTS heading, for faults that are about something missing.
    pub objects_line: usize,
    /// Those about the game as a whole.
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Prelude,
    Objects,
    Legend,
    Sounds,
    CollisionLayers,
    Rules,
    WinConditions,
    Levels,
}

/// Every game has all of them, in this order.
const HEADINGS: [(&str, Section); 7] = [
    ("objects", Section::Objects),
    ("legend", Section::Legend),
    ("sounds", Section::Sounds),
    ("collisionlayers", Section::CollisionLayers),
    ("rules", Section::Rules),
    ("winconditions", Section::WinConditions),
    ("levels", Section::Levels),
];

impl Section {
    fn next(self) -> Option<(&'static str, Self)> {
        HEADINGS.get(self as usize).copied()
    }

    fn message_start(self) -> MessageStart {
        match self {
            Self::Rules => MessageStart::AfterRule,
            Self::Levels => MessageStart::AtLineStart,
            _ => MessageStart::Nowhere,
        }
    }
}

/// Whether `text` looks like a PuzzleScript game. At least two section names must begin lines. They
/// must include COLLISIONLAYERS or WINCONDITIONS, which other files are unlikely to have, or else
/// both OBJECTS and SOUNDS, as in an unfinished game.
pub fn is_game(text: &str) -> bool {
    let (bytes, mut found) = (text.as_bytes(), [false; HEADINGS.len()]);
    // Every name but LEGEND ends in `s`, and scanning for that is quick on other puzzles' large
    // files.
    for end in memchr::memchr2_iter(b's', b'S', bytes) {
        for (found, (name, _)) in found.iter_mut().zip(HEADINGS) {
            let Some(start) = (end + 1).checked_sub(name.len()) else { continue };
            *found |= bytes[start..=end].eq_ignore_ascii_case(name.as_bytes())
                && matches!(
                    text[..start].trim_end_matches([' ', '\t', '\u{a0}']).bytes().last(),
                    None | Some(b'\n' | b'\r')
                );
        }
    }
    let has = |section: Section| found[section as usize - 1];
    (has(Section::CollisionLayers)
        || has(Section::WinConditions)
        || (has(Section::Objects) && has(Section::Sounds)))
        && found.iter().filter(|&&found| found).count() >= 2
}

pub fn parse(text: &str, budget: &Budget) -> Result<Source, ReadError> {
    budget.poll()?;
    Ok(parse_lines(text)?)
}

fn parse_lines(text: &str) -> Result<Source, Fault> {
    let (mut source, mut comments) = (Source::default(), Comments::default());
    let mut section = Section::Prelude;
    for raw in lines::split(text) {
        source.lines.push(raw.to_owned());
        let number = source.lines.len();
        let line = comments.strip(number, raw, section.message_start());
        if line.blank {
            source.objects.end_object();
            source.levels.end_map();
        } else if let Some(next) = heading(&line, section)? {
            section = next;
            match section {
                Section::Objects => source.objects_line = number,
                Section::Levels => {
                    source.preamble = source.lines.join("\n") + &comments.closing_parentheses()
                }
                _ => {}
            }
        } else if has_content(&line, section)? {
            source.read(&line, section)?;
        }
    }
    if source.levels.maps.is_empty() {
        let last_line = source.lines.len().max(1);
        return Err(match (comments.open_since(), section.next()) {
            (Some(line), _) => {
                source.fault(line, "a comment that opens on this line is never closed")
            }
            (None, Some((name, _))) => {
                source.fault(last_line, format!("the {} section is missing", name.to_uppercase()))
            }
            (None, None) => source.fault(last_line, "the game has no levels"),
        });
    }
    if let Some(line) = source.rules.open_loop {
        return Err(source.fault(line, "this `startloop` has no `endloop`"));
    }
    Ok(source)
}

/// The section that this line opens, if it is a heading.
fn heading(line: &Line, current: Section) -> Result<Option<Section>, Fault> {
    let (word, rest) = split_word(line.code());
    let may_be_dialect = matches!(current, Section::Prelude | Section::Legend | Section::Sounds);
    if may_be_dialect && rest.is_empty() && dialects::is_listed(dialects::SECTIONS, word) {
        return Err(dialects::unsupported(line, word));
    }
    let Some((expected, next)) = current.next() else { return Ok(None) };
    if !HEADINGS.iter().any(|&(name, _)| name == word) {
        return Ok(None);
    }
    if word != expected {
        let message = format!(
            "expected the {} section here: a game has all seven, in order",
            expected.to_uppercase()
        );
        return Err(line.fault(word, message));
    }
    if !rest.is_empty() {
        let message = "only a comment may follow a section's name".to_owned();
        return Err(dialects::unsupported_or(line, first_token(rest), "", message));
    }
    Ok(Some(next))
}

/// False for a line that is all comment or a row of `=`.
fn has_content(line: &Line, section: Section) -> Result<bool, Fault> {
    let code = line.code();
    match (skip_space(code.trim_start_matches('=')), section) {
        ("", _) => Ok(false),
        // In these sections the reference engine skips a line that starts with a stray `)`.
        (_, Section::Rules | Section::Levels) if code.starts_with(')') => Ok(false),
        (rest, _) if code.starts_with('=') && section != Section::Levels => {
            Err(line.fault(rest, "only a comment may follow a row of `=`"))
        }
        _ => Ok(true),
    }
}

impl Source {
    /// A fault in a line as a whole.
    pub fn fault(&self, line: usize, message: impl Display) -> Fault {
        let raw = self.lines.get(line - 1).map_or("", String::as_str);
        Fault::new(
            raw,
            line,
            1 + raw.chars().take_while(|letter| letter.is_whitespace()).count(),
            message,
        )
    }

    fn read(&mut self, line: &Line, section: Section) -> Result<(), Fault> {
        match section {
            Section::Prelude => self.prelude.read(line),
            Section::Objects => self.objects.read(line, self.prelude.palette, &mut self.names),
            Section::Legend => self.names.read_legend(line),
            Section::Sounds => sounds::check(line, &self.names),
            Section::CollisionLayers => {
                self.layers += 1;
                layers::read(line, &self.names, self.layers - 1, &mut self.objects.list)
            }
            Section::Rules => self.rules.read(line, &self.names),
            Section::WinConditions => win_conditions::read(line, &self.names)
                .map(|condition| self.win_conditions.push(condition)),
            Section::Levels => self.levels.read(line, &self.names),
        }
    }
}
