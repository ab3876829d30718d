//! Reading and writing the drawing of a maze.
//!
//! Lines and columns alternate between edges and cells, so a cell's symbol is at an odd line and an
//! odd column, counting from 0.

use super::margin::{self, MAX_MARGIN, Trimmed};
use super::rules::{Chaser, Edge, MAX_CHASERS, MAX_SIDE, Maze};

use crate::format::text::{Line, Lines};
use crate::format::{Fault, Settings};
use crate::model::{Cell, Move, Size};

/// Whether `body` looks like a maze, even a faulty one.
pub fn detect(mut body: Lines) -> bool {
    let Some(top) = body.next().filter(|line| !line.starts_with_number()) else { return false };
    let is_wall = top.text.chars().skip(1).step_by(2).all(|edge| "#EeXx".contains(edge));
    let mut has_hero = || body.any(|line| line.text.contains(['T', 't', '*']));
    top.text.matches(['+', '-', '|']).nth(1).is_some() || (is_wall && has_hero())
}

/// The most lines or columns that a drawing can have.
const MAX_EXTENT: usize = 2 * MAX_SIDE as usize + 1 + MAX_MARGIN;

/// A drawing is taken to have its exit outside only if it can't be read as it stands.
pub fn read(body: Lines, settings: &Settings) -> Result<Maze, Fault> {
    body.clone().expect("its drawing")?;
    let lines: Vec<_> = body.take(MAX_EXTENT + 1).collect();
    let fault = match read_drawing(&lines, None, settings) {
        Ok(maze) => return Ok(maze),
        Err(fault) => fault,
    };
    if lines.len() > MAX_EXTENT
        || lines.iter().any(|line| line.indent().len() + line.text.len() > 8 * MAX_EXTENT)
    {
        return Err(fault);
    }
    // A drawing of the wrong shape is explained better once its margin is off.
    let mut best_fault = measure(&lines).is_ok().then(|| fault.clone());
    for Trimmed { lines, gap } in margin::trimmings(&lines) {
        match read_drawing(&lines, Some(gap), settings) {
            Ok(maze) => return Ok(maze),
            Err(fault) => _ = best_fault.get_or_insert(fault),
        }
    }
    Err(best_fault.unwrap_or(fault))
}

/// `gap` is the line and column of a gap in the outer wall that leads to the exit.
fn read_drawing(
    lines: &[Line],
    gap: Option<(usize, usize)>,
    settings: &Settings,
) -> Result<Maze, Fault> {
    let (top, size) = (lines[0], measure(lines)?);
    let mut builder = MazeBuilder { maze: Maze::empty(size), hero: None, exit: None };
    for (y, line) in lines.iter().enumerate() {
        for (x, (at, symbol)) in line.text.char_indices().enumerate() {
            let symbol = if gap == Some((y, x)) { 'E' } else { symbol.to_ascii_uppercase() };
            let read = builder.read_symbol(y as u32, x as u32, symbol);
            read.map_err(|cause| line.fault(&line.text[at..], cause))?;
        }
    }
    for (name, symbol) in [("exit", 'E'), ("key", 'K'), ("trap", 'O')] {
        for setting in settings.all(name) {
            let cell = setting.cell().filter(|&cell| size.contains(cell));
            let cell = cell.ok_or_else(|| format!("the {name} is off the {size} board"));
            let place = || setting.place.clone().unwrap_or_else(|| top.fault_at_start(""));
            cell.and_then(|cell| builder.read_cell(cell, symbol))
                .map_err(|cause| place().with_cause(cause))?;
        }
    }
    let MazeBuilder { mut maze, hero, exit } = builder;
    maze.start.hero = hero.ok_or_else(|| top.fault_at_start("the maze has no hero `T`"))?;
    maze.exit = exit.ok_or_else(|| {
        let help = "if a piece covers it, give its place in the header, as in `exit: 1,4`";
        top.fault_at_start("the maze has no exit `E`").with_help(help)
    })?;
    Ok(maze)
}

/// The maze's size in cells, if the drawing is a rectangle of a possible size.
fn measure(lines: &[Line]) -> Result<Size, Fault> {
    let top = lines[0];
    let (width, mut height, mut bottom) = (top.text.chars().count(), 0, top);
    let too_big = || format!("a maze has at most {MAX_SIDE}×{MAX_SIDE} cells");
    if width / 2 > MAX_SIDE as usize {
        return Err(top.fault_at_start(too_big()));
    }
    if width < 3 || width.is_multiple_of(2) {
        return Err(
            top.fault_at_end("the top wall should alternate corners and edges, like `+-+-+`")
        );
    }
    for &line in lines {
        let found = line.text.chars().count();
        if found != width {
            let cause =
                format!("this line is {found} characters wide, but the top wall is {width}");
            return Err(line.fault_at_end(cause).with_help("the outer wall must be whole"));
        }
        (height, bottom) = (height + 1, line);
        if height / 2 > MAX_SIDE {
            return Err(line.fault_at_start(too_big()));
        }
    }
    if height < 3 || height.is_multiple_of(2) {
        let cause =
            "the drawing should alternate lines of edges and lines of cells, and end with a wall";
        return Err(bottom.fault_at_end(cause));
    }
    Ok(Size::new(height / 2, width as u32 / 2))
}

