//! Reading a stream one line at a time, each as soon as it is whole.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::decode::Text;
use super::load::LoadError;
use crate::search::Budget;

/// A line of up to this many bytes isn't counted, so it can be read while a search fills the memory.
const SHORT_LINE: usize = 256 << 10;

pub struct LineStream {
    source: Box<dyn BufRead + Send>,
    /// Whether a line feed that comes next belongs to the last line's break.
    follows_return: bool,
}

impl LineStream {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self { source: without_utf16(source), follows_return: false }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<Text>, LoadError> {
        let (mut line, mut memory) = (Vec::new(), budget.reserve(0)?);
        loop {
            let bytes = match self.source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) if line.is_empty() => return Ok(None),
                bytes => bytes?,
            };
            if std::mem::take(&mut self.follows_return) && bytes.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let length = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
            let is_short = line.len() + length <= SHORT_LINE;
            // A vector has up to twice the room that it needs.
            memory.grow_to(if is_short { 0 } else { 2 * (line.len() + length) })?;
            line.extend_from_slice(&bytes[..length]);
            let (line_break, is_end) = (bytes.get(length).copied(), bytes.is_empty());
            self.source.consume(length + usize::from(line_break.is_some()));
            if line_break.is_some() || is_end {
                self.follows_return = line_break == Some(b'\r');
                let unlimited = Budget::unlimited();
                return Ok(Some(Text::new(&line, if is_short { &unlimited } else { budget })?));
            }
            budget.poll()?;
        }
    }
}

/// Decodes UTF-16, so that line breaks can be found among the bytes. `Text` decodes the rest.
pub(super) fn without_utf16(source: impl Read + Send + 'static) -> Box<dyn BufRead + Send> {
    Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)))
}
