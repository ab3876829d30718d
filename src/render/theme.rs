//! The colours that belong to no puzzle.

use crate::model::scene::Colour;

pub const BACKGROUND: Colour = Colour::hex(0xFFFDF8);
/// For secondary text.
pub const MUTED: Colour = Colour::hex(0x6B6675);
/// For the route, and whatever else is not part of the level.
pub const ACCENT: Colour = Colour::hex(0x1C5FD4);
/// For the one cell to look at.
pub const ALERT: Colour = Colour::hex(0xD92D3A);
