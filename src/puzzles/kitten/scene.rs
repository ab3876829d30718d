//! What a kitten level looks like: its scene and sprites, and its planes for an agent.

use super::rules::{Kitten, State};
use crate::model::scene::stock::{FLOOR, WALL};
use crate::model::scene::{Colour, Draw, Scene, Shape, Sprite};
use crate::model::{Marker, Move, Observe, Plane};
use crate::search::{Budget, Stop};

impl Draw for Kitten {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let board = Scene::new(self.size(), |cell, tile| {
            tile.sprites.push(if self.walls.contains(cell) { &WALL } else { &FLOOR });
        });
        board
            .with_piece(&CAT, state.cat)
            .with_piece(&KITTEN, self.kitten)
            .with_piece(&DOG, state.dog)
            .with_revision(0)
    }

    fn substeps(
        &self,
        state: &State,
        mv: Move,
        _: &Budget,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Stop> {
        self.turn(&mut state.clone(), mv, |between| show(self.scene(between)));
        Ok(())
    }
}

impl Observe for Kitten {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["wall", "kitten", "cat", "dog"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, self.walls.iter());
        marker.mark(1, [self.kitten]);
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(2, [state.cat]);
        marker.mark(3, state.dog);
    }
}

const GINGER: Colour = Colour::hex(0xF7A440);
const CREAM: Colour = Colour::hex(0xFFF6E6);
const PINK: Colour = Colour::hex(0xF08C9B);
const BROWN: Colour = Colour::hex(0x7D5440);

pub static CAT: Sprite = Sprite::figure(
    "cat",
    'C',
    GINGER,
    &[
        Shape::inked(
            GINGER,
            "M19 46L17 16q0-4 4-2L39 27q11-3 22 0L79 14q4-2 4 2L81 46q5 10 2 20\
             C78 81 63 86 50 86S22 81 17 66q-3-10 2-20z",
        ),
        Shape::fill(CREAM, "M23 22l11 8-10 9zM77 22l-11 8 10 9z"),
        Shape::fill(CREAM, "M34 71a16 11 0 1 0 32 0a16 11 0 1 0-32 0"),
        Shape::line(Colour::hex(0xCF7420), 3.5, "M50 31v10M42 32l1 6M58 32l-1 6"),
        Shape::line(Colour::INK, 8.0, "M35 52v3M65 52v3"),
        Shape::new(Colour::INK, Colour::INK, 2.0, "M46 63h8l-4 4z"),
        Shape::line(Colour::INK, 2.4, "M50 67q-1 8-8 6M50 67q1 8 8 6"),
        Shape::line(Colour::INK, 2.2, "M8 60l17 3M9 73l16-4M92 60l-17 3M91 73l-16-4"),
    ],
);

pub static KITTEN: Sprite = Sprite::figure(
    "kitten",
    'K',
    Colour::hex(0x2FA58B),
    &[
        Shape::inked(
            Colour::WHITE,
            "M27 38L26 16q0-3 3-2L42 24q8-2 16 0L71 14q3-1 3 2L73 38q5 9 2 18\
             Q70 70 50 70T25 56q-3-9 2-18z",
        ),
        Shape::fill(PINK, "M31 21l7 6-7 6zM69 21l-7 6 7 6zM46 50h8l-4 5z"),
        Shape::line(Colour::INK, 7.5, "M39 44v1M61 44v1"),
        Shape::inked(Colour::hex(0x2FA58B), "M18 66h64l-5 17q-1 5-7 5H30q-6 0-7-5z"),
        Shape::line(Colour::hex(0x1E7A67), 3.0, "M32 74l1 8M44 74v8M56 74v8M68 74l-1 8"),
        Shape::inked(Colour::hex(0x7FD6C0), "M18 61h64a4 4 0 0 1 0 9H18a4 4 0 0 1 0-9z"),
        Shape::inked(Colour::WHITE, "M30 63a6 6 0 1 0 12 0a6 6 0 1 0-12 0"),
        Shape::inked(Colour::WHITE, "M58 63a6 6 0 1 0 12 0a6 6 0 1 0-12 0"),
    ],
);

pub static DOG: Sprite = Sprite::figure(
    "dog",
    '@',
    Colour::hex(0xA82F2B),
    &[
        Shape::inked(Colour::hex(0xD9453C), "M25 70h50v12q-25 16-50 0z"),
        Shape::inked(
            BROWN,
            "M50 15C68 15 78 24 79 42l2 20Q80 80 50 80T19 62l2-20C22 24 32 15 50 15z",
        ),
        Shape::inked(
            Colour::hex(0x46302A),
            "M33 17Q14 12 8 32q-4 18 6 20Q24 50 33 17zM67 17Q86 12 92 32q4 18-6 20Q76 50 67 17z",
        ),
        Shape::fill(
            Colour::hex(0xEBD3B5),
            "M47 18h6l2 28q17 4 18 18Q72 77 50 77T27 64q1-14 18-18z",
        ),
        Shape::line(Colour::WHITE, 11.0, "M37 41v.1M63 41v.1"),
        Shape::line(Colour::INK, 6.0, "M38 42v.1M62 42v.1"),
        Shape::line(Colour::INK, 4.5, "M30 32l14 6M70 32l-14 6"),
        Shape::new(Colour::INK, Colour::INK, 4.0, "M44 52h12q-1 6-6 6t-6-6z"),
        Shape::line(Colour::INK, 2.8, "M50 58v6M34 70q16-12 32 0"),
        Shape::new(Colour::WHITE, Colour::INK, 1.8, "M35 69l2-9 5 6zM65 69l-2-9-5 6z"),
    ],
);
