//! A board as a symbol or a number a cell, with lines for its borders.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::canvas::{Canvas, Letter};
use super::{Overlay, View, Window};
use crate::model::scene::{Art, Colour, Scene, Sprite, Tile};
use crate::model::{Cell, Move, Size};
use crate::render::brief;
use crate::render::picture::marks::{ACCENT, ALARM};

/// The one symbol that fills its cell.
const SOLID: char = '█';
pub const IN_REGION: char = '+';
/// Wide cells are for boards that are no wider than this with them, in text that scrolls.
const COMFORTABLE: u32 = 100;
/// The legend always has this much room.
const LEGEND_LINES: u32 = 2;

pub fn draw(scene: &Scene, view: View, overlay: Overlay) -> String {
    let layout = Layout::best(scene, view);
    let window = layout.window;
    let mut tile = Tile::default();
    scene.read(window.first, &mut tile);
    let mut canvas = Canvas::new(layout.extent(window.size), Sprite::ground_colour(&tile.sprites));
    for shown in window.size.cells() {
        scene.read(window.cell(shown), &mut tile);
        layout.put(&mut canvas, shown, &Face::of(scene, window.cell(shown), &tile, overlay));
    }
    if scene.has_borders() {
        super::borders::draw(&mut canvas, layout.cell, window.size, |shown, side| {
            scene.border(window.cell(shown), side)
        });
    }
    let has_region = overlay.highlight.is_some_and(|highlight| highlight.region.is_some());
    let spare_lines = view.room.rows.saturating_sub(layout.extent(window.size).rows);
    let rest = View { room: Size::new(spare_lines, view.room.cols.min(COMFORTABLE)), ..view };
    canvas.text(view.colours) + &super::legend::draw(scene, window, rest, has_region)
}

/// How cells are set out in characters.
#[derive(Clone, Copy)]
struct Layout {
    cell: Size,
    /// The lines and columns between cells: 1 if there are borders.
    gap: u32,
    window: Window,
}

impl Layout {
    /// The largest cells with which the whole board fits, or else the smallest.
    fn best(scene: &Scene, view: View) -> Self {
        let gap = u32::from(scene.has_borders());
        let room = Size::new(view.room.rows.saturating_sub(LEGEND_LINES), view.room.cols);
        let with = |cell: Size, room: Size| {
            let fit = |room: u32, cell: u32| room.saturating_sub(gap) / (cell + gap);
            let room = Size::new(fit(room.rows, cell.rows), fit(room.cols, cell.cols));
            Self {
                cell,
                gap,
                window: Window::new(scene.size, room, scene.player().unwrap_or_default()),
            }
        };
        let narrowest = Size::new(1, 2 - gap);
        let least = widest_number(scene, with(narrowest, room).window).map_or(0, |width| width + 2);
        let cell = |rows, cols: u32| Size::new(rows, cols.max(least));
        let zoomed = view.may_zoom.then(|| with(cell(3, 7), room));
        let wide_room =
            if view.may_zoom { room } else { Size::new(room.rows, room.cols.min(COMFORTABLE)) };
        let mut larger = zoomed.into_iter().chain([with(cell(1, 3), wide_room)]);
        let whole = larger.find(|layout| layout.window.size == scene.size);
        whole.unwrap_or_else(|| with(cell(1, narrowest.cols), room))
    }

    /// The characters that some cells take, which is also where the next one starts.
    fn extent(self, cells: Size) -> Size {
        let along = |count: u32, cell: u32| count * (cell + self.gap) + self.gap;
        Size::new(along(cells.rows, self.cell.rows), along(cells.cols, self.cell.cols))
    }

    fn put(self, canvas: &mut Canvas, shown: Cell, face: &Face) {
        let corner = self.extent(Size::new(shown.row, shown.col));
        let (lead, mut text) = (
            self.cell.cols.saturating_sub(face.text.width().max(2) as u32).div_ceil(2),
            face.text.chars(),
        );
        for at in self.cell.cells() {
            let is_text = at.row == self.cell.rows / 2 && at.col >= lead;
            let symbol = is_text.then(|| text.next()).flatten().unwrap_or(face.letter.symbol);
            let place = Cell::new(corner.rows + at.row, corner.cols + at.col);
            canvas.set(place, Letter { symbol, ..face.letter });
        }
    }
}

