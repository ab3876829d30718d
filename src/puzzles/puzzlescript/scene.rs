//! What a game looks like: its own sprites, stacked in the order of their layers.

use std::collections::HashSet;

use super::compile::{Game, Picture};
use super::parse::names::ObjectId;
use super::parse::palette::Color;
use super::rules::{Level, State, key};
use crate::model::scene::{Colour, Draw, Scene, Sprite, stock};
use crate::model::{Cell, Move, Size};
use crate::search::Step;

/// The sprites of a game, shared by its levels.
pub struct Artwork {
    backdrop: Sprite,
    /// Each object that can be seen, from the ground up.
    objects: Vec<(ObjectId, Sprite)>,
}

impl Artwork {
    pub fn new(game: &Game) -> Self {
        let colour = |color: Color| {
            color.map_or(Colour::CLEAR, |[red, green, blue]| Colour([red, green, blue, 255]))
        };
        let mut objects = Vec::new();
        for ((id, object), symbol) in game.source.objects.list.iter().enumerate().zip(symbols(game))
        {
            let pixels = std::array::from_fn(|row| {
                std::array::from_fn(|column| colour(object.pixel(row, column)))
            });
            let sprite = Sprite::pixels(object.name.clone(), symbol, pixels);
            objects.extend((sprite.colour.opacity() > 0).then_some((id, sprite)));
        }
        objects.sort_by_key(|&(id, _)| game.layers.of(id));
        Self {
            backdrop: Sprite::backdrop(colour(
                game.source.prelude.background_color().or(Some([0; 3])),
            )),
            objects,
        }
    }
}

/// A character for each object: the one that draws it in a level, or else a free one.
fn symbols(game: &Game) -> Vec<char> {
    let mut symbols = vec![None; game.layers.objects];
    let mut taken = HashSet::new();
    let mut glyphs: Vec<_> = game.source.names.glyphs().collect();
    glyphs.sort_by_key(|(_, objects)| objects.len());
    for (glyph, objects) in glyphs {
        let top = objects.iter().copied().max_by_key(|&object| game.layers.of(object));
        if let Some(symbol @ None) = top.map(|object| &mut symbols[object]) {
            *symbol = Some(glyph.to_ascii_uppercase());
            taken.extend(*symbol);
        }
    }
    let choose = |(symbol, name): (Option<char>, &str)| {
        let mut candidates = name.chars().filter(char::is_ascii).chain('a'..='z').chain('!'..='~');
        symbol.or_else(|| candidates.find(|&candidate| taken.insert(candidate))).unwrap_or('?')
    };
    symbols
        .into_iter()
        .zip(game.source.objects.list.iter().map(|object| &*object.name))
        .map(choose)
        .collect()
}

impl Level {
    fn draw(&self, picture: Picture) -> Scene<'_> {
        let (grid, art) = (&self.whole().program.grid, &*self.artwork);
        let player =
            self.game.player.objects().iter().find_map(|&object| picture[object].iter().next());
        let player = player.map(|cell| Cell {
            row: (cell % grid.height) as u32,
            col: (cell / grid.height) as u32,
        });
        let size = Size { rows: grid.height as u32, cols: grid.width as u32 };
        let scene = Scene::new(size, move |cell, tile| {
            let cell = grid.cell(cell.row as usize, cell.col as usize);
            let present = art.objects.iter().filter(|&&(object, _)| picture[object].contains(cell));
            tile.sprites.push(&art.backdrop);
            tile.sprites.extend(present.map(|(_, sprite)| sprite));
        });
        scene.with_piece(&stock::UNSEEN, player)
    }
}

impl Draw for Level {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        self.draw(self.position(state).board)
    }

    /// A frame for each `again` turn of a legal move.
    fn substeps(&self, state: &State, mv: Move, show: &mut dyn FnMut(Scene<'_>)) {
        let whole = self.whole();
        let machine = || whole.machine(&self.position(state), state.machine.budget());
        if !matches!(whole.play(&mut machine(), key(mv), |_| ()), Step::Illegal(_)) {
            whole.play(&mut machine(), key(mv), |board| {
                show(self.draw(board.picture(&whole.program)))
            });
        }
    }
}
