//! What each name stands for, and the LEGEND section, which defines synonyms, aggregates and
//! properties.

use std::collections::HashMap;
use std::ops::Index;

use super::dialects;
use super::lines::{Line, first_token, skip_space, split_word};

use crate::format::Fault;

/// Without a limit, entries that repeat earlier ones could double in size with each line.
const MAX_MEMBERS: usize = 10_000;

/// An object's index in the OBJECTS section.
pub type ObjectId = usize;

/// Two names with one meaning stay distinct, because a rule pairs up its properties by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(usize);

#[derive(Clone)]
pub enum Meaning {
    Object(ObjectId),
    /// `a and b`: all of them in one cell.
    Aggregate(Vec<ObjectId>),
    /// `a or b`: any of them.
    Property(Vec<ObjectId>),
}

impl Meaning {
    pub fn objects(&self) -> &[ObjectId] {
        match self {
            Self::Object(object) => std::slice::from_ref(object),
            Self::Aggregate(objects) | Self::Property(objects) => objects,
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Aggregate(_))
    }
}

pub struct Definition {
    pub text: String,
    pub line: usize,
    pub meaning: Meaning,
}

#[derive(Default)]
pub struct Names {
    by_text: HashMap<String, Name>,
    pub definitions: Vec<Definition>,
    primary_names: Vec<Name>,
}

impl Index<Name> for Names {
    type Output = Definition;

    fn index(&self, name: Name) -> &Definition {
        &self.definitions[name.0]
    }
}

impl Names {
    pub fn get(&self, text: &str) -> Option<Name> {
        self.by_text.get(text).copied()
    }

    /// The name that an object was declared with, rather than one of its aliases.
    pub fn primary_name(&self, object: ObjectId) -> Name {
        self.primary_names[object]
    }

    /// The one-character names that a level may use, with the objects that each draws.
    pub fn glyphs(&self) -> impl Iterator<Item = (char, &[ObjectId])> {
        let drawable =
            self.definitions.iter().filter(|named| !matches!(named.meaning, Meaning::Property(_)));
        drawable.filter_map(|named| Some((named.text.parse().ok()?, named.meaning.objects())))
    }

    pub fn define(&mut self, line: &Line, text: &str, meaning: Meaning) -> Result<(), Fault> {
        if let Some(earlier) = self.get(text) {
            let message = format!(
                "`{}` is already defined on line {}",
                first_token(text),
                self[earlier].line
            );
            return Err(line.fault(text, message));
        }
        let name = Name(self.definitions.len());
        if matches!(meaning, Meaning::Object(object) if object == self.primary_names.len()) {
            self.primary_names.push(name);
        }
        self.by_text.insert(text.to_owned(), name);
        self.definitions.push(Definition { text: text.to_owned(), line: line.number, meaning });
        Ok(())
    }

    /// Reads the name at the start of `text`, and returns its meaning with the rest.
    pub fn split_known<'a>(
        &self,
        line: &Line,
        text: &'a str,
    ) -> Result<(&Meaning, &'a str), Fault> {
        let (word, rest) = split_word(text);
        match self.get(word) {
            Some(name) if !rest.starts_with(':') => Ok((&self[name].meaning, rest)),
            _ if text.is_empty() => {
                Err(line.fault(text, "a name is missing at the end of the line"))
            }
            _ if word.is_empty() || rest.starts_with(':') => {
                Err(self.unknown(line, first_token(text), ""))
            }
            _ => Err(self.unknown(line, first_token(word), "")),
        }
    }

    /// The fault for a word that should have been a name. `dialect_words` lists what PuzzleScript
    /// Plus or Next would allow here.
    pub fn unknown(&self, line: &Line, word: &str, dialect_words: &str) -> Fault {
        let known = self.definitions.iter().map(|definition| definition.text.as_str());
        let distances =
            known.map(|text| (strsim::damerau_levenshtein(first_token(text), word), text));
        let message = match distances.min().filter(|&(distance, _)| distance * 3 <= word.len()) {
            Some((1.., nearest)) => format!("`{word}` is not defined; did you mean `{nearest}`?"),
            Some(_) => format!("`{word}` can't be used here"),
            None => format!("`{word}` is not defined"),
        };
        dialects::unsupported_or(line, word, dialect_words, message)
    }

    /// Reads `a = b`, `a = b and c ...` or `a = b or c ...`.
    pub fn read_legend(&mut self, line: &Line) -> Result<(), Fault> {
        let text = skip_space(line.code());
        let name_end = text.find(|c: char| c == '=' || c.is_whitespace());
        let (name, rest) = text.split_at(name_end.unwrap_or(text.len()));
        let Some(rest) = skip_space(rest).strip_prefix('=') else {
            let message = "a legend entry is `A = B`, `A = B and C` or `A = B or C`".to_owned();
            return Err(dialects::unsupported_or(line, name, "", message));
        };
        let body = skip_space(rest);
        let (first, rest) = self.split_known(line, body)?;
        let meaning = match split_word(rest).0 {
            _ if rest.is_empty() => first.clone(),
            "and" => Meaning::Aggregate(self.read_members(line, body, "and")?),
            _ => Meaning::Property(self.read_members(line, body, "or")?),
        };
        self.define(line, name, meaning)
    }

    fn read_members(
        &self,
        line: &Line,
        mut text: &str,
        joiner: &str,
    ) -> Result<Vec<ObjectId>, Fault> {
        let mut members = Vec::new();
        loop {
            let (meaning, rest) = self.split_known(line, text)?;
            if let (Meaning::Property(_), "and") | (Meaning::Aggregate(_), "or") = (meaning, joiner)
            {
                return Err(line.fault(
                    text,
                    "a legend entry can't mix `and` with `or`, even through another name",
                ));
            }
            members.extend(meaning.objects());
            if members.len() > MAX_MEMBERS {
                return Err(
                    line.fault(text, format!("this entry has more than {MAX_MEMBERS} members"))
                );
            }
            match split_word(rest) {
                _ if rest.is_empty() => return Ok(members),
                (word, next) if word == joiner => text = next,
                ("and" | "or", _) => {
                    return Err(line.fault(rest, "a legend entry can't mix `and` with `or`"));
                }
                _ => {
                    let word = first_token(rest);
                    return Err(dialects::unsupported_or(
                        line,
                        word,
                        "",
                        format!("expected `and` or `or`, found `{word}`"),
                    ));
                }
            }
        }
    }
}
