//! Reading and writing a colonizers case.

use std::fmt::Write;

use super::rules::{Colonizers, Options};
use crate::format::text::{Layout, Line, Lines, field_count};
use crate::format::{Fault, ReadError, Settings};
use crate::model::{Cell, Size, plural};
use crate::search::Budget;

const MAX_CELLS: u64 = 4096 * 4096;
pub const MAX_STRENGTH: u64 = 10u64.pow(18);

/// Whether `body` looks like colonizers cases, with or without the number of cases first.
pub fn detect(mut body: Lines) -> bool {
    let Some(first) = body.next().filter(Line::starts_with_number) else { return false };
    let second = body.next();
    match (field_count(first, 3), second) {
        (1, _) => second.is_none_or(|line| line.starts_with_number()),
        (_, None) => false,
        // Two numbers under the size could also be the position of fishy's urchin.
        (_, Some(row)) if field_count(row, 3) == 2 => {
            let two_columns = parse_sides(first).is_some_and(|[_, cols]| cols == 2);
            let is_big = |line: Line| line.text.contains(|digit| ('2'..='9').contains(&digit));
            two_columns || body.next().is_some_and(|line| field_count(line, 2) > 1 && is_big(line))
        }
        (_, Some(row)) => row.starts_with_number(),
    }
}

/// Skips a case without reading its strengths, so that a fault in it doesn't affect later cases.
pub fn skip_case(body: &mut Lines) {
    let has_fields =
        |line: Option<Line>, fields| line.is_some_and(|line| field_count(line, 5) == fields);
    let rows = body.next().and_then(parse_sides).and_then(|[rows, _]| usize::try_from(rows).ok());
    let mut as_declared = body.clone();
    if has_fields(rows.and_then(|rows| as_declared.nth(rows)), 4)
        && !has_fields(as_declared.peek(), 4)
    {
        *body = as_declared;
        return;
    }
    // The size line is wrong, so look for the end of the case: only there is a line of four numbers
    // followed by a line of two.
    while let Some(line) = body.next() {
        if has_fields(Some(line), 4) && has_fields(body.peek(), 2) {
            break;
        }
    }
}

fn parse_sides(size_line: Line) -> Option<[u64; 2]> {
    let mut sides = [0; 2];
    Layout::of(&size_line).numbers(size_line, &mut sides, u64::MAX, "").ok().map(|()| sides)
}

pub fn read(
    mut case: Lines,
    settings: &Settings,
    budget: &Budget,
) -> Result<Colonizers, ReadError> {
    let mut level = Colonizers::empty(Options::new(settings), budget)?;
    read_into(&mut level, &mut case, budget)?;
    case.finish(format_args!("its {} and the positions", plural(level.size.rows, "row")))?;
    Ok(level)
}

/// Takes one case from `body`, reusing the memory of `level`.
///
/// Each part is first tried on a fast path for "clean" text, as a program would write it. If that
/// fails, it is read again by the lenient parser, which also reports faults.
#[inline(always)]
pub fn read_into(
    level: &mut Colonizers,
    body: &mut Lines,
    budget: &Budget,
) -> Result<(), ReadError> {
    let (size, layout) = read_size(body)?;
    level.size = size;
    level.strengths.clear();
    // A strength takes at least two bytes of text. Checking that first stops a false size line from
    // allocating far more memory than the file's length.
    let is_clean = 2 * size.area() <= body.rest().len() && {
        let strengths = &mut level.strengths.spare(size.area())?[..size.area()];
        body.take_plain_rows(strengths, size, MAX_STRENGTH, budget)?
    };
    if !is_clean {
        read_rows_leniently(level, body, layout, budget)?;
    }
    level.strengths.keep(size.area());
    [level.start, level.mine] = read_start_and_mine(body, size, layout)?;
    Ok(())
}

