//! One scene as marks: tiles or a map, borders, and pieces.

use super::font::Font;
use super::grid::Grid;
use super::marks::{ACCENT, ALARM, Bitmap, Mark, PAPER, Point, Stamp, circle, rounded};
use super::stencils::Stencils;
use crate::model::scene::{Art, Border, Colour, Scene, Shape, Tile};
use crate::model::{Cell, CellSet, Move, Size};
use crate::render::Highlight;

/// A piece is never smaller than this, even if its cell is.
const MIN_PIECE: f32 = 20.0;
const ENLARGED_PIECE: f32 = 30.0;
/// A number can't be read in a smaller cell.
const MIN_NUMBERED: f32 = 20.0;
const RULER: Font = Font::bold(12.0, Colour::hex(0x8F8A98));
const REGION: Colour = Colour::hex(0x3D9BFF);
const GATE: Colour = Colour::hex(0xE0A020);

/// All but the pieces. Every scene of a level gives the same number of marks.
pub fn board(scene: &Scene, grid: Grid, stencils: &mut Stencils) -> Vec<Mark> {
    let rim = Point::new(3.0, 3.0);
    let frame = rounded(grid.origin - rim, grid.extent() + rim * 2.0, 5.0);
    let mut marks = vec![Mark::Shape(Shape::fill(Colour::INK, frame))];
    if grid.is_map {
        marks.push(map(scene, grid));
        return marks;
    }
    let mut tile = Tile::default();
    marks.extend(scene.size.cells().map(|cell| {
        scene.read(cell, &mut tile);
        tile.number.take_if(|_| grid.side() < MIN_NUMBERED);
        let has_piece = scene.pieces.iter().any(|piece| piece.cell == Some(cell));
        Mark::Stamp(Stamp::centred(stencils.tile(&tile, has_piece), grid.centre(cell), grid.side()))
    }));
    if scene.has_borders() {
        marks.extend(borders(
            |cell, step| scene.border(cell, step),
            grid,
            (grid.side() * 0.1).max(2.0),
        ));
    }
    marks
}

/// A block's colour is the mean of a few of its cells, so that a map of any board is quick.
fn map(scene: &Scene, grid: Grid) -> Mark {
    let mut tile = Tile::default();
    let mut colour_at = |cell: Cell| {
        scene.read(cell, &mut tile);
        tile.sprites.iter().fold(PAPER, |ground, sprite| sprite.colour.over(ground))
    };
    // Neighbouring cells, because a board's patterns tend to repeat every second row or column.
    let samples = Size::new(grid.grain.rows.min(2), grid.grain.cols.min(2));
    let colour_of = |block: Cell| {
        let first = grid.cell(block);
        let cells = samples.cells().map(|at| Cell::new(first.row + at.row, first.col + at.col));
        Colour::mean(cells.filter(|&cell| scene.size.contains(cell)).map(&mut colour_at))
    };
    let colours = grid.blocks.cells().map(colour_of).collect();
    Mark::Bitmap(Bitmap { at: grid.origin, size: grid.blocks, unit: grid.unit, colours })
}

/// A closed gate is a barred wall, and an open one a thread: dots would look like a pursuer's path.
pub fn borders(border: impl Fn(Cell, Move) -> Border, grid: Grid, width: f32) -> [Mark; 6] {
    let sides = |wanted| grid.sides(|cell, step| border(cell, step) == wanted);
    let (open, closed) = (sides(Border::OpenGate), sides(Border::ClosedGate));
    [
        Mark::Shape(Shape::line(Colour::hex(0xF6DDA0), width * 1.5, open.clone())),
        Mark::Shape(Shape::line(Colour::hex(0xA8740F), width * 0.25, open)),
        Mark::Shape(Shape::line(Colour::INK, width * 1.5, closed.clone())),
        Mark::Shape(Shape::line(GATE, width * 1.05, closed.clone())),
        Mark::Dotted(Shape::line(Colour::INK, width * 0.55, closed)),
        Mark::Shape(Shape::line(Colour::INK, width, sides(Border::Wall))),
    ]
}

