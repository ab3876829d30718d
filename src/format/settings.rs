//! A puzzle's options, and the values that one level gives them.

use std::fmt;

use super::Fault;
use super::text::quote;
use crate::model::Cell;

/// One option of a puzzle, set by a header line or by `--rule`.
#[derive(Debug)]
pub struct RuleOption {
    /// Its name, such as `wait`.
    pub name: &'static str,
    /// Its default. This is empty if there is none, or if it comes from the level's body.
    pub default: &'static str,
    pub(crate) values: Values,
    /// What it does, in a few words.
    pub about: &'static str,
}

impl RuleOption {
    /// The values that it takes, in words, such as "no or yes".
    pub fn values(&self) -> String {
        self.values.to_string()
    }

    /// Each of its values, if they are few enough to pick from a list.
    pub fn choices(&self) -> Vec<String> {
        match self.values {
            Values::OneOf(words) => words.iter().map(|&word| word.into()).collect(),
            Values::Between(least, most) => (least..=most).map(|it| it.to_string()).collect(),
            Values::NumberOr(_) | Values::Cell | Values::Cells => Vec::new(),
        }
    }

    /// Whether it is part of the board, which the puzzle writes, and no rule.
    pub(crate) fn names_cells(&self) -> bool {
        matches!(self.values, Values::Cell | Values::Cells)
    }
}

#[derive(Debug)]
pub enum Values {
    OneOf(&'static [&'static str]),
    Between(u64, u64),
    NumberOr(&'static str),
    /// `row,column`, from 1.
    Cell,
    /// Like `Cell`, but it may be given several times.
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
    name: &'static str,
    value: String,
    /// Where the header gave the value, unless it came from elsewhere.
    pub place: Option<Fault>,
}

impl Setting {
    pub fn cell(&self) -> Option<Cell> {
        parse_cell(&self.value)
    }
}

/// The values of one level's options. Each has been checked.
#[derive(Clone)]
pub struct Settings {
    options: &'static [RuleOption],
    given: Vec<Setting>,
}

impl Settings {
    pub fn new(options: &'static [RuleOption]) -> Self {
        Self { options, given: Vec::new() }
    }

    pub fn options(&self) -> &'static [RuleOption] {
        self.options
    }

    /// Adds a value from a header, where only a [`Values::Cells`] option may repeat.
    pub fn add(&mut self, name: &str, value: &str, place: Option<Fault>) -> Result<(), String> {
        let option = self.option(name)?;
        let value = value.trim().to_lowercase();
        if !option.values.allow(&value) {
            return Err(format!("`{}` is {}, not {}", option.name, option.values, quote(&value)));
        }
        if self.all(option.name).next().is_some() && !matches!(option.values, Values::Cells) {
            return Err(format!("`{}` is given twice", option.name));
        }
        self.given.push(Setting { name: option.name, value, place });
        Ok(())
    }

    /// Lets `rules` replace whatever was given for the same options.
    pub fn override_with(&mut self, rules: &[(String, String)]) -> Result<(), String> {
        let overridden = |name: &str| rules.iter().any(|rule| rule.0.eq_ignore_ascii_case(name));
        self.given.retain(|setting| !overridden(setting.name));
        rules.iter().try_for_each(|(name, value)| self.add(name, value, None))
    }

    /// The value of one of the puzzle's options.
    pub fn get(&self, name: &str) -> &str {
        let default = || self.option(name).expect("a puzzle asks for its own options").default;
        self.all(name).next().map_or_else(default, |setting| &setting.value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Setting> {
        self.given.iter().filter(move |setting| setting.name == name)
    }

    /// The options that differ from their defaults. Options that name cells are left out, since the
    /// puzzle writes those with its board.
    pub fn changed(&self) -> impl Iterator<Item = (&str, &str)> {
        let rules = self.options.iter().filter(|option| !option.names_cells());
        let changed = rules.filter(|option| self.get(option.name) != option.default);
        changed.map(|option| (option.name, self.get(option.name)))
    }

    /// A header line for each of those.
    pub fn header(&self) -> String {
        self.changed().map(|(name, value)| format!("{name}: {value}\n")).collect()
    }

    pub fn option(&self, name: &str) -> Result<&'static RuleOption, String> {
        let known = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        known.ok_or_else(|| match nearest(name, self.options.iter().map(|option| option.name)) {
            Some(near) => format!("there is no option {}; the nearest is `{near}`", quote(name)),
            None => format!("there is no option {}: this puzzle has none", quote(name)),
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
