//! Reading a stream in whole lines, so that only a part of it is in memory: a line at a time, each
//! as soon as it is whole, or in blocks.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memrchr;

use super::decode::{LoadError, Text, read_some};
use crate::search::{Budget, BudgetVec};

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
fn without_utf16(source: impl Read + Send + 'static) -> Box<dyn BufRead + Send> {
    Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)))
}

pub struct Blocks {
    source: Box<dyn BufRead + Send>,
    /// How many bytes a block has, unless it is the last or its one line is longer.
    size: usize,
    /// The start of a line, which the last block had no room for.
    carried: Vec<u8>,
    is_at_end: bool,
}

impl Blocks {
    pub fn new(source: impl Read + Send + 'static, size: usize) -> Self {
        Self { source: without_utf16(source), size, carried: Vec::new(), is_at_end: false }
    }

    /// The next block, which takes over the memory of a `used` one.
    pub fn next(&mut self, used: Option<Text>, budget: &Budget) -> Result<Option<Text>, LoadError> {
        if self.is_at_end {
            return Ok(None);
        }
        let mut bytes = used.map_or_else(|| BudgetVec::new(budget), |it| Ok(it.into_buffer()))?;
        bytes.spare(self.size)?;
        bytes.extend_from_slice(&self.carried)?;
        let mut searched = 0;
        let end = loop {
            let wanted = searched + self.size;
            while bytes.len() < wanted && !self.is_at_end {
                let most = wanted - bytes.len();
                self.is_at_end = !read_some(&mut self.source, &mut bytes, most, budget)?;
            }
            if self.is_at_end {
                break bytes.len();
            }
            // A carriage return at the very end may yet be followed by its line feed.
            let (new, last) = (&bytes[searched..], bytes.len() - searched - 1);
            match memrchr(b'\n', new).or_else(|| memrchr(b'\r', &new[..last])) {
                Some(at) => break searched + at + 1,
                None => searched = bytes.len(),
            }
        };
        self.carried.clear();
        self.carried.extend_from_slice(&bytes[end..]);
        bytes.truncate(end);
        Ok(Some(Text::decode(bytes, budget)?))
    }
}
