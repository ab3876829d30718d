//! A fast path for lines of numbers as programs write them: digits and single spaces.
//!
//! It returns `None` for anything else, and never reports an error. The caller then falls back on
//! the tolerant reader in `fields`.

use fearless_simd::{Level as Vectors, Simd, dispatch, prelude::*, u8x64};

use crate::platform::for_each_parallel;
use crate::search::{Budget, Stop};

/// Any number of this many digits fits in a word.
const MAX_DIGITS: usize = 19;
/// A line of fewer numbers isn't worth SIMD.
const LONG_LINE: usize = 16;

const NUMBERS_PER_TASK: usize = 1 << 16;

/// Lines of `width` numbers each, none of them over `most`.
pub struct NumberRows<'a> {
    pub text: &'a [u8],
    pub width: usize,
    pub most: u64,
}

impl NumberRows<'_> {
    /// Fills `numbers` from the lines at `start`, and gives the start of the next line.
    #[inline(always)]
    pub fn read(
        &self,
        start: usize,
        numbers: &mut [u64],
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        if numbers.len() <= NUMBERS_PER_TASK {
            return Ok(self.read_rows(start, numbers));
        }
        let (rows, mut next) = (NUMBERS_PER_TASK.div_ceil(self.width), start);
        let tasks = numbers.chunks_mut(rows * self.width).map(|task| {
            let (start, rest) = (next, &self.text[next..]);
            let end = memchr::memchr_iter(b'\n', rest).nth(task.len() / self.width - 1);
            next += end.map_or(rest.len(), |end| end + 1);
            (start, task)
        });
        let mut all_read = vec![true; budget.available_threads()];
        for_each_parallel(
            &mut all_read,
            tasks.take_while(|_| budget.poll().is_ok()),
            |all, (start, task)| {
                *all = *all && self.read_rows(start, task).is_some();
            },
        );
        budget.poll()?;
        Ok((!all_read.contains(&false)).then_some(next))
    }

    #[inline(always)]
    fn read_rows(&self, mut start: usize, mut numbers: &mut [u64]) -> Option<usize> {
        while let Some(row) = numbers.split_off_mut(..self.width) {
            start = line(self.text, start, row)?;
            row.iter().all(|&number| number <= self.most).then_some(())?;
        }
        Some(start)
    }
}

/// Fills `numbers` from the line at `start`, and gives the start of the next line.
#[inline(always)]
pub fn line(text: &[u8], start: usize, numbers: &mut [u64]) -> Option<usize> {
    let end = if numbers.len() < LONG_LINE {
        by_bytes(text, start, numbers)?
    } else {
        by_vectors(Vectors::new(), text, start, numbers)?
    };
    match text[end..] {
        [b'\n', ..] => Some(end + 1),
        [b'\r' | b' ', b'\n', ..] => Some(end + 2),
        _ => None,
    }
}

/// Gives the end of the last number.
#[inline(always)]
fn by_bytes(text: &[u8], mut at: usize, numbers: &mut [u64]) -> Option<usize> {
    for (nth, number) in numbers.iter_mut().enumerate() {
        if nth > 0 {
            at = (*text.get(at)? == b' ').then_some(at + 1)?;
        }
        let (start, mut value) = (at, 0u64);
        while let Some(digit @ b'0'..=b'9') = text.get(at) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            at += 1;
        }
        *number = (1..=MAX_DIGITS).contains(&(at - start)).then_some(value)?;
    }
    Some(at)
}

/// Like `by_bytes`, but it finds the separators in 64 bytes at once, so that numbers can be parsed
/// independently of each other.
#[inline(never)]
fn by_vectors(vectors: Vectors, text: &[u8], start: usize, numbers: &mut [u64]) -> Option<usize> {
    dispatch!(vectors, simd => by_blocks(simd, text, start, numbers))
}