fn widest_number(scene: &Scene, window: Window) -> Option<u32> {
    let mut tile = Tile::default();
    let width = |cell| {
        scene.read(cell, &mut tile);
        tile.number.map(|number| brief(number).len() as u32)
    };
    window.cells().filter_map(width).max()
}

/// What a cell shows: some text in the middle of a letter that fills it.
struct Face {
    text: String,
    letter: Letter,
}

impl Face {
    fn of(scene: &Scene, cell: Cell, tile: &Tile, overlay: Overlay) -> Self {
        let region = overlay.highlight.and_then(|highlight| highlight.region.as_ref());
        let is_in_region = region.is_some_and(|region| region.contains(cell));
        let ground = Sprite::ground_colour(&tile.sprites);
        let ground = if is_in_region { ACCENT.with_opacity(70).over(ground) } else { ground };
        let here = scene.pieces.iter().filter(|piece| piece.cell == Some(cell));
        let pieces = here.map(|piece| (piece.sprite, block(piece.sprite)));
        let all = tile.sprites.iter().map(|&sprite| (sprite, on(sprite, ground))).chain(pieces);
        let mut pile: Vec<_> = all.filter(|(sprite, _)| sprite.symbol != ' ').collect();
        let blank = Letter { symbol: ' ', ink: ground.lettering(), ground };
        let mut letter = pile.pop().map_or(blank, |(_, letter)| letter);
        // A crate on a target must differ from a crate, but the floor under it goes without saying.
        let covered = pile.iter().skip(1).last().map(|(_, letter)| letter.symbol.to_string());
        let mark = overlay.route.and_then(|route| arrow(|step| route.leaves(cell, step)));
        if let Some(symbol) =
            mark.or(is_in_region.then_some(IN_REGION)).filter(|_| letter.symbol == '·')
        {
            letter = Letter { symbol, ink: ACCENT, ground };
        } else if letter.symbol == ' ' && is_in_region {
            letter.symbol = IN_REGION;
        }
        if overlay.highlight.is_some_and(|highlight| highlight.focus == Some(cell)) {
            let symbol = if matches!(letter.symbol, ' ' | '·') { '!' } else { letter.symbol };
            letter = Letter { symbol, ink: Colour::WHITE, ground: ALARM };
        }
        let text =
            format!("{}{}", letter.symbol, tile.number.map(brief).or(covered).unwrap_or_default());
        letter.symbol = if letter.symbol == SOLID { SOLID } else { ' ' };
        Self { text, letter }
    }
}

/// A game's own symbols may be of any width, or no characters at all.
fn symbol(sprite: &Sprite) -> char {
    Some(sprite.symbol).filter(|symbol| symbol.width() == Some(1)).unwrap_or('?')
}

pub fn block(sprite: &Sprite) -> Letter {
    let ground = sprite.colour.with_opacity(255);
    Letter { symbol: symbol(sprite), ink: ground.lettering(), ground }
}

/// A sprite in its own colour if that can be read on the ground, and else as a block.
fn on(sprite: &Sprite, ground: Colour) -> Letter {
    let ink = match sprite.art {
        Art::Ground(_) if sprite.symbol == SOLID => ground,
        Art::Ground(_) => ground.lettering().with_opacity(150).over(ground),
        Art::Pixels(_) => ground.lettering(),
        Art::Figure(_) if sprite.colour.lightness().abs_diff(ground.lightness()) > 70 => {
            sprite.colour
        }
        Art::Figure(_) => return block(sprite),
    };
    Letter { symbol: symbol(sprite), ink, ground }
}

/// Shows the ways by which the player leaves a cell.
fn arrow(leaves: impl Fn(Move) -> bool) -> Option<char> {
    let ways =
        Move::STEPS.into_iter().enumerate().map(|(nth, step)| usize::from(leaves(step)) << nth);
    "↑↓↕←↖↙*→↗↘*↔***".chars().nth(ways.sum::<usize>().checked_sub(1)?)
}
