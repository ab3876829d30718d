//! From bytes to text.

use std::ops::Deref;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::load::{LoadError, load};
use crate::search::{Budget, BudgetVec, Stop};

/// Non-breaking spaces, and the byte order marks that joining files leaves inside one.
const ODD_SPACES: [&str; 4] = ["\u{A0}", "\u{2007}", "\u{202F}", "\u{FEFF}"];

/// A whole file as UTF-8, held in a budget's memory.
pub struct Text(BudgetVec<u8>);

impl Text {
    pub fn new(bytes: &[u8], budget: &Budget) -> Result<Self, Stop> {
        let mut copy = BudgetVec::with_capacity(bytes.len(), budget)?;
        copy.extend_from_slice(bytes)?;
        Self::decode(copy, budget)
    }

    pub fn decode(bytes: BudgetVec<u8>, budget: &Budget) -> Result<Self, Stop> {
        // Level files are promised to open in these encodings even without a byte order mark, and
        // no crate tells all four apart. A mark overrides this choice.
        let encoding = match unmarked_utf16(&bytes) {
            Some(encoding) => encoding,
            None if bytes.is_ascii() => return Ok(Self(bytes)),
            None if str::from_utf8(&bytes).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoder = decoder.encoding(Some(encoding)).bom_override(true).build(&*bytes);
        match load(decoder, bytes.len() + 64, budget) {
            Ok(text) => Ok(Self(with_plain_spaces(text))),
            Err(LoadError::Stopped(stop)) => Err(stop),
            Err(LoadError::Io(error)) => unreachable!("reading from memory failed: {error}"),
        }
    }

    /// Its memory, emptied for another text.
    #[cfg(feature = "cli")]
    pub(super) fn into_buffer(mut self) -> BudgetVec<u8> {
        self.0.clear();
        self.0
    }
}

pub(super) fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Works in place, since a file may take most of the memory.
fn with_plain_spaces(mut text: BudgetVec<u8>) -> BudgetVec<u8> {
    let (mut read, mut written) = (0, 0);
    while let rest @ &[byte, ..] = &text[read..] {
        let odd =
            ODD_SPACES.iter().find(|odd| !byte.is_ascii() && rest.starts_with(odd.as_bytes()));
        text[written] = if odd.is_some() { b' ' } else { byte };
        (read, written) = (read + odd.map_or(1, |odd| odd.len()), written + 1);
    }
    text.truncate(written);
    text
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `decode` keeps either ASCII, or a decoder's UTF-8 with whole characters replaced.
        // Checking here instead would read the entire file once for each of its levels.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}
