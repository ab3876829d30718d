//! What a colonizers level looks like, to a person and to an agent. An enemy is dark until the
//! player is stronger than it.

use super::rules::{Colonizers, State};
use crate::model::scene::stock::{SLAB, SQUARE};
use crate::model::scene::{Colour, Draw, Scene, Shape, Sprite};
use crate::model::{Marker, Observe, Plane};

impl Draw for Colonizers {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let board = Scene::new(self.size, |cell, tile| {
            let has_enemy = self.is_enemy(cell) && !state.cleared.contains(cell);
            tile.number = has_enemy.then(|| self.strength_at(cell));
            tile.sprites.push(match tile.number {
                Some(enemy) if state.strength > enemy.into() => &WEAKER,
                Some(_) => &TOO_STRONG,
                None => &CLEARED,
            });
        });
        board
            .with_piece(&PLAYER, state.player)
            .with_piece(&MINE, self.mine)
            .with_status(format!("strength {}", state.strength))
    }
}

impl Observe for Colonizers {
    /// A float can't tell every pair of strengths apart, so `weaker` does.
    fn planes(&self) -> Vec<Plane> {
        let mut planes = Plane::named(["mine", "player", "enemy", "weaker"]);
        planes.push(Plane { name: "strength".into(), has_amounts: true });
        planes
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, [self.mine]);
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        let cells =
            self.size.cells().filter(|&it| self.is_enemy(it) && !state.cleared.contains(it));
        for cell in cells {
            let strength = self.strength_at(cell);
            marker.mark(2, [cell]);
            marker.mark(3, (state.strength > strength.into()).then_some(cell));
            marker.set(4, cell, strength as f32);
        }
        marker.mark(1, [state.player]);
        marker.set(4, state.player, state.strength as f32);
    }
}

const GRID_LINE: Shape = Shape::fill(Colour::hex(0xD5D2E6), SQUARE);
const OFF_WHITE: Colour = Colour::hex(0xF5F4FB);
const LILAC: Colour = Colour::hex(0xB9B0E6);
const INDIGO: Colour = Colour::hex(0x4B4380);
const ORANGE: Colour = Colour::hex(0xF2843B);
const CYAN: Colour = Colour::hex(0x4FD8D0);

pub static CLEARED: Sprite =
    Sprite::ground("cleared", '·', OFF_WHITE, &[GRID_LINE, Shape::fill(OFF_WHITE, SLAB)]);
static WEAKER: Sprite =
    Sprite::ground("weaker", ' ', LILAC, &[GRID_LINE, Shape::fill(LILAC, SLAB)]);
pub static TOO_STRONG: Sprite =
    Sprite::ground("too strong", ' ', INDIGO, &[GRID_LINE, Shape::fill(INDIGO, SLAB)]);

pub static PLAYER: Sprite = Sprite::figure(
    "player",
    'P',
    ORANGE,
    &[
        Shape::inked(ORANGE, "M24 88q0-20 26-20t26 20z"),
        Shape::inked(ORANGE, "M20 36h60q6 0 6 6v8q0 6-6 6H20q-6 0-6-6v-8q0-6 6-6z"),
        Shape::inked(Colour::WHITE, "M20 44a30 30 0 1 0 60 0a30 30 0 1 0-60 0"),
        Shape::inked(Colour::hex(0x2E3A66), "M44 30h12a15 15 0 0 1 0 30H44a15 15 0 0 1 0-30z"),
        Shape::line(CYAN, 3.5, "M36 45q0-8 9-8"),
    ],
);

/// It keeps to the top of its cell, above the number.
pub static MINE: Sprite = Sprite::figure(
    "mine",
    'M',
    CYAN,
    &[
        Shape::inked(CYAN, "M36 12h28l13 16-27 29-27-29z"),
        Shape::fill(Colour::hex(0xD2FAF6), "M50 14l10 14-10 25-10-25z"),
        Shape::line(Colour::INK, 2.0, "M23 28h54M36 12l4 16 10 29 10-29 4-16M40 28l10-16 10 16"),
    ],
);