/// The lenient path. It writes into the spare capacity of `level.strengths`, and allocates only as
/// many rows as the remaining text could hold.
#[cold]
fn read_rows_leniently(
    level: &mut Colonizers,
    body: &mut Lines,
    layout: Layout,
    budget: &Budget,
) -> Result<(), ReadError> {
    let (rows, width) = (level.size.rows as usize, level.size.cols as usize);
    if width > body.rest().len() {
        let line = body.expect("its first row")?;
        let found = plural(layout.fields(line).count(), "number");
        let cause = format!("this row has {found}, but it should have {width}");
        return Err(line.fault_at_end(cause).into());
    }
    let possible_rows = (body.rest().len() / (2 * width) + 1).min(rows);
    let strengths = level.strengths.spare(possible_rows * width)?;
    for (nth, row) in strengths.chunks_exact_mut(width).take(possible_rows).enumerate() {
        budget.poll_periodically((nth + 1) * width.next_power_of_two())?;
        let what = format_args!("row {} of {rows}", nth + 1);
        layout.numbers(body.expect(what)?, row, MAX_STRENGTH, what)?;
    }
    if possible_rows < rows {
        let cause = format!("the level ends before row {} of {rows}", possible_rows + 1);
        return Err(body.fault_at_end(cause).into());
    }
    Ok(())
}

#[inline(always)]
fn read_size(body: &mut Lines) -> Result<(Size, Layout), Fault> {
    let size = |[rows, cols]: [u64; 2]| {
        let fits = rows.checked_mul(cols).is_some_and(|cells| (1..=MAX_CELLS).contains(&cells));
        fits.then(|| Size::new(rows as u32, cols as u32))
    };
    let (mut sides, before) = ([0; 2], body.clone());
    if let Some(size) = body.take_plain_numbers(&mut sides).then(|| size(sides)).flatten() {
        return Ok((size, Layout::default()));
    }
    *body = before;
    let line = body.expect("its size line")?;
    let layout = Layout::of(&line);
    layout.numbers(line, &mut sides, u64::MAX, "the size line (rows and columns)")?;
    let [rows, cols] = sides;
    let cause =
        || format!("the board is {rows}×{cols}, outside the limits of 1 to {MAX_CELLS} cells");
    Ok((size(sides).ok_or_else(|| line.fault_at_start(cause()))?, layout))
}

/// Reads the cells of the start and the mine.
#[inline(always)]
fn read_start_and_mine(body: &mut Lines, size: Size, layout: Layout) -> Result<[Cell; 2], Fault> {
    let sides = [size.rows, size.cols];
    let first_off_board = |coordinates: &[u64; 4]| {
        (0..4).find(|&nth| !(1..=u64::from(sides[nth % 2])).contains(&coordinates[nth]))
    };
    let (mut coordinates, before) = ([0; 4], body.clone());
    if !body.take_plain_numbers(&mut coordinates) || first_off_board(&coordinates).is_some() {
        *body = before;
        let line = body.expect("the positions of the start and the mine")?;
        let what = format_args!("after {}, the start and the mine", plural(size.rows, "row"));
        layout.numbers(line, &mut coordinates, u64::MAX, what)?;
        if let Some(nth) = first_off_board(&coordinates) {
            let (piece, side) = (["start", "mine"][nth / 2], ["rows", "columns"][nth % 2]);
            let cause =
                format!("the {piece} is off the board: {side} go from 1 to {}", sides[nth % 2]);
            return Err(layout.fault(line, nth, cause));
        }
    }
    let cell = |nth: usize| Cell::new(coordinates[nth] as u32 - 1, coordinates[nth + 1] as u32 - 1);
    Ok([cell(0), cell(2)])
}

/// Writes the level as a contest input of one case.
pub fn write(level: &Colonizers) -> String {
    let (size, start, mine) = (level.size, level.start, level.mine);
    let mut text = format!("1\n{} {}\n", size.rows, size.cols);
    for cell in size.cells() {
        let gap = if cell.col + 1 == size.cols { '\n' } else { ' ' };
        write!(text, "{}{gap}", level.strength_at(cell)).expect("a string takes any text");
    }
    text + &format!("{} {} {} {}\n", start.row + 1, start.col + 1, mine.row + 1, mine.col + 1)
}
