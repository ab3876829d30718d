//! From sprites to stencils, each made once.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::font::Font;
use super::marks::{Mark, Point, Stencil, circle};
use crate::model::scene::{Art, Colour, PIXELS, Pixels, Shape, Sprite, Tile};

/// What else decides how a pile of sprites is drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extra {
    Nothing,
    Number {
        number: u64,
        is_low: bool,
    },
    /// On a white disc, to stand out from a board of smaller cells.
    Disc,
}

#[derive(Default)]
pub struct Stencils {
    made: HashMap<(Vec<*const Sprite>, Extra), Rc<Stencil>>,
}

impl Stencils {
    /// The number makes way for a piece that stands on the tile.
    pub fn tile(&mut self, tile: &Tile, has_piece: bool) -> Rc<Stencil> {
        let number = tile.number.map(|number| Extra::Number { number, is_low: has_piece });
        self.get(&tile.sprites, number.unwrap_or(Extra::Nothing))
    }

    pub fn sprite(&mut self, sprite: &Sprite, on_disc: bool) -> Rc<Stencil> {
        self.get(&[sprite], if on_disc { Extra::Disc } else { Extra::Nothing })
    }

    fn get(&mut self, sprites: &[&Sprite], extra: Extra) -> Rc<Stencil> {
        let id = self.made.len();
        let key = (sprites.iter().map(|&sprite| std::ptr::from_ref(sprite)).collect(), extra);
        self.made.entry(key).or_insert_with(|| Rc::new(make(id, sprites, extra))).clone()
    }
}

fn make(id: usize, sprites: &[&Sprite], extra: Extra) -> Stencil {
    let pixels = Sprite::flatten(sprites);
    let mut marks: Vec<_> = pixels.iter().flat_map(squares).collect();
    if extra == Extra::Disc {
        let disc = circle(Point::new(50.0, 50.0), 48.0);
        marks.push(Mark::Shape(Shape::inked(Colour::WHITE.with_opacity(230), disc)));
    }
    for sprite in sprites {
        if let Art::Ground(shapes) | Art::Figure(shapes) = sprite.art {
            marks.extend(shapes.iter().map(|&Shape { path, fill, stroke, width }| {
                Mark::Shape(Shape::new(fill, stroke, width, path.to_owned()))
            }));
        }
    }
    if let Extra::Number { number, is_low } = extra {
        let (size, middle) = if is_low { (34.0, 77.0) } else { (44.0, 50.0) };
        let font = Font::bold(size, Sprite::ground_colour(sprites).lettering());
        marks.push(Mark::Text(font.centred(
            crate::render::brief(number),
            Point::new(50.0, middle),
            84.0,
        )));
    }
    Stencil { id, marks, is_crisp: pixels.is_some() }
}

/// A shape for each colour.
fn squares(pixels: &Pixels) -> impl Iterator<Item = Mark> + use<> {
    const SIDE: usize = 100 / PIXELS;
    let mut paths = BTreeMap::<Colour, String>::new();
    for (row, colours) in pixels.iter().enumerate() {
        let mut left = 0;
        for run in colours.chunk_by(Colour::eq) {
            let (top, width) = (row * SIDE, run.len() * SIDE);
            *paths.entry(run[0]).or_default() += &format!("M{left} {top}h{width}v{SIDE}h-{width}z");
            left += width;
        }
    }
    paths.into_iter().map(|(colour, path)| Mark::Shape(Shape::fill(colour, path)))
}
