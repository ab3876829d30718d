//! Reading and writing a fishy level.

use super::rules::{Fishy, Options, State};
use crate::format::text::{Layout, Line, Lines, field_count};
use crate::format::{Fault, Settings};
use crate::model::{Cell, plural};

pub const MAX_SIDE: u64 = 64;

/// Whether `body` looks like a fishy level: two lines of two numbers, then a row of cells.
pub fn detect(mut body: Lines) -> bool {
    let is_pair = |line: Line| line.starts_with_number() && field_count(line, 3) == 2;
    let is_row = |line: Line| {
        let is_cells = line.text.chars().all(|symbol| "01.Oo*# \t,;".contains(symbol));
        is_cells || field_count(line, 2) == 1
    };
    body.next().is_some_and(is_pair)
        && body.next().is_some_and(is_pair)
        && body.next().is_none_or(is_row)
}

pub fn read(mut body: Lines, settings: &Settings) -> Result<Fishy, Fault> {
    let options = Options::new(settings);
    let size_line = body.expect("its size line")?;
    let (layout, mut numbers) = (Layout::of(&size_line), [0; 2]);
    layout.numbers(size_line, &mut numbers, u64::MAX, "the size line (side and days)")?;
    let [side, written_days] = numbers;
    if !(1..=MAX_SIDE).contains(&side) {
        let cause = format!("the board's side is {side}, outside the limits of 1 to {MAX_SIDE}");
        return Err(size_line.fault_at_start(cause));
    }
    let side = side as u32;
    let urchin = read_urchin(body.expect("the urchin's position")?, layout, side, options.origin)?;
    let fish = read_board(&mut body, layout, side, "start")?;
    let target = read_board(&mut body, layout, side, "target")?;
    body.finish(format_args!("the {} of its target", plural(side, "row")))?;
    Ok(Fishy { start: State { fish, urchin }, target, written_days, options })
}

fn read_urchin(line: Line, layout: Layout, side: u32, origin: u32) -> Result<Cell, Fault> {
    let mut coordinates = [0; 2];
    layout.numbers(line, &mut coordinates, u64::MAX, "the urchin's position (row and column)")?;
    let counted_from = |origin: u32| u64::from(origin)..u64::from(origin + side);
    let Some(off_board) =
        coordinates.iter().position(|number| !counted_from(origin).contains(number))
    else {
        return Ok(Cell::new(coordinates[0] as u32 - origin, coordinates[1] as u32 - origin));
    };
    let last = origin + side - 1;
    let cause = format!("the urchin is off the board: rows and columns go from {origin} to {last}");
    let (fault, other) = (layout.fault(line, off_board, cause), 1 - origin);
    Err(if coordinates.iter().all(|number| counted_from(other).contains(number)) {
        fault
            .with_help(format!("if the file counts from {other}, use the header `origin: {other}`"))
    } else {
        fault
    })
}

fn read_board(body: &mut Lines, layout: Layout, side: u32, name: &str) -> Result<Vec<u64>, Fault> {
    let read_row = |row: u32| {
        let (line, mut fish) = (body.expect(format_args!("row {row} of the {name}"))?, 0);
        layout.cells(line, side, |col, symbol| {
            match symbol {
                '1' | 'O' | '*' | '#' => fish |= 1 << col,
                '0' | '.' => {}
                _ => return Err(format!("{symbol:?} is neither a fish (1 O * #) nor water (0 .)")),
            }
            Ok(())
        })?;
        Ok(fish)
    };
    (1..=side).map(read_row).collect()
}

pub fn write(level: &Fishy) -> String {
    let (side, origin, urchin) = (level.side(), level.options.origin, level.start.urchin);
    let (row, col) = (urchin.row + origin, urchin.col + origin);
    let mut text = format!("{side} {}\n{row} {col}\n", level.written_days);
    for fish in level.start.fish.iter().chain(&level.target) {
        text.extend((0..side).map(|col| if fish >> col & 1 == 1 { '1' } else { '0' }));
        text.push('\n');
    }
    text
}
