//! From a line to its numbers or cells.

use std::fmt::Display;

use super::Line;
use crate::format::Fault;
use crate::model::plural;

/// How a level separates its fields. The size line sets it for all the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// Only where the size line uses commas can `1,000` mean two numbers.
    commas: bool,
    /// Tabs that indent the level, as opposed to those that follow an empty cell.
    indent_tabs: usize,
}

impl Layout {
    pub fn of(size_line: &Line) -> Self {
        Self { commas: size_line.text.contains(','), indent_tabs: tabs(size_line.indent()) }
    }

    /// For a level without a size line.
    pub fn without_commas(first_line: &Line) -> Self {
        Self { commas: false, ..Self::of(first_line) }
    }

    /// The fields of `line`. Runs of spaces separate them, and so does one tab, semicolon or comma.
    pub fn fields<'a>(self, line: Line<'a>) -> impl Iterator<Item = Result<&'a str, Fault>> {
        let ends_cell = move |byte| matches!(byte, b'\t' | b';') || (self.commas && byte == b',');
        let mut rest = line.text;
        let mut first_is_empty = tabs(line.indent()) > self.indent_tabs && rest.contains('\t');
        std::iter::from_fn(move || {
            let gap = |byte| byte == b' ' || ends_cell(byte);
            let length = rest.bytes().position(gap).unwrap_or(rest.len());
            if rest.is_empty() {
                return None;
            }
            if length == 0 || std::mem::take(&mut first_is_empty) {
                let fault = line.fault(std::mem::take(&mut rest), "a cell is empty");
                return Some(Err(fault));
            }
            let field = &rest[..length];
            rest = rest[length..].trim_start_matches(' ');
            if rest.bytes().next().is_some_and(ends_cell) {
                rest = rest[1..].trim_start_matches(' ');
            }
            Some(Ok(field))
        })
    }

    /// Fills `numbers` from a line that has exactly that many, none above `max`.
    pub fn numbers(
        self,
        line: Line,
        numbers: &mut [u64],
        max: u64,
        what: impl Display,
    ) -> Result<(), Fault> {
        let wanted = numbers.len();
        let miscount = || {
            let found = self.fields(line).count();
            format!("{what} should be {}, but this line has {found}", plural(wanted, "number"))
        };
        let has_cells = line.text.contains(['\t', ';']) || (self.commas && line.text.contains(','));
        let mut fields = self.fields(line);
        for number in numbers {
            let field = fields.next().ok_or_else(|| line.fault_at_end(miscount()))??;
            if has_cells && is_thousands(line.after(field)) {
                let fault = line.fault(field, "this cell could be one number or two");
                return Err(fault.with_help("leave out the space, or put a separator in its place"));
            }
            *number = whole_number(line, field, max)?;
        }
        fields.next().map_or(Ok(()), |extra| Err(line.fault(extra?, miscount())))
    }

    /// A fault at the `nth` field of `line`, from 0.
    pub fn fault(self, line: Line, nth: usize, cause: impl Display) -> Fault {
        line.fault(self.fields(line).nth(nth).and_then(Result::ok).unwrap_or(line.text), cause)
    }

    /// How many one-character cells `line` has.
    pub fn width(self, line: Line) -> usize {
        self.fields(line).flatten().map(|field| field.chars().count()).sum()
    }

    /// Reads a row of exactly `width` one-character cells. `read` gets each one's column and
    /// symbol, in upper case, and says what is wrong with it if anything is.
    #[inline]
    pub fn cells(
        self,
        line: Line,
        width: u32,
        mut read: impl FnMut(u32, char) -> Result<(), String>,
    ) -> Result<(), Fault> {
        let ragged = || {
            let found = plural(self.width(line), "cell");
            format!("this row has {found}, but it should have {width}")
        };
        let mut col = 0;
        for field in self.fields(line) {
            let field = field?;
            for (at, symbol) in field.char_indices() {
                let cell = if col < width {
                    read(col, symbol.to_ascii_uppercase())
                } else {
                    Err(ragged())
                };
                cell.map_err(|cause| line.fault(&field[at..], cause))?;
                col += 1;
            }
        }
        if col < width { Err(line.fault_at_end(ragged())) } else { Ok(()) }
    }
}

/// About how many fields a line has, up to `most`: enough to tell one kind of line from another.
pub fn field_count(line: Line, most: usize) -> usize {
    line.text.split([' ', '\t', ';', ',']).filter(|field| !field.is_empty()).take(most).count()
}

/// A user's text in a message, cut short if it is long.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Whether `rest` goes on with a group of digits, as a spreadsheet's `1 000` does.
fn is_thousands(rest: &str) -> bool {
    rest.strip_prefix(' ')
        .is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() == 3)
}

fn tabs(indent: &str) -> usize {
    indent.matches('\t').count()
}

fn whole_number(line: Line, field: &str, max: u64) -> Result<u64, Fault> {
    let digits = field.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(number) = field.parse().ok().filter(|&number| digits && number <= max) {
        return Ok(number);
    }
    let fault = |cause: &str| line.fault(field, format!("{} {cause}", quote(field)));
    let numeric = field.contains(|c: char| c.is_ascii_digit()) && field.parse::<f64>().is_ok();
    Err(if digits {
        fault(&format!("is too large: the most is {max}"))
    } else if numeric && field.starts_with('-') {
        fault("is negative")
    } else if numeric {
        fault("is not a whole number in plain digits")
    } else if field.contains(',') {
        fault("is not a whole number").with_help(
            "commas separate numbers only if the size line uses them, and never group digits",
        )
    } else {
        fault("is not a number")
    })
}
