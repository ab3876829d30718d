//! Collections as plain text: `.xsb`, `.sok` and `.txt`. Whatever isn't a board is a note.

use memchr::{memchr, memchr_iter, memchr3};

use super::record::Record;
use super::rows::{MAX_LINES, Row, usual, without_comment};
use crate::format::ReadError;
use crate::format::text::{Line, Lines, Span};

/// Whether a file has a board with something that only Sokoban has, and names no other puzzle.
pub fn has_board(text: &str) -> bool {
    let is_telling = |row: Line| {
        let row = without_comment(&row).trim_start();
        row.contains(['$', 'b', 'B']) || (row.contains('@') && row.contains([' ', '*', '_']))
    };
    let names_another = |line: Line| {
        property(line.text, "puzzle")
            .is_some_and(|it| is_word(it) && !it.eq_ignore_ascii_case("sokoban"))
    };
    may_have_board(text.as_bytes())
        && boards(text).any(|board| raw_lines(text, board).any(is_telling))
        && !raw_lines(text, Lines::of(text).span()).any(names_another)
}

/// A quick test, so that other puzzles' large files aren't read line by line for nothing.
fn may_have_board(bytes: &[u8]) -> bool {
    let is_near_floor = |at: usize| {
        let near = &bytes[at.saturating_sub(MAX_LINES)..bytes.len().min(at + MAX_LINES)];
        memchr3(b' ', b'*', b'_', near).is_some()
    };
    memchr(b'#', bytes).is_some()
        && (memchr3(b'$', b'b', b'B', bytes).is_some()
            || memchr_iter(b'@', bytes).any(is_near_floor))
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

pub fn records(
    text: &str,
    mut add: impl FnMut(Record) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (mut rest, mut last) = (Lines::of(text).span(), None::<Record>);
    // Whether the file puts `Title:` before its boards, as the first shows.
    let mut titles_lead = false;
    for board in boards(text) {
        let gap = Span { end: board.start, ..rest };
        let mut before = notes(text, gap);
        let has_property =
            |lines: &[String]| lines.iter().any(|it| property(it, "title").is_some());
        titles_lead |= last.is_none() && has_property(&before[last_paragraph(&before)..]);
        let mut record = Record::default();
        if titles_lead && has_property(&before[last_paragraph(&before)..]) {
            record.notes = before.split_off(last_paragraph(&before));
        } else {
            record.title = take_title(&mut before);
        }
        let heading = note_lines(text, gap).skip(before.len()).find(|line| !line.text.is_empty());
        let first_line = heading.map_or(board.lines_before, |line| line.number - 1);
        match last {
            Some(last) => add(finished(last, before, text, gap))?,
            None => record.preface = before,
        }
        let mut lines = Lines::new(text, board);
        record.rows =
            std::iter::from_fn(|| lines.next_raw()).take(MAX_LINES + 1).map(Row::of).collect();
        while lines.next_raw().is_some() {}
        record.lines = first_line..lines.span().lines_before;
        (rest, last) = (Span { end: text.len(), ..lines.span() }, Some(record));
    }
    last.map_or(Ok(()), |last| add(finished(last, notes(text, rest), text, rest)))
}

/// Adds the notes after a board, with which `gap` begins. A `Title:` among its own overrides the
/// line before it.
fn finished(mut record: Record, notes: Vec<String>, text: &str, gap: Span) -> Record {
    let last = note_lines(text, gap).take(notes.len()).filter(|line| !line.text.is_empty()).last();
    record.lines.end = last.map_or(record.lines.end, |line| line.number);
    record.notes.extend(notes);
    let own = record.notes.iter().take_while(|line| !is_moves(line));
    let title = own.filter_map(|line| property(line, "title")).find(|title| !title.is_empty());
    Record { title: title.map(String::from).or(record.title), ..record }
}

/// The lines of a span, without any that only frame a board.
fn note_lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    raw_lines(text, span).filter(|line| !line.is_fence() && line.text != "\u{1a}")
}

