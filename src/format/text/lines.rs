//! From text to lines, skipping those without content.

use std::fmt::Display;

use super::plain_lines::PlainLines;
use crate::format::Fault;
use crate::search::{Budget, Stop};

/// A line without its indent and without the empty cells that a spreadsheet adds to its end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub number: usize,
    raw: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(raw: &'a str, number: usize) -> Self {
        let text = raw.trim_start_matches([' ', '\t']).trim_end_matches([' ', '\t', ',', ';']);
        Self { text, number, raw }
    }

    /// The whole of it.
    pub fn raw(&self) -> &'a str {
        self.raw
    }

    pub fn indent(&self) -> &'a str {
        &self.raw[..self.offset(self.text)]
    }

    /// The key and the value, if the line is one word and a colon.
    pub fn header(&self) -> Option<(&'a str, &'a str)> {
        let in_word = |letter: char| letter.is_alphanumeric() || letter == '-' || letter == '_';
        let (key, rest) = self.text.split_at(self.text.find(|letter| !in_word(letter))?);
        let value = rest.trim_start().strip_prefix(':')?;
        key.starts_with(char::is_alphabetic).then(|| (key, value.trim_start()))
    }

    pub fn starts_with_number(&self) -> bool {
        self.text.trim_start_matches(['-', '+']).starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// A fault at `part`, which is a slice of this line.
    #[cold]
    pub fn fault(&self, part: &str, cause: impl Display) -> Fault {
        let column = self.raw[..self.offset(part)].chars().count() + 1;
        Fault::new(self.raw, self.number, column, cause)
    }

    /// A fault in the line as a whole.
    pub fn fault_at_start(&self, cause: impl Display) -> Fault {
        self.fault(self.text, cause)
    }

    /// A fault about something missing from the end of the line.
    pub fn fault_at_end(&self, cause: impl Display) -> Fault {
        self.fault(&self.text[self.text.len()..], cause)
    }

    /// What follows `part`, which is a slice of this line.
    pub fn after(&self, part: &str) -> &'a str {
        &self.raw[self.offset(part) + part.len()..]
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.raw.as_ptr().addr()
    }

    fn has_content(&self) -> bool {
        !(self.text.is_empty() || self.text.starts_with(';') || self.is_fence())
    }

    pub fn is_fence(&self) -> bool {
        self.text.starts_with("```") || self.text.starts_with("~~~")
    }
}

/// A stretch of a text that begins at the start of a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    /// How many lines come before it.
    pub lines_before: usize,
}

/// The lines of a span, without blank ones, comments and Markdown fences.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    text: &'a str,
    rest: Span,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end], rest: span }
    }

    pub fn of(text: &'a str) -> Self {
        Self::new(text, Span { start: 0, end: text.len(), lines_before: 0 })
    }

    /// The lines of another span of the same text, which ends no later than this one.
    pub fn at(&self, span: Span) -> Self {
        Self::new(self.text, span)
    }

    /// What has not been read yet.
    pub fn span(&self) -> Span {
        self.rest
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.rest.start..]
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        let next = self.text.as_bytes().get(self.rest.start);
        !next.is_some_and(u8::is_ascii_digit) && self.peek().is_none()
    }

    /// The next line, whatever it holds.
    pub fn next_raw(&mut self) -> Option<Line<'a>> {
        let rest = Some(self.rest()).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line_break = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        self.advance(rest.len().min(length + line_break));
        Some(Line::new(&rest[..length], self.rest.lines_before))
    }

    /// Takes the lines that `read` reads, unless it gives up. This is only a fast path, for numbers
    /// as a program writes them: if it returns `None`, read the lines the usual way.
    #[inline(always)]
    pub fn take_plain<T>(&mut self, read: impl FnOnce(&mut PlainLines) -> Option<T>) -> Option<T> {
        let mut lines = PlainLines::new(self.text.as_bytes(), self.rest.start);
        let value = read(&mut lines)?;
        self.skip_plain(&lines);
        Some(value)
    }

    /// Fills `numbers` from plain rows of `width` numbers that are at most `most`. It takes as many
    /// as it can, up to the first that isn't so, and tells how many.
    pub fn take_plain_rows(
        &mut self,
        numbers: &mut [u64],
        width: usize,
        most: u64,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let mut lines = PlainLines::new(self.text.as_bytes(), self.rest.start);
        lines.rows(numbers, (width, most), budget)?;
        self.skip_plain(&lines);
        Ok(lines.count)
    }

    #[inline(always)]
    fn skip_plain(&mut self, read: &PlainLines) {
        self.rest.start = read.start;
        self.rest.lines_before += read.count;
    }

    /// Passes over whatever is left.
    pub fn skip_rest(&mut self) {
        while self.next_raw().is_some() {}
    }

    /// The next line, which has to be there.
    pub fn expect(&mut self, wanted: impl Display) -> Result<Line<'a>, Fault> {
        let before = self.clone();
        self.next().ok_or_else(|| before.fault_at_end(format!("the level ends before {wanted}")))
    }

    /// A fault just past the last line that was read.
    #[cold]
    pub fn fault_at_end(&self, cause: impl Display) -> Fault {
        let read = &self.text[..self.rest.start];
        let read = read.strip_suffix('\n').unwrap_or(read);
        let read = read.strip_suffix('\r').unwrap_or(read);
        let last = &read[memchr::memrchr2(b'\n', b'\r', read.as_bytes()).map_or(0, |at| at + 1)..];
        Line::new(last, self.rest.lines_before.max(1)).fault_at_end(cause)
    }

    /// The first line that a Markdown fence separates from those before it.
    pub fn first_after_fence(mut self) -> Option<Line<'a>> {
        memchr::memchr2(b'`', b'~', self.rest().as_bytes())?;
        self.next();
        std::iter::from_fn(|| self.next_raw()).find(Line::is_fence)?;
        self.next()
    }

    /// Fails if any line is left.
    pub fn finish(mut self, last: impl Display) -> Result<(), Fault> {
        self.next().map_or(Ok(()), |extra| {
            let fault = extra.fault_at_start(format!("the level should have ended with {last}"));
            Err(fault.with_help("if this is another level, put a line `===` before it"))
        })
    }

    #[inline(always)]
    fn advance(&mut self, bytes: usize) {
        self.rest.start += bytes;
        self.rest.lines_before += 1;
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        std::iter::from_fn(|| self.next_raw()).find(Line::has_content)
    }
}
