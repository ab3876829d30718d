//! Reading a stream in blocks of whole lines, so that only one block is in memory at a time.

use std::io::{BufRead, Read};

use memchr::memrchr;

use super::decode::Text;
use super::load::{LoadError, read_some};
use super::stream::without_utf16;
use crate::search::{Budget, BudgetVec};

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
