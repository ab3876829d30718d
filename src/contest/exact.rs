//! Reading a contest input with no leniency: single spaces, plain numbers, a line feed after every
//! line. It works on bytes, because the text layer would mend what this has to refuse.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::format::Fault;
use crate::format::text::quote;

/// How much of a line a fault needs from past its place.
const LOOK_AHEAD: usize = 256;

/// A place in an input. A copy keeps the place, for a fault that shows only later.
#[derive(Clone, Copy)]
pub struct StrictReader<'a> {
    input: &'a [u8],
    at: usize,
}

impl<'a> StrictReader<'a> {
    pub(super) fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0 }
    }

    /// Takes a line of numbers, each with its name and its limits.
    pub fn numbers<const N: usize>(
        &mut self,
        fields: [(&str, RangeInclusive<u64>); N],
    ) -> Result<[u64; N], Fault> {
        let mut numbers = [0; N];
        for (nth, (name, limits)) in fields.into_iter().enumerate() {
            numbers[nth] = self.number(name, limits, nth + 1 == N)?;
        }
        Ok(numbers)
    }

    /// Takes a number, and the space or the line end after it.
    pub fn number(
        &mut self,
        name: &str,
        limits: RangeInclusive<u64>,
        ends_line: bool,
    ) -> Result<u64, Fault> {
        let length = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let digits = str::from_utf8(&self.rest()[..length]).expect("digits are text");
        if digits.is_empty() {
            return Err(self.unexpected(name));
        }
        if digits.starts_with('0') && length > 1 {
            return Err(self.fault(format!("{name} has a leading zero")));
        }
        let number = digits.parse().ok().filter(|number| limits.contains(number));
        let number = number.ok_or_else(|| {
            let (least, most, found) = (limits.start(), limits.end(), quote(digits));
            self.fault(format!("{name} must be from {least} to {most}, not {found}"))
        })?;
        self.at += length;
        self.take(if ends_line { b'\n' } else { b' ' })?;
        Ok(number)
    }

    /// Takes a line of `width` symbols from `alphabet`. `check` may find fault with each.
    pub fn row(
        &mut self,
        width: u64,
        alphabet: &str,
        mut check: impl FnMut(u8) -> Result<(), String>,
    ) -> Result<(), Fault> {
        for _ in 0..width {
            let symbol = self.peek().filter(|symbol| alphabet.as_bytes().contains(symbol));
            let symbol = symbol.ok_or_else(|| self.unexpected(format!("one of `{alphabet}`")))?;
            check(symbol).map_err(|cause| self.fault(cause))?;
            self.at += 1;
        }
        self.take(b'\n')
    }

    #[cold]
    pub fn fault(&self, cause: impl Display) -> Fault {
        let before = &self.input[..self.at];
        let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let ahead = self.rest().iter().take(LOOK_AHEAD).take_while(|&&byte| byte != b'\n').count();
        let source = String::from_utf8_lossy(&self.input[start..self.at + ahead]);
        // All that has been taken is ASCII, so its bytes are columns.
        let (line, column) = (memchr::memchr_iter(b'\n', before).count() + 1, self.at - start + 1);
        Fault::new(&source, line, column, cause)
    }

    pub(super) fn finish(self) -> Result<(), Fault> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected(describe(None))))
    }

    fn take(&mut self, byte: u8) -> Result<(), Fault> {
        if self.peek() != Some(byte) {
            return Err(self.unexpected(describe(Some(byte))));
        }
        self.at += 1;
        Ok(())
    }

    fn unexpected(&self, wanted: impl Display) -> Fault {
        self.fault(format!("expected {wanted}, but found {}", describe(self.peek())))
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }
}

fn describe(byte: Option<u8>) -> String {
    match byte {
        None => "the end of the input".into(),
        Some(b'\n') => "a line end".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(byte)),
        Some(byte) => format!("the byte {byte:#04X}"),
    }
}