struct MazeBuilder {
    maze: Maze,
    hero: Option<Cell>,
    exit: Option<Cell>,
}

impl MazeBuilder {
    /// Reads the symbol at line `y` and column `x` of the drawing.
    fn read_symbol(&mut self, y: u32, x: u32, symbol: char) -> Result<(), String> {
        let Size { rows, cols } = self.maze.size;
        let outer = y == 0 || x == 0 || y == 2 * rows || x == 2 * cols;
        let cell = Cell::new((y / 2).min(rows - 1), (x / 2).min(cols - 1));
        let edge = match (y % 2, x % 2, symbol) {
            (1, 1, _) => return self.read_cell(cell, symbol),
            (0, 0, ' ') if outer => return Err("a corner of the outer wall is missing".into()),
            (0, 0, _) => return Ok(()),
            (.., '-' | '|' | '#') if outer => return Ok(()),
            (.., 'E' | 'X') if outer => return self.read_cell(cell, symbol),
            _ if outer => {
                return Err(format!("the outer wall must be whole, but has {symbol:?} here"));
            }
            (.., ' ') => Edge::Open,
            (.., '-' | '|' | '#') => Edge::Wall,
            (.., '=') => Edge::ClosedGate,
            (.., ':') => Edge::OpenGate,
            _ => {
                return Err(format!(
                    "{symbol:?} is on an edge, where only - | # = : and space can be"
                ));
            }
        };
        self.maze.set_edge(cell, if y.is_multiple_of(2) { Move::Up } else { Move::Left }, edge);
        Ok(())
    }

    fn read_cell(&mut self, cell: Cell, symbol: char) -> Result<(), String> {
        let set_once = |piece: &mut Option<Cell>, name: &str| match piece.replace(cell) {
            Some(first) if first != cell => {
                Err(format!("a second {name}: the first is at {first}"))
            }
            _ => Ok(()),
        };
        match (symbol, Chaser::ALL.into_iter().find(|kind| kind.letter() == symbol)) {
            ('.' | ' ', _) => {}
            ('T' | '*', _) => set_once(&mut self.hero, "hero")?,
            ('E' | 'X', _) => set_once(&mut self.exit, "exit")?,
            ('O', _) => self.maze.traps.set(cell, true),
            ('K', _) => self.maze.keys.set(cell, true),
            (_, Some(kind)) if self.maze.kinds.len() < MAX_CHASERS => {
                self.maze.add_chaser(kind, cell)
            }
            (_, Some(_)) => return Err(format!("a maze has at most {MAX_CHASERS} chasers")),
            (_, None) => {
                return Err(format!("{symbol:?} is none of the cells . T * E X M V S Z O K"));
            }
        }
        Ok(())
    }
}

/// The drawing, after a header line for each exit, key or trap that something covers.
pub fn write(maze: &Maze) -> String {
    let edge = |cell, step, wall| match maze.edge(cell, step) {
        Edge::Open => ' ',
        Edge::Wall => wall,
        Edge::ClosedGate => '=',
        Edge::OpenGate => ':',
    };
    let mut header = String::new();
    let mut drawing = "+-".repeat(maze.size.cols as usize) + "+\n";
    for row in 0..maze.size.rows {
        let (mut cells, mut edges) = (String::from('|'), String::from('+'));
        for cell in (0..maze.size.cols).map(|col| Cell::new(row, col)) {
            cells.extend([symbol(maze, cell, &mut header), edge(cell, Move::Right, '|')]);
            edges.extend([edge(cell, Move::Down, '-'), '+']);
        }
        drawing.extend([&cells, "\n", &edges, "\n"]);
    }
    header + &drawing
}

/// The symbol of what is uppermost on `cell`. Whatever lies under it is appended to `header`.
fn symbol(maze: &Maze, cell: Cell, header: &mut String) -> char {
    let chaser = maze.chasers(&maze.start).find(|&(_, at)| at == cell);
    let mut symbol =
        (cell == maze.start.hero).then_some('T').or(chaser.map(|(kind, _)| kind.letter()));
    let ground = [
        (cell == maze.exit, 'E', "exit"),
        (maze.keys.contains(cell), 'K', "key"),
        (maze.traps.contains(cell), 'O', "trap"),
    ];
    for (_, letter, name) in ground.into_iter().filter(|&(is_here, ..)| is_here) {
        match symbol {
            None => symbol = Some(letter),
            Some(_) => header.push_str(&format!("{name}: {cell}\n")),
        }
    }
    symbol.unwrap_or('.')
}
