//! A quick reader for lines of numbers as programs write them: digits and single spaces.
//!
//! It declines anything else, and never reports an error. The tolerant reader has the last word.

/// Fills `numbers` from the line at the start of `bytes`, and gives its length with its line break.
#[inline(always)]
pub fn line(bytes: &[u8], numbers: &mut [u64]) -> Option<usize> {
    let (mut at, last) = (0, numbers.len().checked_sub(1)?);
    for (nth, number) in numbers.iter_mut().enumerate() {
        let start = at;
        *number = 0;
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            *number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            at += 1;
        }
        if !(1..=19).contains(&(at - start)) || (nth < last && bytes.get(at) != Some(&b' ')) {
            return None;
        }
        at += usize::from(nth < last);
    }
    match bytes[at..] {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] | [b' ', b'\n', ..] => Some(at + 2),
        _ => None,
    }
}
