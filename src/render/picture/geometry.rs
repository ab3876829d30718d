//! Points, and simple outlines as SVG path data. Lengths are in pixels, and y grows downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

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

    /// This vector turned a quarter turn clockwise.
    pub fn perpendicular(self) -> Self {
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
        write!(f, "{} {}", round_to_tenth(self.x), round_to_tenth(self.y))
    }
}

/// More precision would not be seen, and would make an SVG larger.
pub fn round_to_tenth(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

pub fn circle(centre: Point, radius: f32) -> String {
    let reach = Point::new(radius, radius);
    rounded_rect(centre - reach, reach * 2.0, radius)
}

pub fn rounded_rect(at: Point, extent: Point, radius: f32) -> String {
    let [r, x, y] = [radius, extent.x - 2.0 * radius, extent.y - 2.0 * radius].map(round_to_tenth);
    let (start, arc) = (at + Point::new(radius, 0.0), format!("a{r} {r} 0 0 1"));
    format!(
        "M{start}h{x}{arc} {r} {r}v{y}{arc}-{r} {r}h{}{arc}-{r}-{r}v{}{arc} {r}-{r}z",
        0.0 - x,
        0.0 - y
    )
}
