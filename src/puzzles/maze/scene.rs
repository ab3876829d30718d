//! What a maze looks like: its scene and sprites, and its planes for an agent.

use super::rules::{Edge, Maze, State};
use crate::model::scene::stock::{FLOOR, SLAB};
use crate::model::scene::{Border, Colour, Draw, Scene, Shape, Sprite};
use crate::model::{Cell, Marker, Move, Observe, Plane};
use crate::search::{Budget, Stop};

impl Draw for Maze {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let board = Scene::new(self.size, |cell, tile| {
            tile.sprites.push(&FLOOR);
            tile.sprites.extend((cell == self.exit).then_some(&EXIT));
            tile.sprites.extend(self.traps.contains(cell).then_some(&TRAP));
            tile.sprites.extend(self.keys.contains(cell).then_some(&KEY));
        });
        let border = |cell, step| match self.edge(cell, step) {
            Edge::Open => Border::Nothing,
            Edge::Wall => Border::Wall,
            gate if gate.is_open(state.flipped) => Border::OpenGate,
            _ => Border::ClosedGate,
        };
        let scene = board.with_borders(border).with_revision(state.flipped.into());
        let chasers = self.kinds.iter().zip(state.chasers);
        chasers.fold(scene.with_piece(&HERO, state.hero), |scene, (&kind, cell)| {
            scene.with_piece(&CHASERS[kind as usize], cell)
        })
    }

    fn substeps(
        &self,
        state: &State,
        mv: Move,
        _: &Budget,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Stop> {
        // A round in which no chaser moves is not shown.
        let (mut after, mut rounds) = (*state, Vec::new());
        self.turn(&mut after, mv, |between| rounds.push(*between));
        rounds.dedup();
        rounds.iter().filter(|&&round| round != after).for_each(|round| show(self.scene(round)));
        Ok(())
    }
}

impl Observe for Maze {
    fn planes(&self) -> Vec<Plane> {
        let cells = ["exit", "trap", "key", "hero", "M", "V", "S", "Z"];
        let walls = ["wall right", "wall below"];
        let gates =
            ["closed gate right", "closed gate below", "open gate right", "open gate below"];
        Plane::named(cells.into_iter().chain(walls).chain(gates))
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, [self.exit]);
        marker.mark(1, self.traps.iter());
        marker.mark(2, self.keys.iter());
        for (side, cell, edge) in self.sides() {
            marker.mark(8 + side, (edge == Edge::Wall).then_some(cell));
        }
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(3, [state.hero]);
        self.chasers(state).for_each(|(kind, cell)| marker.mark(4 + kind as usize, [cell]));
        for (side, cell, edge) in self.sides() {
            if matches!(edge, Edge::ClosedGate | Edge::OpenGate) {
                marker.mark(if edge.is_open(state.flipped) { 12 } else { 10 } + side, [cell]);
            }
        }
    }
}

impl Maze {
    /// The edge on the right of each cell, as side 0, and the one below it, as side 1.
    fn sides(&self) -> impl Iterator<Item = (usize, Cell, Edge)> {
        self.size.cells().flat_map(|cell| {
            [(0, cell, self.edge(cell, Move::Right)), (1, cell, self.edge(cell, Move::Down))]
        })
    }
}

const BLUE: Colour = Colour::hex(0x3E8EDE);
const GOLD: Colour = Colour::hex(0xF5C043);
const GREEN: Colour = Colour::hex(0x2FA57B);
const BONE: Colour = Colour::hex(0xFFF6E0);
const RED: Colour = Colour::hex(0xBA2F2B);
const PLUM: Colour = Colour::hex(0x74479E);
const RUST: Colour = Colour::hex(0xD9782D);
const TEAL: Colour = Colour::hex(0x2B8A94);

pub static HERO: Sprite = Sprite::figure(
    "hero",
    'T',
    BLUE,
    &[
        Shape::inked(BLUE, "M50 11q12 0 14 6L57 36H43L36 17q2-6 14-6z"),
        Shape::inked(Colour::hex(0xFAD7B5), "M28 52h44v16Q70 87 50 87T28 68z"),
        Shape::inked(
            GOLD,
            "M50 28C68 28 78 40 78 56v22q-6 4-12 2l2-26Q60 48 54 52l-4 9-4-9Q40 48 32 54l2 26\
             q-6 2-12-2V56C22 40 32 28 50 28z",
        ),
        Shape::line(BONE, 3.0, "M30 45q4-8 12-10"),
        Shape::line(Colour::INK, 6.0, "M41 62v2M59 62v2"),
        Shape::line(Colour::INK, 2.6, "M44 75q6 5 12 0"),
    ],
);

