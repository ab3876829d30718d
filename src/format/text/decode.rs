//! From bytes to text.

use std::io::{self, ErrorKind, Read};
use std::ops::Deref;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::search::{Budget, BudgetVec, Stop};

/// Non-breaking spaces, and the byte order marks that joining files leaves inside one.
const ODD_SPACES: [char; 4] = ['\u{A0}', '\u{2007}', '\u{202F}', '\u{FEFF}'];
const READ_SIZE: usize = 4 << 20;

/// A whole file as UTF-8, held in a budget's memory.
pub struct Text(BudgetVec<u8>);

#[derive(Debug)]
pub enum LoadError {
    Io(io::Error),
    Stopped(Stop),
}

impl Text {
    /// Reads all of `source`, which is likely to hold `expected` bytes.
    pub fn load(
        mut source: impl Read,
        expected: usize,
        budget: &Budget,
    ) -> Result<Self, LoadError> {
        let stopped = LoadError::Stopped;
        let mut bytes =
            BudgetVec::with_capacity(expected.max(1 << 12) + 1, budget).map_err(stopped)?;
        loop {
            budget.poll().map_err(stopped)?;
            let spare = bytes.spare(1).map_err(stopped)?;
            let room = spare.len().min(READ_SIZE);
            match source.read(&mut spare[..room]) {
                Ok(0) => return Self::decode(bytes, budget).map_err(stopped),
                Ok(count) => bytes.keep(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(LoadError::Io(error)),
            }
        }
    }

    pub fn new(bytes: &[u8], budget: &Budget) -> Result<Self, Stop> {
        let mut copy = BudgetVec::with_capacity(bytes.len(), budget)?;
        copy.spare(bytes.len())?.copy_from_slice(bytes);
        copy.keep(bytes.len());
        Self::decode(copy, budget)
    }

    fn decode(bytes: BudgetVec<u8>, budget: &Budget) -> Result<Self, Stop> {
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| match *bytes {
            [1..=127, 0, ..] => (UTF_16LE, 0),
            [0, 1..=127, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        if encoding == UTF_8 && bytes.is_ascii() {
            return Ok(Self(bytes));
        }
        // What Notepad calls ANSI. Boards are ASCII in it too, so only a title could come out wrong.
        let is_ansi = encoding == UTF_8 && mark == 0 && str::from_utf8(&bytes).is_err();
        let encoding = if is_ansi { WINDOWS_1252 } else { encoding };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut text = BudgetVec::with_capacity(bytes.len() + 64, budget)?;
        let (mut rest, mut piece) = (&bytes[mark..], String::with_capacity(1 << 14));
        loop {
            budget.poll()?;
            piece.clear();
            let (result, read, _) = decoder.decode_to_string(rest, &mut piece, true);
            rest = &rest[read..];
            let plain = if piece.is_ascii() { &piece } else { &piece.replace(ODD_SPACES, " ") };
            text.spare(plain.len())?[..plain.len()].copy_from_slice(plain.as_bytes());
            text.keep(plain.len());
            if result == encoding_rs::CoderResult::InputEmpty {
                return Ok(Self(text));
            }
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `decode` keeps only ASCII or whole strings. Checking here instead would read the
        // entire file once for each of its levels.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}
