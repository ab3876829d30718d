//! Collections as XML: `.slc`. Each `Level` element has an `L` for each row.

use roxmltree::{Document, Node, ParsingOptions};

use super::record::Record;
use super::rows::{MAX_LINES, Row};
use crate::format::{Fault, ReadError};
use crate::search::Budget;

/// The tree of a document takes at most about this much for each byte of its text.
const TREE_BYTES_PER_BYTE: usize = 24;

pub fn is_slc(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && ["<SokobanLevels", "<LevelCollection"].iter().any(|tag| text.contains(tag))
}

pub fn records(
    text: &str,
    budget: &Budget,
    mut add: impl FnMut(Record) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let _tree = budget.reserve(text.len().saturating_mul(TREE_BYTES_PER_BYTE))?;
    // XML allows nothing before its declaration, but pasting often leaves a blank line there.
    let skipped = text.len() - text.trim_start().len();
    let mut places = Places { text, offset: 0, line: 1, column: 1 };
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text[skipped..], options).map_err(|error| {
        let line = places.of(skipped).0 + error.pos().row as usize - 1;
        let source = text.lines().nth(line - 1).unwrap_or_default();
        Fault::new(source, line, error.pos().col as usize, format!("this isn't valid XML: {error}"))
    })?;
    let mut preface = preface(document.root_element());
    for level in document.descendants().filter(|node| node.has_tag_name("Level")) {
        let mut row = |node: Node| {
            let (line, column) =
                places.of(skipped + node.first_child().unwrap_or(node).range().start);
            // An empty row is still a row.
            let text = node.text().map(str::trim_end).filter(|it| !it.is_empty()).unwrap_or("-");
            Row { text: text.into(), line, column }
        };
        let lines = level.children().filter(|node| node.has_tag_name("L"));
        let mut rows: Vec<Row> = lines.take(MAX_LINES + 1).map(&mut row).collect();
        if rows.is_empty() {
            rows.push(Row { text: "-".into(), ..row(level) });
        }
        add(Record {
            preface: std::mem::take(&mut preface),
            title: level
                .attribute("Id")
                .filter(|it| !it.trim().is_empty())
                .map(|it| it.trim().into()),
            rows,
            notes: Vec::from_iter(level.attribute("Copyright").map(|it| format!("Author: {it}"))),
            ..Record::default()
        })?;
    }
    Ok(())
}

/// What the file says about the whole collection, as the notes of a `.sok` file.
fn preface(root: Node) -> Vec<String> {
    let note = |node: Node| match node.tag_name().name() {
        "LevelCollection" => Some(format!("Author: {}", node.attribute("Copyright")?)),
        "Title" => Some(format!("Collection: {}", node.text()?.trim())),
        key @ ("Description" | "Email" | "Url") => {
            Some(format!("{key}: {}", Vec::from_iter(node.text()?.split_whitespace()).join(" ")))
        }
        _ => None,
    };
    root.children().filter_map(note).collect()
}

/// Finds the lines and columns of offsets, in one pass if they come in order.
struct Places<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl Places<'_> {
    fn of(&mut self, offset: usize) -> (usize, usize) {
        for (at, letter) in self.text.get(self.offset..offset).unwrap_or_default().char_indices() {
            let is_break = letter == '\n'
                || (letter == '\r' && !self.text[self.offset + at..].starts_with("\r\n"));
            (self.line, self.column) =
                if is_break { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = self.offset.max(offset);
        (self.line, self.column)
    }
}
