//! Short forms of numbers, to fit in a cell.

/// A number in at most six characters: exact if it fits, or else truncated, as in `1.2e17`.
pub fn abbreviate(number: u64) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..=6 => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..2], length - 1),
    }
}