/// Those lines as text, without blank ones at the end.
fn notes(text: &str, span: Span) -> Vec<String> {
    let mut notes: Vec<String> =
        note_lines(text, span).map(|line| line.raw().trim_end().into()).collect();
    notes.truncate(notes.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    notes
}

/// Where the last run of lines begins.
fn last_paragraph(notes: &[String]) -> usize {
    let is_break = |line: &String| line.chars().all(|letter| letter == '=');
    notes.iter().rposition(is_break).map_or(0, |line| line + 1)
}

/// A title is the last line before a board, if it stands alone. After a number, it is a name in
/// quotes too. Among comments at the top of the file, an empty one sets it apart.
fn take_title(before: &mut Vec<String>) -> Option<String> {
    let bare = |line: &str| line.trim().trim_start_matches(';').trim().to_owned();
    let (last, others) = before.split_last()?;
    let is_alone = others.last().is_none_or(|line| bare(line).is_empty());
    let is_name = bare(last).len() > 2 && bare(last).starts_with('\'') && last.ends_with('\'');
    let is_property = Line::new(last, 0).header().is_some();
    let is_text =
        last.contains(char::is_alphanumeric) && !last.starts_with("::") && !is_moves(last);
    ((is_alone || is_name) && is_text && !is_property).then_some(())?;
    before.pop().map(|line| bare(&line).trim_matches(|it| is_name && it == '\'').to_owned())
}

/// The value of a line such as `Title: Corner`, which may be a comment.
fn property<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = line.trim().trim_start_matches(';').split_once(':')?;
    name.trim().eq_ignore_ascii_case(key).then(|| value.trim())
}

fn is_moves(line: &str) -> bool {
    let is_move = |letter: char| "lurdLURD".contains(letter);
    line.contains(is_move)
        && line.trim().chars().all(|it| is_move(it) || "0123456789()[]*".contains(it))
}

fn raw_lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    let mut lines = Lines::new(text, span);
    std::iter::from_fn(move || lines.next_raw())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Only a board's symbols, with a wall among them, or else a wall with one typing mistake.
    Row,
    /// A row only between two others: it has no wall, or has a wrong symbol.
    Doubtful,
    Note,
}

fn kind(line: &Line) -> Kind {
    let row = without_comment(line).trim_start();
    let is_symbol = |it: char| usual(it).is_some() || it.is_ascii_digit() || "()|".contains(it);
    let has_only_symbols = !row.is_empty() && row.chars().all(is_symbol);
    let is_mistyped_wall = || {
        let wrong = row.chars().filter(|&it| !is_symbol(it));
        row.matches('#').count() > 2 && !row.contains(' ') && wrong.count() == 1
    };
    // A title such as `#12` has a count with nothing to repeat.
    let has_wall = row.contains('#') && !row.ends_with(|it: char| it.is_ascii_digit());
    if has_wall && (has_only_symbols || is_mistyped_wall()) {
        Kind::Row
    } else if has_only_symbols || row.starts_with('#') || row.ends_with('#') {
        Kind::Doubtful
    } else {
        Kind::Note
    }
}

/// Each run of rows. One with nothing but walls and floor is a drawing, and not a board.
fn boards(text: &str) -> impl Iterator<Item = Span> {
    let mut lines = Lines::of(text);
    std::iter::from_fn(move || {
        let (mut board, mut has_piece) = (None::<Span>, false);
        loop {
            let (here, line) = (lines.span(), lines.next_raw());
            match line.as_ref().map_or(Kind::Note, kind) {
                Kind::Row => {
                    board = Some(Span { end: lines.span().start, ..board.unwrap_or(here) })
                }
                Kind::Doubtful => {}
                Kind::Note if has_piece => return board,
                Kind::Note => board = None,
            }
            let pieces = ['@', '+', '$', '*', '.', 'p', 'P', 'b', 'B'];
            has_piece |= board.is_some() && without_comment(&line?).contains(pieces);
            line?;
        }
    })
}
