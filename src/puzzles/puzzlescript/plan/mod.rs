//! From a [`Game`] and one of its levels to an [`Engine`] that is made for that level.

pub mod bounds;
mod census;
mod fields;
mod link;
mod method;
mod probe;
mod watch;

use self::bounds::Bounds;
use super::compile::{Game, Picture};
use super::grid::Grid;
use super::parse::levels::Map;
use super::parse::syntax::Commands;
use super::run::board::Board;
use super::run::engine::Engine;
use super::run::key::Codec;
use super::run::turn::{Opening, OutOfBudget, Position, Runner};
use crate::search::Budget;

/// An engine that runs every rule on every cell, and so rests on no reasoning about the level.
/// It is for playing only: it has no keys.
pub fn whole(game: &Game, map: &Map, budget: &Budget) -> Result<Engine, OutOfBudget> {
    let grid = Grid::new(map.width(), map.height());
    let drawn = game.picture(map, &grid);
    let program = link::link(game, &Bounds::anything(&game.layers, &grid), &drawn);
    let board = Board::new(&program, &drawn);
    let checkpoint = (!program.runs_rules_on_start).then(|| board.clone());
    let mut runner = Runner::new(&program, board, checkpoint);
    runner.rewriter.meter.budget = budget.clone();
    let again = runner.start_level(&program)?;
    let position = Position { board: runner.rewriter.board, checkpoint: runner.checkpoint };
    Ok(Engine {
        opening: Opening { position, again },
        codec: Codec::new(&program, Vec::new()),
        keeps_checkpoint: game.uses(Commands::RESTART),
        program,
    })
}

/// An engine that plays just as the whole one does, but leaves out all that `bounds` rule out.
pub fn tailored(game: &Game, bounds: &Bounds, opening: &Opening<Picture>) -> Engine {
    let board = &opening.position.board;
    let program = link::link(game, bounds, board);
    Engine {
        opening: opening.map(|picture| Board::new(&program, picture)),
        codec: Codec::new(&program, fields::fields(game, bounds, board, &program)),
        keeps_checkpoint: program.uses(Commands::CHECKPOINT) && game.uses(Commands::RESTART),
        program,
    }
}