#[inline(always)]
fn by_blocks<S: Simd>(
    simd: S,
    text: &[u8],
    mut start: usize,
    numbers: &mut [u64],
) -> Option<usize> {
    let (mut block, mut done) = (start, 0);
    while let Some(bytes) = text.get(block..block + 64) {
        let mut gaps = (u8x64::from_slice(simd, bytes) - b'0').simd_gt(9).to_bitmask();
        while gaps != 0 {
            let end = block + gaps.trailing_zeros() as usize;
            numbers[done] = number(text, start, end)?;
            done += 1;
            if done == numbers.len() {
                return Some(end);
            }
            start = (text[end] == b' ').then_some(end + 1)?;
            gaps &= gaps - 1;
        }
        block += 64;
    }
    by_bytes(text, start, &mut numbers[done..])
}

/// The value of `text[start..end]`, which is all digits.
#[inline(always)]
fn number(text: &[u8], start: usize, end: usize) -> Option<u64> {
    match text[..end].last_chunk() {
        Some(&last) if (1..=16).contains(&(end - start)) => {
            let ours = u128::MAX << (8 * (16 - (end - start)));
            let digits = u128::from_le_bytes(last) & ours & (u128::MAX / 0xFF * 0x0F);
            Some(eight_digits(digits as u64) * 100_000_000 + eight_digits((digits >> 64) as u64))
        }
        _ => {
            let mut number = [0];
            by_bytes(text, start, &mut number).map(|_| number[0])
        }
    }
}

/// Joins neighbouring digits, then pairs, then fours. The first digit is in the lowest byte.
#[inline(always)]
fn eight_digits(digits: u64) -> u64 {
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::format::text::{Layout, Line};

    #[test]
    fn rows_are_read_in_parallel_unless_any_is_irregular() {
        let expected: Vec<u64> = (0..3 * NUMBERS_PER_TASK as u64 + 12).collect();
        let line = |row: &[u64]| row.iter().map(|number| format!("{number} ")).collect::<String>();
        let read = |text: &str, width, most| {
            let (table, mut numbers) =
                (NumberRows { text: text.as_bytes(), width, most }, vec![0; expected.len()]);
            let end = table.read(0, &mut numbers, &Budget::new().threads(3)).unwrap();
            end.inspect(|_| assert!(numbers == expected))
        };
        for width in [1, 3, NUMBERS_PER_TASK + 4] {
            let text: String = expected.chunks(width).map(|row| line(row) + "\n").collect();
            assert_eq!(read(&format!("{text}7\n"), width, u64::MAX), Some(text.len()));
            assert_eq!(read(&text, width, 3 * NUMBERS_PER_TASK as u64), None);
            assert_eq!(read(&text[..text.len() / 2], width, u64::MAX), None);
            assert_eq!(read(&text.replace("99999 ", "9 9 "), width, u64::MAX), None);
        }
    }

    proptest! {
        #![proptest_config(crate::search::seeded(600))]

        #[test]
        fn every_path_reads_what_the_tolerant_reader_does(
            fields in prop::collection::vec(prop_oneof![60 => "[0-9]{1,19}", 1 => "[0-9 /:,x]{0,22}"], 1..40),
            (before, after) in (0..20usize, 0..70usize),
        ) {
            let line = fields.join(" ");
            let text = ["\n".repeat(before), line.clone(), "\n".repeat(after + 1)].concat();
            let (text, mut expected) = (text.as_bytes(), vec![0; fields.len()]);
            let end = by_bytes(text, before, &mut expected);
            for vectors in [Vectors::new(), Vectors::fallback()] {
                let mut numbers = vec![0; fields.len()];
                prop_assert_eq!(by_vectors(vectors, text, before, &mut numbers), end);
                prop_assert!(end.is_none() || numbers == expected);
            }
            let mut numbers = vec![0; fields.len()];
            let is_clean = fields.iter().all(|field| field.len() < 20 && field.parse::<u64>().is_ok());
            prop_assert!(!is_clean || end == Some(before + line.len()));
            if end == Some(before + line.len()) {
                Layout::default().numbers(Line::new(&line, 1), &mut numbers, u64::MAX, "").unwrap();
                prop_assert_eq!(numbers, expected);
            }
        }
    }
}
