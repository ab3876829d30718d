//! What a Sokoban level looks like, to a person and to an agent. Boxes are all alike, so they are
//! part of the tiles.

use super::rules::{Sokoban, State};
use crate::model::scene::stock::{FLOOR, SQUARE, WALL};
use crate::model::scene::{Colour, Draw, Scene, Shape, Sprite};
use crate::model::{Marker, Observe, Plane};

impl Draw for Sokoban {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let board = Scene::new(self.size(), |cell, tile| {
            tile.sprites.push(match (self.walls.contains(cell), self.floor.contains(cell)) {
                (true, _) => &WALL,
                (_, true) => &FLOOR,
                _ => &OUTSIDE,
            });
            tile.sprites.extend(match (state.boxes.contains(cell), self.goals.contains(cell)) {
                (true, true) => Some(&PLACED_BOX),
                (true, false) => Some(&BOX),
                (false, true) => Some(&GOAL),
                (false, false) => None,
            });
        });
        let placed = state.boxes.iter().filter(|&cell| self.goals.contains(cell)).count();
        board
            .with_piece(&PLAYER, state.player)
            .with_status(format!("{placed} of {} on goals", self.goals.count()))
    }
}

impl Observe for Sokoban {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["wall", "goal", "box", "player"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, self.walls.iter());
        marker.mark(1, self.goals.iter());
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(2, state.boxes.iter());
        marker.mark(3, [state.player]);
    }
}

const WOOD: Colour = Colour::hex(0xE2A55B);
const GREEN: Colour = Colour::hex(0x2FA58B);
const MINT: Colour = Colour::hex(0x7FD6C0);
const BLUE: Colour = Colour::hex(0x3F7FD6);
const YELLOW: Colour = Colour::hex(0xFFCB3D);
const MIST: Colour = Colour::hex(0xDDE2EA);
const SKIN: Colour = Colour::hex(0xF6C9A0);

const CRATE: &str = "M17 11h66q6 0 6 6v66q0 6-6 6H17q-6 0-6-6V17q0-6 6-6z";
const PANEL: &str = "M24 24h52v52H24z";
const PLANKS: &str = "M37 24v52M50 24v52M63 24v52";
const NAILS: &str = "M18 18v.1M82 18v.1M18 82v.1M82 82v.1";

static OUTSIDE: Sprite = Sprite::ground("", ' ', MIST, &[Shape::fill(MIST, SQUARE)]);

pub static GOAL: Sprite = Sprite::figure(
    "goal",
    '○',
    GREEN,
    &[
        Shape::new(Colour::hex(0xD5F1E4), GREEN, 4.5, "M25 50a25 25 0 1 0 50 0a25 25 0 1 0-50 0"),
        Shape::line(GREEN, 17.0, "M50 50v.1"),
    ],
);

pub static BOX: Sprite = Sprite::figure(
    "box",
    '$',
    WOOD,
    &[
        Shape::inked(WOOD, CRATE),
        Shape::fill(Colour::hex(0xC2823F), PANEL),
        Shape::line(Colour::hex(0x9A6230), 2.0, PLANKS),
        Shape::new(Colour::hex(0xF0BE7C), Colour::INK, 2.4, "M24 76V66L66 24h10v10L34 76z"),
        Shape::line(Colour::INK, 2.4, PANEL),
        Shape::line(Colour::INK, 4.0, NAILS),
    ],
);

static PLACED_BOX: Sprite = Sprite::figure(
    "box on a goal",
    '■',
    GREEN,
    &[
        Shape::inked(MINT, CRATE),
        Shape::fill(GREEN, PANEL),
        Shape::line(Colour::hex(0x248A74), 2.0, PLANKS),
        Shape::line(Colour::INK, 2.4, PANEL),
        Shape::line(Colour::INK, 4.0, NAILS),
        Shape::line(Colour::WHITE, 8.0, "M35 52l11 11 20-25"),
    ],
);

pub static PLAYER: Sprite = Sprite::figure(
    "player",
    '@',
    BLUE,
    &[
        Shape::inked(BLUE, "M20 90q0-22 30-22t30 22z"),
        Shape::line(YELLOW, 4.5, "M33 75v12M67 75v12"),
        Shape::inked(SKIN, "M27 46h-3a6 6 0 0 0 0 12h52a6 6 0 0 0 0-12z"),
        Shape::inked(SKIN, "M26 38h48v14Q74 77 50 77T26 52z"),
        Shape::line(Colour::hex(0xF0A08C), 8.0, "M34 62v.1M66 62v.1"),
        Shape::line(Colour::INK, 7.0, "M40 51v2M60 51v2"),
        Shape::line(Colour::INK, 2.6, "M43 64q7 6 14 0"),
        Shape::inked(YELLOW, "M24 36Q25 12 50 12T76 36z"),
        Shape::inked(Colour::hex(0xFFE28A), "M44 33V13q0-4 6-4t6 4v20z"),
        Shape::inked(YELLOW, "M20 33h60a4 4 0 0 1 0 9H20a4 4 0 0 1 0-9z"),
    ],
);
