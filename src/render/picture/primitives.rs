//! The drawing primitives that every picture is made of. Lengths are in pixels.
//!
//! Art that repeats, such as a tile, is a [`Graphic`] that is placed many times as an [`Instance`],
//! so that a format has to rasterise or define it only once.

use std::rc::Rc;

use super::font::Text;
use super::geometry::Point;
use crate::model::Size;
use crate::model::scene::{Colour, Shape};
use crate::render::allowance::Allowance;

/// The distance between the dots of a line, in widths of that line.
pub const DOT_PITCH: f32 = 2.2;

/// A display list: later primitives are drawn over earlier ones.
pub struct Picture {
    pub extent: Point,
    pub primitives: Vec<Primitive>,
    /// For the primitives, and for their graphics.
    pub _memory: [Allowance; 2],
}

#[derive(Clone, PartialEq)]
pub enum Primitive {
    Shape(Shape<String>),
    /// A line as a row of dots.
    Dotted(Shape<String>),
    Text(Text),
    /// Text that a user wrote. SVG also keeps it as text, so that it can be searched and copied.
    Title(Text),
    Instance(Instance),
    Bitmap(Bitmap),
}

impl Primitive {
    pub fn fill(colour: Colour, path: String) -> Self {
        Self::Shape(Shape::fill(colour, path))
    }

    pub fn line(colour: Colour, width: f32, path: String) -> Self {
        Self::Shape(Shape::line(colour, width, path))
    }

    /// The memory that it takes, apart from any graphic that it shares.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Shape(shape) | Self::Dotted(shape) => shape.path.capacity(),
                Self::Text(text) | Self::Title(text) => text.content.capacity(),
                Self::Instance(_) => 0,
                Self::Bitmap(bitmap) => size_of_val(&*bitmap.colours),
            }
    }
}

/// Reusable art, in a square of side 100.
pub struct Graphic {
    pub id: usize,
    pub primitives: Vec<Primitive>,
    /// Whether it is pixel art, whose edges must not be smoothed.
    pub is_pixel_art: bool,
}

impl PartialEq for Graphic {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A graphic, scaled and placed.
#[derive(Clone, PartialEq)]
pub struct Instance {
    pub graphic: Rc<Graphic>,
    /// Its top left corner.
    pub at: Point,
    pub side: u32,
    pub is_faded: bool,
}

impl Instance {
    pub const FADED_OPACITY: f32 = 0.45;

    pub fn centred(graphic: Rc<Graphic>, centre: Point, side: f32) -> Self {
        let at = (centre - Point::new(side, side) * 0.5).round();
        Self { graphic, at, side: side as u32, is_faded: false }
    }
}

/// Opaque colours in reading order, each filling a rectangle of `block_size` pixels.
#[derive(Clone, PartialEq)]
pub struct Bitmap {
    pub at: Point,
    pub size: Size,
    pub block_size: Point,
    pub colours: Vec<Colour>,
}
