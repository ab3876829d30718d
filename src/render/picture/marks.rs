//! The few kinds of mark that every picture is made of. Lengths are in pixels.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::rc::Rc;

use super::font::Text;
use crate::model::Size;
use crate::model::scene::{Colour, Shape};

pub const PAPER: Colour = Colour::hex(0xFFFDF8);
/// For lettering that matters less.
pub const MUTED: Colour = Colour::hex(0x6B6675);
/// For the route, and whatever else is no part of the level.
pub const ACCENT: Colour = Colour::hex(0x1C5FD4);
/// For the one cell to look at.
pub const ALARM: Colour = Colour::hex(0xD92D3A);

/// The distance between the dots of a line, in widths of that line.
pub const DOT_PITCH: f32 = 2.2;

/// Marks on paper. The later ones cover the earlier.
pub struct Picture {
    pub extent: Point,
    pub marks: Vec<Mark>,
}

#[derive(Clone, PartialEq)]
pub enum Mark {
    Shape(Shape<String>),
    /// A line as a row of dots.
    Dotted(Shape<String>),
    Text(Text),
    /// Text that a user wrote, and that stays text in a format that has any.
    Title(Text),
    Stamp(Stamp),
    Bitmap(Bitmap),
}

/// Marks in a square of side 100, which a format prepares once and repeats.
pub struct Stencil {
    pub id: usize,
    pub marks: Vec<Mark>,
    /// Whether it is pixel art, whose edges must not be smoothed.
    pub is_crisp: bool,
}

impl PartialEq for Stencil {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, PartialEq)]
pub struct Stamp {
    pub stencil: Rc<Stencil>,
    /// Its top left corner.
    pub at: Point,
    pub side: u32,
    pub is_faded: bool,
}

impl Stamp {
    pub const FADED_OPACITY: f32 = 0.45;

    pub fn centred(stencil: Rc<Stencil>, centre: Point, side: f32) -> Self {
        let at = (centre - Point::new(side, side) * 0.5).round();
        Self { stencil, at, side: side as u32, is_faded: false }
    }
}

/// Opaque colours in reading order, each filling a rectangle of `unit`.
#[derive(Clone, PartialEq)]
pub struct Bitmap {
    pub at: Point,
    pub size: Size,
    pub unit: Point,
    pub colours: Vec<Colour>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn round(self) -> Self {
        Self::new(self.x.round(), self.y.round())
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// A quarter turn clockwise.
    pub fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// As in an SVG path.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", tenths(self.x), tenths(self.y))
    }
}

pub fn tenths(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

pub fn circle(centre: Point, radius: f32) -> String {
    let reach = Point::new(radius, radius);
    rounded(centre - reach, reach * 2.0, radius)
}

/// A rectangle with round corners.
pub fn rounded(at: Point, extent: Point, radius: f32) -> String {
    let [r, x, y] = [radius, extent.x - 2.0 * radius, extent.y - 2.0 * radius].map(tenths);
    let (start, arc) = (at + Point::new(radius, 0.0), format!("a{r} {r} 0 0 1"));
    format!(
        "M{start}h{x}{arc} {r} {r}v{y}{arc}-{r} {r}h{}{arc}-{r}-{r}v{}{arc} {r}-{r}z",
        0.0 - x,
        0.0 - y
    )
}
