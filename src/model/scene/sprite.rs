//! What one thing looks like: in a picture, in a terminal, and as a dot on a map.

use std::borrow::Cow;

use super::Colour;

/// The side of a sprite that is made of pixels.
pub const PIXELS: usize = 5;

/// Rows of colours, which may be [`Colour::CLEAR`].
pub type Pixels = [[Colour; PIXELS]; PIXELS];

#[derive(Clone, Debug)]
pub struct Sprite {
    /// For the legend, which leaves out a sprite that has none.
    pub name: Cow<'static, str>,
    /// Stands for it in a terminal. A space lets the symbol beneath show.
    pub symbol: char,
    /// Stands for it where there is no room for its art.
    pub colour: Colour,
    pub art: Art,
}

#[derive(Clone, Debug)]
pub enum Art {
    /// Shapes that fill the cell.
    Ground(&'static [Shape]),
    /// Shapes that stand on the ground.
    Figure(&'static [Shape]),
    Pixels(Pixels),
}

/// Sprites are told apart by address.
impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Sprite {
    pub const fn ground(
        name: &'static str,
        symbol: char,
        colour: Colour,
        shapes: &'static [Shape],
    ) -> Self {
        Self { name: Cow::Borrowed(name), symbol, colour, art: Art::Ground(shapes) }
    }

    pub const fn figure(
        name: &'static str,
        symbol: char,
        colour: Colour,
        shapes: &'static [Shape],
    ) -> Self {
        Self { name: Cow::Borrowed(name), symbol, colour, art: Art::Figure(shapes) }
    }

    pub fn pixels(name: String, symbol: char, pixels: Pixels) -> Self {
        let colour = Colour::mean(pixels.into_iter().flatten());
        Self { name: name.into(), symbol, colour, art: Art::Pixels(pixels) }
    }

    /// A plain colour for sprites of pixels to lie on.
    pub fn backdrop(colour: Colour) -> Self {
        Self::pixels(String::new(), ' ', [[colour; PIXELS]; PIXELS])
    }

    /// The pixel art in a pile of sprites as it is seen from above, if there is any.
    pub fn flatten(pile: &[&Self]) -> Option<Pixels> {
        let mut seen = None;
        for sprite in pile {
            let Art::Pixels(pixels) = &sprite.art else { continue };
            let seen = seen.get_or_insert([[Colour::CLEAR; PIXELS]; PIXELS]).as_flattened_mut();
            for (below, above) in seen.iter_mut().zip(pixels.as_flattened()) {
                *below = if *below == Colour::CLEAR { *above } else { above.over(*below) };
            }
        }
        seen
    }

    /// The colour of a pile of sprites, but for its figures.
    pub fn ground_colour(pile: &[&Self]) -> Colour {
        let ground = pile.iter().filter(|sprite| !matches!(sprite.art, Art::Figure(_)));
        ground.fold(Colour::INK, |below, sprite| sprite.colour.over(below))
    }
}

/// A filled or stroked outline. A sprite's shapes stay within a square of side 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape<P = &'static str> {
    /// In the syntax of an SVG path.
    pub path: P,
    pub fill: Colour,
    /// Lines have round ends and corners, so a very short one is a dot.
    pub stroke: Colour,
    pub width: f32,
}

impl<P> Shape<P> {
    pub const fn new(fill: Colour, stroke: Colour, width: f32, path: P) -> Self {
        Self { path, fill, stroke, width }
    }

    pub const fn fill(colour: Colour, path: P) -> Self {
        Self::new(colour, Colour::CLEAR, 0.0, path)
    }

    /// Filled, with the dark outline that all figures share.
    pub const fn inked(colour: Colour, path: P) -> Self {
        Self::new(colour, Colour::INK, 3.5, path)
    }

    pub const fn line(colour: Colour, width: f32, path: P) -> Self {
        Self::new(Colour::CLEAR, colour, width, path)
    }
}
