//! One level of a collection, before its board is read.

use std::ops::Range;

use super::board::write_row;
use super::rows::{self, Row};
use crate::format::SokText;

#[derive(Default)]
pub struct Record {
    /// The notes of the whole file, in its first level.
    pub preface: Vec<String>,
    pub title: Option<String>,
    pub rows: Vec<Row>,
    /// The lines after the board, stored solutions among them.
    pub notes: Vec<String>,
    /// In a text collection: its lines from its title to its last note, counted from 0.
    pub lines: Range<usize>,
}

impl Record {
    /// About how much memory it takes to keep.
    pub fn bytes(&self) -> usize {
        let rows = self.rows.iter().map(|row| &row.text);
        let lines = self.preface.iter().chain(&self.title).chain(rows).chain(&self.notes);
        4 * size_of::<Self>() + lines.map(|line| line.len() + 3 * size_of::<Row>()).sum::<usize>()
    }

    /// The board has the usual symbols, unless it can't be made out.
    pub fn write(&self) -> SokText {
        let board = match rows::cells(&self.rows) {
            Ok(cells) => {
                let row =
                    |row: &Vec<rows::Symbol>| String::from_iter(row.iter().map(|it| it.symbol));
                cells.iter().map(|it| write_row(&row(it))).collect()
            }
            Err(_) => self.rows.iter().map(|row| write_row(&row.text)).collect(),
        };
        let (preface, notes) = (self.preface.join("\n"), self.notes.join("\n"));
        SokText { preface, title: self.title.clone(), board, notes }
    }
}