/// A stamp for each piece that is not gone. Pieces that share a cell make room for each other.
pub fn pieces(scene: &Scene, grid: Grid, stencils: &mut Stencils) -> Vec<Option<Stamp>> {
    let stamp = |nth: usize| {
        let (sprite, cell) = (scene.pieces[nth].sprite, scene.pieces[nth].cell?);
        let is_pixels = matches!(sprite.art, Art::Pixels(_));
        let is_enlarged = grid.is_map || grid.side() < MIN_PIECE && !is_pixels;
        let side = if is_enlarged { ENLARGED_PIECE } else { grid.side() };
        let company: Vec<_> = (0..scene.pieces.len())
            .filter(|&other| scene.pieces[other].cell == Some(cell))
            .collect();
        let (place, last) = (company.partition_point(|&other| other < nth), company.len() - 1);
        let (scale, shift) = match last {
            0 => (1.0, 0.0),
            _ => (0.7, place as f32 / last as f32 - 0.5),
        };
        let centre = grid.centre(grid.block(cell)) + Point::new(0.4, 0.3) * (shift * side);
        Some(Stamp::centred(stencils.sprite(sprite, is_enlarged), centre, side * scale))
    };
    (0..scene.pieces.len()).map(stamp).collect()
}

/// A tint over the region, and a ring round the focus.
pub fn highlight(Highlight { region, focus }: &Highlight, grid: Grid) -> Vec<Mark> {
    let mut marks = Vec::new();
    if let Some(region) = region {
        marks.extend(self::region(
            &CellSet::of(grid.blocks, region.iter().map(|cell| grid.block(cell))),
            grid,
        ));
    }
    if let Some(focus) = focus {
        let radius = (grid.side() * 0.56).max(ENLARGED_PIECE * 0.7);
        let ring = circle(grid.centre(grid.block(*focus)), radius);
        marks.push(Mark::Shape(Shape::line(Colour::WHITE, radius * 0.09 + 4.5, ring.clone())));
        marks.push(Mark::Shape(Shape::line(ALARM, radius * 0.09 + 1.5, ring)));
    }
    marks
}

/// Hatching tells the region apart without colour, where the blocks are large enough for it.
pub fn region(blocks: &CellSet, grid: Grid) -> Vec<Mark> {
    let is_in = |block: Cell| grid.blocks.contains(block) && blocks.contains(block);
    let strip = |start: Cell| {
        let length = (start.col..).take_while(|&col| is_in(Cell::new(start.row, col))).count();
        let width = length as f32 * grid.unit.x;
        format!("M{}h{width}v{}h-{width}z", grid.corner(start), grid.unit.y)
    };
    let strips = blocks.iter().filter(|block| !is_in(block.moved(Move::Left))).map(strip);
    let tint = REGION.with_opacity(if grid.is_map { 150 } else { 60 });
    let mut marks = vec![Mark::Shape(Shape::fill(tint, strips.collect()))];
    if !grid.is_map {
        let hatching = blocks.iter().map(|block| hatch(grid.corner(block), grid.side()));
        marks.push(Mark::Shape(Shape::line(ACCENT.with_opacity(110), 1.5, hatching.collect())));
    }
    marks
}

/// Diagonals across a square, which carry on into the squares beside it.
fn hatch(corner: Point, side: f32) -> String {
    let count = (side / 16.0).ceil();
    let diagonal = |nth: u32| {
        let reach = side * nth as f32 / count;
        let (near, far) = (reach.min(side), (reach - side).max(0.0));
        format!("M{}L{}", corner + Point::new(near, far), corner + Point::new(far, near))
    };
    (1..2 * count as u32).map(diagonal).collect()
}

/// The numbers of rows and columns, by which messages name cells.
pub fn rulers(grid: Grid) -> Vec<Mark> {
    let every = if grid.side() >= MIN_NUMBERED { 1 } else { 5 };
    let numbers = |count| (1..=count).filter(move |number| number % every == 0 && !grid.is_map);
    let mark = |number: u32, centre| Mark::Text(RULER.centred(number.to_string(), centre, 18.0));
    let column = |number| {
        mark(number, Point::new(grid.centre(Cell::new(0, number - 1)).x, grid.origin.y - 14.0))
    };
    let row = |number| {
        mark(number, Point::new(grid.origin.x - 16.0, grid.centre(Cell::new(number - 1, 0)).y))
    };
    numbers(grid.blocks.cols).map(column).chain(numbers(grid.blocks.rows).map(row)).collect()
}
