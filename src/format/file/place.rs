//! Where a level of a section is written.

use std::ops::Range;

use super::Section;
use super::header::Header;
use crate::format::text::{Line, Lines, Span, field_count};
use crate::format::{Place, RowPlace, Unit};

impl Section {
    /// The place of the level whose board is `board`.
    pub fn place(&self, text: &str, board: Span) -> Option<Place> {
        // Only a puzzle that has collections too allows a comment after a row.
        let ends_row = |letter| letter == ';' && self.format.whole_file().is_some();
        let row = |line: Line| {
            let width =
                line.raw().split(ends_row).next().unwrap_or_default().trim_end().chars().count();
            RowPlace { line: line.number - 1, columns: 0..width }
        };
        let rows = Vec::from_iter(Lines::new(text, board).map(row));
        let case = rows.first()?.line..rows.last()?.line + 1;
        let whole = Lines::new(text, self.whole);
        let first = Header::read(whole, self.reader.letters, self.format.options).body.peek()?;
        let (rules, section) =
            (self.whole.lines_before..first.number - 1, || filled_lines(text, self.whole));
        if self.reader.skip_case.is_none() {
            return Some(Place { lines: section(), rows, rules, unit: Unit::Section });
        }
        let count_line = (field_count(first, 2) == 1).then_some(first.number - 1);
        let mut others = Lines::new(text, self.whole).map(|line| line.number - 1);
        let is_alone =
            others.all(|it| it < rules.end || Some(it) == count_line || case.contains(&it));
        let unit = Unit::Case { count_line, section: is_alone.then(section) };
        Some(Place { lines: case, rows, rules, unit })
    }
}

/// The lines of a span, without blank ones at either end.
fn filled_lines(text: &str, span: Span) -> Range<usize> {
    let mut lines = Lines::new(text, span);
    let mut filled =
        std::iter::from_fn(|| lines.next_raw()).filter(|line| !line.raw().trim().is_empty());
    let first = filled.next().map_or(span.lines_before + 1, |line| line.number);
    first - 1..filled.last().map_or(first, |line| line.number)
}