/// In the order of `Chaser::ALL`. A badge shows the axis that each tries first.
pub static CHASERS: [Sprite; 4] = [
    Sprite::figure("fast, horizontal first", 'M', RED, &minotaur(RED, HORIZONTAL)),
    Sprite::figure("fast, vertical first", 'V', PLUM, &minotaur(PLUM, VERTICAL)),
    Sprite::figure("slow, horizontal first", 'S', RUST, &scarab(RUST, HORIZONTAL)),
    Sprite::figure("slow, vertical first", 'Z', TEAL, &scarab(TEAL, VERTICAL)),
];

const BADGE: &str = "M64 77a13 13 0 1 0 26 0a13 13 0 1 0-26 0";
const HORIZONTAL: &str = "M69 77h16M73 73l-4 4 4 4M81 73l4 4-4 4";
const VERTICAL: &str = "M77 69v16M73 73l4-4 4 4M73 81l4 4 4-4";

const fn minotaur(hide: Colour, arrow: &'static str) -> [Shape; 10] {
    [
        Shape::inked(BONE, "M32 42Q8 38 14 12Q20 27 38 28zM68 42Q92 38 86 12Q80 27 62 28z"),
        Shape::inked(hide, "M50 23C66 23 75 32 75 46L68 70H32L25 46C25 32 34 23 50 23z"),
        Shape::inked(Colour::hex(0xEBC3AB), "M29 69q0-12 21-12t21 12q0 13-21 13T29 69z"),
        Shape::line(Colour::WHITE, 10.0, "M39 46v.1M61 46v.1"),
        Shape::line(Colour::INK, 5.5, "M40 47v.1M60 47v.1M43 68v1M57 68v1"),
        Shape::line(Colour::INK, 4.0, "M32 38l13 5M68 38l-13 5"),
        Shape::line(Colour::INK, 6.5, "M44 77a7 7 0 1 0 12 0"),
        Shape::line(GOLD, 3.0, "M44 77a7 7 0 1 0 12 0"),
        Shape::new(Colour::WHITE, Colour::INK, 2.5, BADGE),
        Shape::line(Colour::INK, 2.5, arrow),
    ]
}

const fn scarab(shell: Colour, arrow: &'static str) -> [Shape; 8] {
    [
        Shape::line(
            Colour::INK,
            4.0,
            "M30 48l-11-4-3-9M27 60H13M30 72l-10 5-2 9M70 48l11-4 3-9M73 60h14\
             M42 26q-8-10 2-14M58 26q8-10-2-14",
        ),
        Shape::inked(Colour::hex(0x4A4458), "M35 42q-2-19 15-19t15 19z"),
        Shape::inked(shell, "M50 38C67 38 74 46 74 60S64 86 50 86 26 74 26 60 33 38 50 38z"),
        Shape::line(Colour::INK, 3.0, "M28 51q22 6 44 0M50 54v31"),
        Shape::line(BONE, 3.0, "M34 61q0 9 6 14"),
        Shape::line(Colour::WHITE, 6.0, "M44 31v.1M56 31v.1"),
        Shape::new(Colour::WHITE, Colour::INK, 2.5, BADGE),
        Shape::line(Colour::INK, 2.5, arrow),
    ]
}

pub static EXIT: Sprite = Sprite::figure(
    "exit",
    'E',
    GREEN,
    &[
        Shape::fill(Colour::hex(0xCDEBD5), SLAB),
        Shape::inked(GREEN, "M22 84V44a28 28 0 0 1 56 0v40z"),
        Shape::new(Colour::hex(0x17483A), Colour::INK, 2.5, "M32 84V45a18 18 0 0 1 36 0v39z"),
        Shape::new(BONE, Colour::INK, 2.5, "M32 84v-9h9v-9h9v-9h9v-9h9v36z"),
    ],
);

pub static TRAP: Sprite = Sprite::figure(
    "trap",
    'O',
    Colour::hex(0x4A4458),
    &[
        Shape::inked(Colour::hex(0x4A4458), "M17 50a33 33 0 1 0 66 0a33 33 0 1 0-66 0"),
        Shape::new(
            BONE,
            BONE,
            1.5,
            "M28 52l6-20 6 20zM44 46l6-21 6 21zM60 52l6-20 6 20zM35 72l6-19 6 19zM53 72l6-19 6 19z",
        ),
    ],
);

pub static KEY: Sprite = Sprite::figure(
    "key",
    'K',
    GOLD,
    &[
        Shape::inked(GOLD, "M47 45H83v21h-9V56h-5v8h-9v-8H47a16 16 0 1 1 0-11z"),
        Shape::new(BONE, Colour::INK, 3.0, "M26 50.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0"),
    ],
);
