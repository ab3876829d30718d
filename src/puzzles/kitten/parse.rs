//! Reading and writing a kitten board.

use super::rules::{Kitten, Options, State};

use crate::format::text::{Layout, Line, Lines};
use crate::format::{Fault, Settings};
use crate::model::{Cell, CellSet, Size, plural};

const MAX_SIDE: u64 = 4096;

/// Whether `body` looks like a kitten board, even a faulty one.
pub fn detect(mut body: Lines) -> bool {
    let has_size_line = body.peek().is_some_and(|line| line.starts_with_number());
    let Some(row) = body.clone().nth(usize::from(has_size_line)) else { return false };
    let is_row =
        row.text.contains(['.', '#', '@', 'C', 'c', 'K', 'k']) && !row.starts_with_number();
    let is_maze_drawing = row.text.matches(['+', '-', '|']).nth(1).is_some();
    // A first row of nothing but walls could also be the top of a maze.
    let is_all_walls = row.text.bytes().all(|byte| byte == b'#');
    let mut has_cat_or_dog = || body.any(|line| line.text.contains(['C', 'c', '@']));
    is_row && (has_size_line || !is_maze_drawing && (!is_all_walls || has_cat_or_dog()))
}

pub fn read(mut body: Lines, settings: &Settings) -> Result<Kitten, Fault> {
    let (layout, size) = read_size(&mut body)?;
    let first_row = body.clone().expect("its first row")?;
    let mut walls = CellSet::new(size);
    let (mut cat, mut kitten, mut dog) = (None, None, None);
    for row in 0..size.rows {
        let line = body.expect(format_args!("row {} of {}", row + 1, size.rows))?;
        layout.cells(line, size.cols, |col, symbol| {
            let cell = Cell::new(row, col);
            let (piece, name) = match symbol {
                '.' | '#' => {
                    walls.set(cell, symbol == '#');
                    return Ok(());
                }
                'C' => (&mut cat, "cat"),
                'K' => (&mut kitten, "kitten"),
                '@' => (&mut dog, "dog"),
                _ => return Err(format!("{symbol:?} is none of the symbols # . C K @")),
            };
            let earlier = piece.replace(cell);
            earlier.map_or(Ok(()), |at| Err(format!("a second {name}: the first is at {at}")))
        })?;
    }
    body.finish(format_args!("the {} that its size line gives", plural(size.rows, "row")))?;
    let kitten = kitten.ok_or_else(|| first_row.fault_at_start("the board has no kitten `K`"))?;
    // The 1×1 board `K` has no room for a cat, and the contest counts it as already won.
    let cat = cat.or((size.area() == 1).then_some(kitten));
    let cat = cat.ok_or_else(|| first_row.fault_at_start("the board has no cat `C`"))?;
    Ok(Kitten { walls, kitten, start: State { cat, dog }, options: Options::new(settings) })
}

/// Consumes the size line if there is one, or else measures the rows.
fn read_size(body: &mut Lines) -> Result<(Layout, Size), Fault> {
    let first = body.clone().expect("its board")?;
    let (layout, mut sides) = (Layout::of(&first), [0; 2]);
    if first.starts_with_number() {
        body.next();
        layout.numbers(first, &mut sides, u64::MAX, "the size line, rows and columns,")?;
        return Ok((layout, checked_size(first, sides)?));
    }
    let layout = Layout::without_commas(&first);
    sides = [body.clone().count() as u64, layout.width(first) as u64];
    Ok((layout, checked_size(first, sides)?))
}

fn checked_size(line: Line, [rows, cols]: [u64; 2]) -> Result<Size, Fault> {
    if [rows, cols].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Ok(Size::new(rows as u32, cols as u32));
    }
    let limits = format!("1×1 to {MAX_SIDE}×{MAX_SIDE}");
    Err(line.fault_at_start(format!("the board is {rows}×{cols}, outside the limits of {limits}")))
}

pub fn write(level: &Kitten) -> String {
    let size = level.size();
    let mut text = format!("{} {}\n", size.rows, size.cols);
    for cell in size.cells() {
        text.push(match cell {
            _ if cell == level.kitten => 'K',
            _ if cell == level.start.cat => 'C',
            _ if Some(cell) == level.start.dog => '@',
            _ if level.walls.contains(cell) => '#',
            _ => '.',
        });
        text.extend((cell.col + 1 == size.cols).then_some('\n'));
    }
    text
}
