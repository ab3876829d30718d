//! The LEVELS section: maps, with messages between them.

use super::dialects;
use super::lines::{Line, skip_space, split_word};
use super::names::{Meaning, Name, Names};
use crate::format::Fault;
use crate::model::Warning;

#[derive(Clone)]
pub struct Map {
    pub line: usize,
    /// Its index among maps and messages together, from 0.
    #[cfg(test)]
    pub screen: usize,
    rows: Vec<Vec<Name>>,
    /// Those about this level alone.
    pub warnings: Vec<Warning>,
}

impl Map {
    /// The first row sets the width.
    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// A short row is padded with its last symbol.
    pub fn symbol(&self, row: usize, column: usize) -> Name {
        let row = &self.rows[row];
        row[column.min(row.len() - 1)]
    }
}

#[derive(Default)]
pub struct Levels {
    /// A fault in one map leaves the other levels usable.
    pub maps: Vec<Result<Map, Fault>>,
    pub screens: usize,
    in_map: bool,
}

impl Levels {
    pub fn end_map(&mut self) {
        self.in_map = false;
    }

    pub fn read(&mut self, line: &Line, names: &Names) -> Result<(), Fault> {
        let text = line.code_before_comment();
        if text.starts_with("message") {
            self.screens += 1;
            self.end_map();
            return Ok(());
        }
        let map = self.maps.last().filter(|_| self.in_map).and_then(|map| map.as_ref().ok());
        let row = read_row(line, names, map.map_or(usize::MAX, Map::width));
        let word = split_word(text).0;
        if row.is_err() && dialects::is_listed(dialects::IN_LEVELS, word) {
            return Err(dialects::unsupported(line, word));
        }
        if !self.in_map {
            let map = Map {
                line: line.number,
                #[cfg(test)]
                screen: self.screens,
                rows: Vec::new(),
                warnings: Vec::new(),
            };
            self.maps.push(Ok(map));
            self.screens += 1;
            self.in_map = true;
        }
        if let Some(level) = self.maps.last_mut()
            && let Ok(map) = level
        {
            match row {
                Ok(row) => map.rows.push(row),
                Err(fault) => *level = Err(fault),
            }
        }
        Ok(())
    }
}

/// Symbols beyond the first row's `width` are never drawn, and may include spaces.
fn read_row(line: &Line, names: &Names, width: usize) -> Result<Vec<Name>, Fault> {
    let text = line.code_before_comment();
    let symbols = text.char_indices().map(|(at, letter)| &text[at..at + letter.len_utf8()]);
    let look_up = |symbol| match names.get(symbol) {
        Some(name) if !matches!(names[name].meaning, Meaning::Property(_)) => Ok(name),
        Some(_) => {
            Err(line
                .fault(symbol, format!("`{symbol}` is defined with `or`, so a level can't use it")))
        }
        None if text.starts_with("//") => Err(dialects::unsupported(line, &text[..2])),
        None => Err(line.fault(symbol, format!("`{symbol}` is not in the legend"))),
    };
    let counts =
        |&(column, symbol): &(usize, &str)| column < width || !skip_space(symbol).is_empty();
    symbols.enumerate().filter(counts).map(|(_, symbol)| look_up(symbol)).collect()
}
