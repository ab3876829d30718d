//! What goes round a board: the heading, the legend and notes, set from the top down.

use super::board;
use super::font::Font;
use super::grid::Grid;
use super::marks::{MUTED, Mark, Picture, Point, Stamp};
use super::stencils::Stencils;
use crate::model::scene::{Art, Border, Colour, Scene, Sprite};
use crate::model::{Cell, CellSet, Move, Size};
use crate::render::Replay;

const MARGIN: f32 = 36.0;
pub const SMALL: Font = Font::regular(15.0, MUTED);
pub const LABEL: Font = Font::bold(15.0, Colour::INK);
const MIN_WIDTH: f32 = 400.0;
const ICON: f32 = 25.0;

pub struct Page {
    /// Between the margins.
    pub width: f32,
    pub marks: Vec<Mark>,
    pub stencils: Stencils,
    /// How far down it is filled.
    bottom: f32,
}

/// Something that the legend names.
enum Entry<'a> {
    Sprite(&'a Sprite),
    Border(Border),
    Region,
}

impl Page {
    pub fn new(width: f32) -> Self {
        let (marks, stencils) = Default::default();
        Self { width: width.max(MIN_WIDTH), marks, stencils, bottom: MARGIN - 8.0 }
    }

    /// Sets aside the next `height` pixels, and gives their top left corner.
    pub fn take(&mut self, height: f32) -> Point {
        self.bottom += height;
        Point::new(MARGIN, self.bottom - height)
    }

    /// Sets aside a centred place for something, with some space above and below it.
    pub fn place(&mut self, extent: Point) -> Point {
        self.take(extent.y + 46.0) + Point::new((self.width - extent.x) / 2.0, 32.0)
    }

    pub fn heading(&mut self, replay: &Replay) {
        let title = Font::bold(28.0, Colour::INK);
        for line in title.wrap(&replay.title, self.width, 2) {
            let at = self.take(36.0) + Point::new(0.0, 27.0);
            self.marks.push(Mark::Title(title.text(line, at)));
        }
        self.paragraph(&replay.caption, Font::regular(17.0, Colour::INK), 12);
    }

    pub fn paragraph(&mut self, words: &str, font: Font, max_lines: usize) {
        for line in font.wrap(words, self.width, max_lines) {
            let at = self.take((font.size * 1.45).round()) + Point::new(0.0, font.size * 1.1);
            self.marks.push(Mark::Text(font.text(line, at.round())));
        }
    }

    /// Names what is to be seen in some scenes of a replay.
    pub fn legend(&mut self, replay: &Replay, scenes: [&Scene; 2], grid: Grid) {
        let mut entries: Vec<_> = scenes.iter().flat_map(|scene| entries(scene, grid)).collect();
        entries.extend(replay.highlight.region.as_ref().map(|_| ("within reach", Entry::Region)));
        let (mut named, mut pen) = (Vec::new(), Point::new(f32::INFINITY, 0.0));
        for (name, entry) in entries {
            if name.is_empty() || named.contains(&name) {
                continue;
            }
            named.push(name);
            let width = ICON + 6.0 + SMALL.width(name);
            if pen.x + width > MARGIN + self.width {
                pen = self.take(ICON + 7.0) + Point::new(0.0, 4.0);
            }
            self.icon(&entry, Grid::new(Size::new(1, 1), ICON as u32).at(pen));
            self.marks.push(Mark::Text(SMALL.text(name, pen + Point::new(ICON + 6.0, 18.0))));
            pen.x += (width + 18.0).round();
        }
    }

    fn icon(&mut self, entry: &Entry, grid: Grid) {
        let only = Cell::default();
        match *entry {
            Entry::Sprite(sprite) => {
                let stencil = self.stencils.sprite(sprite, false);
                self.marks.push(Mark::Stamp(Stamp::centred(stencil, grid.centre(only), ICON)));
            }
            Entry::Border(border) => {
                let on_top = |_, side| if side == Move::Up { border } else { Border::Nothing };
                let narrow = Grid::new(grid.blocks, ICON as u32 - 5);
                let lowered = narrow.at(grid.origin + Point::new(2.0, ICON / 2.0));
                self.marks.extend(board::borders(on_top, lowered, 6.0));
            }
            Entry::Region => {
                self.marks.extend(board::region(&CellSet::of(grid.blocks, [only]), grid))
            }
        }
    }

    pub fn picture(&self) -> Picture {
        let extent = Point::new(self.width + 2.0 * MARGIN, self.bottom + MARGIN - 8.0);
        Picture { extent: extent.round(), marks: self.marks.clone() }
    }
}

/// Pixel art is left out: its names are a programmer's, and it is made to explain itself.
fn entries<'a>(scene: &Scene<'a>, grid: Grid) -> Vec<(&'a str, Entry<'a>)> {
    let sprites = scene.sprites(grid.blocks.cells().map(|block| grid.cell(block))).into_iter();
    let drawn = sprites.filter(|sprite| !matches!(sprite.art, Art::Pixels(_)));
    let mut entries: Vec<_> = drawn.map(|sprite| (&*sprite.name, Entry::Sprite(sprite))).collect();
    for (name, gate) in [("closed gate", Border::ClosedGate), ("open gate", Border::OpenGate)] {
        if scene.has_borders()
            && !grid.sides(|cell, side| scene.border(cell, side) == gate).is_empty()
        {
            entries.push((name, Entry::Border(gate)));
        }
    }
    entries
}
