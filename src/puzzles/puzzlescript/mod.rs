//! PuzzleScript: games that bring their own rules.
//!
//! A game goes through four stages, a folder each:
//!
//! - [`parse`] reads the text.
//! - [`compile`] expands the rules until nothing is left to infer. It runs once per game.
//! - [`plan`] works out what can happen in one level, and links the rules for that level alone.
//! - [`run`] plays turns on a bit plane per object, matching a rule on 64 cells at a time.
//!
//! [`rules`] puts them together as a puzzle, and [`fast`] adds the reductions that `solve` uses.
//!
//! Terms used throughout:
//!
//! - An *occupant* is what one collision layer of one cell holds: an object, or that layer's
//!   *vacancy* if it holds none.
//! - A *motion* is the movement that an occupant has been given and has yet to make.
//! - A *turn* is one run of the rules. A *move* is an input with all its `again` turns.
//! - A *plane* has a bit for each cell, and tells where one object or one motion is.
//! - A *key* is a position packed into a few words for the search.

mod artwork;
mod bitboard;
mod compile;
mod fast;
mod grid;
mod parse;
mod plan;
mod rules;
mod run;
mod scene;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::artwork::Artwork;
use self::compile::CompiledGame;
use self::rules::ScriptLevel;
use super::kind::PuzzleKind;
use crate::format::{Fault, PuzzleFormat, ReadError, ReadLevel, Reader, WholeFile, WholeFileLevel};
use crate::search::Budget;

pub static KIND: PuzzleKind = PuzzleKind {
    format: PuzzleFormat {
        name: "puzzlescript",
        options: &[],
        reader: Reader::WholeFile(WholeFile {
            detect: parse::is_game,
            read: |text, _, budget| {
                let lazily = |level: Result<ScriptLevel, Fault>| -> ReadLevel {
                    let level = level.map(Arc::new);
                    Box::new(move |_| {
                        let level = level.clone()?;
                        Ok(WholeFileLevel {
                            title: level.title(),
                            warnings: level.warnings(),
                            puzzle: level,
                        })
                    })
                };
                Ok(read(text, budget)?.into_iter().map(lazily).collect())
            },
        }),
    },
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/puzzlescript/sokoban.txt"),
    #[cfg(feature = "cli")]
    contest: None,
    generator: None,
};

/// The levels of a game, without its message screens.
fn read(text: &str, budget: &Budget) -> Result<Vec<Result<ScriptLevel, Fault>>, ReadError> {
    let game = Arc::new(CompiledGame::compile(parse::parse(text, budget)?, budget)?);
    let artwork = Arc::new(Artwork::new(&game));
    Ok(game
        .source
        .levels
        .maps
        .iter()
        .map(|map| ScriptLevel::new(&game, &artwork, map.clone()?))
        .collect())
}
