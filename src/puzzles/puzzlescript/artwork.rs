//! A game's objects as sprites, built once and shared by its levels.

use std::collections::HashSet;

use super::compile::CompiledGame;
use super::parse::names::ObjectId;
use super::parse::palette::Color;

use crate::model::scene::{Colour, Sprite};

/// The backdrop and the objects' sprites.
pub struct Artwork {
    pub backdrop: Sprite,
    /// Each visible object, from the bottom layer up.
    pub objects: Vec<(ObjectId, Sprite)>,
}

impl Artwork {
    pub fn new(game: &CompiledGame) -> Self {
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

/// A character for each object in text output: its symbol in the legend, or else an unused one.
fn symbols(game: &CompiledGame) -> Vec<char> {
    let mut symbols = vec![None; game.layers.objects];
    let mut taken = HashSet::new();
    let mut glyphs: Vec<_> =
        game.source.names.glyphs().filter(|(glyph, _)| !glyph.is_control()).collect();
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
