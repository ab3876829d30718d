//! Messages to people: warnings, and helpers for their wording.

use std::fmt;

/// A likely mistake in a level's text, or a caveat about its answer. It shows as `line: message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The line of the file that it is about, from 1.
    pub line: usize,
    /// What to know, safe to print on a terminal.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(line: usize, message: impl fmt::Display) -> Self {
        Self { line, message: printable(&message.to_string()) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}

/// `text` with its control characters replaced, so that it is safe to print on a terminal.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\t' => ' ',
        letter if letter.is_control() => char::REPLACEMENT_CHARACTER,
        letter => letter,
    };
    text.chars().map(shown).collect()
}

/// "1 move", "2 moves", "2 boxes".
pub fn plural(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if noun.ends_with("sh") || noun.ends_with('x') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == "1" { "" } else { ending })
}

/// `1234567` as "1,234,567".
#[cfg(feature = "render")]
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
