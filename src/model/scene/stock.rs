//! Sprites and shapes that any puzzle may use.

use super::{Colour, Shape, Sprite};

/// The whole of a cell.
pub const SQUARE: &str = "M0 0h100v100H0z";
/// A cell but for its rim.
pub const SLAB: &str = "M11 2h78q9 0 9 9v78q0 9-9 9H11q-9 0-9-9V11q0-9 9-9z";

const SAND: Colour = Colour::hex(0xF7EFDF);
const GROUT: Shape = Shape::fill(Colour::hex(0xE6D9C0), SQUARE);
const SLATE: Colour = Colour::hex(0x566179);

pub static FLOOR: Sprite = Sprite::ground("", '·', SAND, &[GROUT, Shape::fill(SAND, SLAB)]);

pub static WALL: Sprite = Sprite::ground(
    "",
    '█',
    SLATE,
    &[
        GROUT,
        Shape::fill(Colour::hex(0x3B4358), SLAB),
        Shape::fill(SLATE, "M11 2h78q9 0 9 9v64q0 9-9 9H11q-9 0-9-9V11q0-9 9-9z"),
        Shape::line(Colour::hex(0x6E7A94), 4.0, "M14 26v-8q0-4 4-4h16"),
    ],
);

/// A piece for a player whom the tiles already show, so that there is a route to draw.
pub static UNSEEN: Sprite = Sprite::figure("", ' ', Colour::CLEAR, &[]);
