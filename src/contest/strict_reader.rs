//! Reading a contest input with no leniency: single spaces, plain numbers, a line feed after every
//! line. It works on bytes, because `format::text` forgives what a validator must reject, such as
//! carriage returns and a byte order mark. On Windows a line may end with CRLF, as it does for testlib.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::format::Fault;
use crate::format::text::quote;

/// How many bytes of the line a fault quotes after the point of the error.
const CONTEXT_BYTES: usize = 256;

/// A cursor in an input. Copy it to report a fault at this point after reading further.
#[derive(Clone, Copy)]
pub struct StrictReader<'a> {
    input: &'a [u8],
    offset: usize,
    takes_crlf: bool,
}

impl<'a> StrictReader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, offset: 0, takes_crlf: cfg!(windows) }
    }

    /// Reads a line of numbers, each with its name and its limits.
    pub fn numbers<const N: usize>(
        &mut self,
        fields: [(&str, RangeInclusive<u64>); N],
    ) -> Result<[u64; N], Fault> {
        let mut numbers = [0; N];
        for (index, (name, limits)) in fields.into_iter().enumerate() {
            numbers[index] = self.number(name, limits, index + 1 == N)?;
        }
        Ok(numbers)
    }

    /// Reads a number, and the space or the line end after it.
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
            let (min, max, found) = (limits.start(), limits.end(), quote(digits));
            self.fault(format!("{name} must be from {min} to {max}, not {found}"))
        })?;
        self.offset += length;
        self.expect_byte(if ends_line { b'\n' } else { b' ' })?;
        Ok(number)
    }

    /// Reads a line of `width` symbols from `alphabet`. `check` may reject any of them.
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
            self.offset += 1;
        }
        self.expect_byte(b'\n')
    }

    /// An error at the cursor.
    #[cold]
    pub fn fault(&self, cause: impl Display) -> Fault {
        let before = &self.input[..self.offset];
        let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let ahead =
            self.rest().iter().take(CONTEXT_BYTES).take_while(|&&byte| byte != b'\n').count();
        let source = String::from_utf8_lossy(&self.input[start..self.offset + ahead]);
        // Everything read so far is ASCII, so each byte is one column.
        let (line, column) =
            (memchr::memchr_iter(b'\n', before).count() + 1, self.offset - start + 1);
        Fault::new(&source, line, column, cause)
    }

    /// Fails if any input is left.
    pub fn finish(self) -> Result<(), Fault> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected(describe(None))))
    }

    fn expect_byte(&mut self, byte: u8) -> Result<(), Fault> {
        if byte == b'\n' && self.takes_crlf && self.rest().starts_with(b"\r\n") {
            self.offset += 1;
        }
        if self.peek() != Some(byte) {
            return Err(self.unexpected(describe(Some(byte))));
        }
        self.offset += 1;
        Ok(())
    }

    fn unexpected(&self, wanted: impl Display) -> Fault {
        self.fault(format!("expected {wanted}, but found {}", describe(self.peek())))
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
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

#[cfg(test)]
mod tests {
    use super::*;

    fn reads(input: &str, takes_crlf: bool) -> bool {
        let mut reader = StrictReader { takes_crlf, ..StrictReader::new(input.as_bytes()) };
        let read = reader.numbers([("one", 0..=9), ("two", 0..=9)]);
        read.and_then(|_| reader.row(2, "ab", |_| Ok(()))).and_then(|()| reader.finish()).is_ok()
    }

    #[test]
    fn only_windows_takes_crlf_and_only_at_a_line_end() {
        assert!(reads("1 2\r\nab\r\n", true) && reads("1 2\nab\n", true));
        assert!(!reads("1 2\r\nab\r\n", false));
        for input in ["1 2\rab\r", "1\r 2\nab\n", "1 2\r\r\nab\n", "1 2\nab\r\n\r\n", "1 2\nab\r"] {
            assert!(!reads(input, true), "{input:?}");
        }
    }
}
