//! From the cells of a board to a level, and back.

use std::fmt::Display;

use super::rows::{self, Row, Symbol};
use crate::format::Fault;
use crate::model::{Cell, CellSet, Move, Size, Warning, plural};
use crate::puzzles::chase::walkable;
use crate::puzzles::sokoban::rules::{Sokoban, State, enclosed};

/// Every symbol of a board as it stands. It has one player, but may be unplayable otherwise.
pub fn read_unchecked(rows: &[Row]) -> Result<Sokoban, Fault> {
    unchecked(rows, &rows::cells(rows)?)
}

fn unchecked(rows: &[Row], cells: &[Vec<Symbol>]) -> Result<Sokoban, Fault> {
    let size = Size::new(cells.len() as u32, cells.iter().map(Vec::len).max().unwrap_or(0) as u32);
    let all = |symbols: &str| {
        let has = |&cell: &Cell| written(cells, cell).is_some_and(|it| symbols.contains(it.symbol));
        CellSet::of(size, size.cells().filter(has))
    };
    let player = match Vec::from_iter(all("@+").iter())[..] {
        [] => return Err(whole_fault(rows, "the board has no player `@`")),
        [player] => player,
        [first, second, ..] => {
            let second = written(cells, second).expect("it has a symbol");
            return Err(second.fault(format!("a second player: the first is at {first}")));
        }
    };
    let (walls, start) = (all("#"), State { player, boxes: all("$*") });
    Ok(Sokoban { floor: enclosed(&walls), walls, goals: all(".*+"), start })
}

fn written<'a>(cells: &[Vec<Symbol<'a>>], cell: Cell) -> Option<Symbol<'a>> {
    cells[cell.row as usize].get(cell.col as usize).copied()
}

fn whole_fault(rows: &[Row], cause: impl Display) -> Fault {
    rows[0].fault(rows[0].text.len() - rows[0].text.trim_start().len(), cause)
}

/// Boxes and goals outside the walls are decoration. So are those in a sealed room, if only then
/// the numbers of the two agree.
pub fn read(rows: &[Row]) -> Result<(Sokoban, Vec<Warning>), Fault> {
    let cells = rows::cells(rows)?;
    let Sokoban { walls, floor: enclosed, goals, start: State { player, boxes } } =
        unchecked(rows, &cells)?;
    let (size, all) = (walls.size(), [boxes, goals]);
    let reachable = walkable(size, player, |cell, mv| !walls.contains(cell.moved(mv)));
    if !enclosed.contains(player) {
        return Err(open_fault(gap(&walls, player), &cells));
    }

    let within = |area: &CellSet| {
        all.each_ref().map(|it| CellSet::of(size, it.iter().filter(|&it| area.contains(it))))
    };
    let (mut pieces, mut warnings) = (within(&enclosed), Vec::new());
    let [boxes, goals] = pieces.each_ref().map(CellSet::count);
    if boxes != goals {
        let is_loose = |cell| written(&cells, cell).filter(|it| "$.".contains(it.symbol));
        let sealed = enclosed.iter().filter(|&it| !reachable.contains(it)).find_map(is_loose);
        pieces = within(&reachable);
        let is_even = pieces[0].count() == pieces[1].count() && pieces[0].count() > 0;
        let Some(sealed) = sealed.filter(|_| is_even) else {
            let boxes = plural(boxes, "box");
            let fault =
                whole_fault(rows, format!("the board has {boxes} but {}", plural(goals, "goal")));
            return Err(fault.with_help("it needs as many of one as of the other"));
        };
        let message = "the boxes and goals that walls keep the player from are taken as decoration";
        warnings.push(Warning::new(sealed.line(), message));
    }
    let [boxes, goals] = pieces;
    Ok((Sokoban { walls, floor: enclosed, goals, start: State { player, boxes } }, warnings))
}

/// The nearest cell to the player that doesn't have a wall somewhere in each direction. That is
/// at or beside the gap in the walls.
fn gap(walls: &CellSet, player: Cell) -> Cell {
    let size = walls.size();
    let ray = |cell, mv| std::iter::successors(Some(cell), move |&it| size.step(it, mv));
    let sees_out = |cell, mv| ray(cell, mv).all(|it| !walls.contains(it));
    let (mut queue, mut seen) = (vec![player], CellSet::of(size, [player]));
    for next in 0.. {
        let cell = queue[next];
        if let Some(mv) = Move::STEPS.into_iter().find(|&mv| sees_out(cell, mv)) {
            let beside_wall = |it: &Cell| size.neighbours(*it).any(|it| walls.contains(it));
            return ray(cell, mv).filter(beside_wall).last().unwrap_or(cell);
        }
        queue.extend(size.neighbours(cell).filter(|&it| !walls.contains(it) && seen.insert(it)));
    }
    unreachable!("the player can walk to an edge")
}

fn open_fault(gap: Cell, cells: &[Vec<Symbol>]) -> Fault {
    // The gap may lie past the end of a short row.
    let before = cells[..=gap.row as usize].iter().rev().chain(cells).find(|row| !row.is_empty());
    let row = before.expect("the player is in some row");
    let nearest = row[(gap.col as usize).min(row.len() - 1)];
    let fault = nearest.fault(format!("the board is open: the player can walk out at {gap}"));
    fault.with_help("close the gap with a wall `#`")
}

pub fn write(level: &Sokoban) -> String {
    let (size, State { player, boxes }) = (level.size(), &level.start);
    let symbol = |cell| match (level.goals.contains(cell), boxes.contains(cell), cell == *player) {
        _ if level.walls.contains(cell) => '#',
        (true, true, _) => '*',
        (true, _, true) => '+',
        (true, ..) => '.',
        (_, true, _) => '$',
        (.., true) => '@',
        _ => ' ',
    };
    let row = |row| String::from_iter((0..size.cols).map(|col| symbol(Cell::new(row, col))));
    (0..size.rows).map(|nth| write_row(&row(nth))).collect()
}

/// A blank line would end the board, so an empty row gets a floor symbol.
pub fn write_row(row: &str) -> String {
    format!("{}\n", if row.trim().is_empty() { "-" } else { row.trim_end() })
}
