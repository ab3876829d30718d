//! A puzzle's options, and the values that one level gives them.

use std::fmt;

use super::text::quote;
use super::{Cell, Fault};

/// One option of a puzzle, set by a header line or by `--rule`.
pub struct RuleOption {
    pub key: &'static str,
    /// Empty if there is none, or if it comes from the level's body.
    pub default: &'static str,
    pub values: Values,
    pub about: &'static str,
}

pub enum Values {
    OneOf(&'static [&'static str]),
    Between(u64, u64),
    NumberOr(&'static str),
    /// `row,column`, from 1.
    Cell,
    /// Like `Cell`, but the key may repeat.
    Cells,
}

impl Values {
    pub fn allow(&self, value: &str) -> bool {
        match *self {
            Values::OneOf(words) => words.contains(&value),
            Values::Between(least, most) => {
                value.parse().is_ok_and(|n| (least..=most).contains(&n))
            }
            Values::NumberOr(word) => value == word || value.parse::<u64>().is_ok(),
            Values::Cell | Values::Cells => parse_cell(value).is_some(),
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Values::OneOf(words) => f.write_str(&words.join(" or ")),
            Values::Between(least, most) => write!(f, "{least} to {most}"),
            Values::NumberOr(word) => write!(f, "a number or {word}"),
            Values::Cell | Values::Cells => f.write_str("row,column from 1"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    key: &'static str,
    value: String,
    /// Where the header gave the value, unless it came from elsewhere.
    pub place: Option<Fault>,
}

impl Setting {
    pub fn cell(&self) -> Option<Cell> {
        parse_cell(&self.value)
    }
}

/// Every value here has been checked against its option.
#[derive(Clone)]
pub struct Settings {
    options: &'static [RuleOption],
    given: Vec<Setting>,
}

impl Settings {
    pub fn new(options: &'static [RuleOption]) -> Self {
        Self { options, given: Vec::new() }
    }

    /// Adds a value from a header, where a key may not repeat unless its option says so.
    pub fn add(&mut self, key: &str, value: &str, place: Option<Fault>) -> Result<(), String> {
        let option = self.option(key)?;
        let value = value.trim().to_lowercase();
        if !option.values.allow(&value) {
            return Err(format!("`{}` is {}, not {}", option.key, option.values, quote(&value)));
        }
        if self.all(option.key).next().is_some() && !matches!(option.values, Values::Cells) {
            return Err(format!("`{}` is given twice", option.key));
        }
        self.given.push(Setting { key: option.key, value, place });
        Ok(())
    }

    /// Lets `rules` replace whatever was given for their keys.
    pub fn overrule(&mut self, rules: &[(String, String)]) -> Result<(), String> {
        let overruled = |key: &str| rules.iter().any(|rule| rule.0.eq_ignore_ascii_case(key));
        self.given.retain(|setting| !overruled(setting.key));
        rules.iter().try_for_each(|(key, value)| self.add(key, value, None))
    }

    /// The value of one of the puzzle's options.
    pub fn get(&self, key: &str) -> &str {
        let default = || self.option(key).expect("a puzzle asks for its own options").default;
        self.all(key).next().map_or_else(default, |setting| &setting.value)
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = &Setting> {
        self.given.iter().filter(move |setting| setting.key == key)
    }

    /// Header lines for the rules that differ from their defaults. Cells belong to the board.
    pub fn header(&self) -> String {
        let rules =
            self.options.iter().filter(|o| !matches!(o.values, Values::Cell | Values::Cells));
        let changed = rules.filter(|option| self.get(option.key) != option.default);
        changed.map(|option| format!("{}: {}\n", option.key, self.get(option.key))).collect()
    }

    pub fn option(&self, key: &str) -> Result<&'static RuleOption, String> {
        let known = self.options.iter().find(|option| option.key.eq_ignore_ascii_case(key));
        known.ok_or_else(|| match nearest(key, self.options.iter().map(|option| option.key)) {
            Some(near) => format!("there is no option {}; the nearest is `{near}`", quote(key)),
            None => format!("there is no option {}: this puzzle has none", quote(key)),
        })
    }
}

/// The one of `known` that is spelled most like `word`.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    let likeness = |known: &str| strsim::normalized_damerau_levenshtein(&word, known);
    known.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

fn parse_cell(value: &str) -> Option<Cell> {
    let from_one = |number: &str| number.trim().parse::<u32>().ok()?.checked_sub(1);
    let (row, col) = value.split_once([',', ';', '\t']).or_else(|| value.split_once(' '))?;
    Some(Cell::new(from_one(row)?, from_one(col)?))
}
