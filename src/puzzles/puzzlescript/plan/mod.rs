//! From a [`CompiledGame`] and one of its levels to an [`Engine`] that is made for that level.

pub mod bounds;
mod invariants;
mod key_fields;
mod link;
mod pattern;
mod strategy;
mod watch;

use self::bounds::Bounds;
use super::compile::{CompiledGame, ObjectPlanes};
use super::grid::Grid;
use super::parse::levels::Map;
use super::parse::syntax::Commands;
use super::run::board::Board;
use super::run::engine::Engine;
use super::run::key::KeyCodec;
use super::run::turn::{InitialState, OutOfBudget, Position, TurnRunner};
use crate::search::Budget;

/// An engine that runs every rule on every cell, and so rests on no reasoning about the level.
/// It is for playing only: it has no keys.
pub fn generic(game: &CompiledGame, map: &Map, budget: &Budget) -> Result<Engine, OutOfBudget> {
    let grid = Grid::new(map.width(), map.height());
    let drawn = game.initial_planes(map, &grid);
    let program = link::link(game, &Bounds::unconstrained(&game.layers, &grid), &drawn);
    let board = Board::new(&program, &drawn);
    let checkpoint = (!program.runs_rules_on_start).then(|| board.clone());
    let mut runner = TurnRunner::new(&program, board, checkpoint);
    runner.rewriter.meter.budget = budget.clone();
    let again = runner.start_level(&program)?;
    let position = Position { board: runner.rewriter.board, checkpoint: runner.checkpoint };
    Ok(Engine {
        initial: InitialState { position, again },
        codec: KeyCodec::new(&program, Vec::new()),
        keeps_checkpoint: game.uses(Commands::RESTART),
        program,
    })
}

/// An engine that plays just as the whole one does, but leaves out all that `bounds` rule out.
pub fn specialised(
    game: &CompiledGame,
    bounds: &Bounds,
    initial: &InitialState<ObjectPlanes>,
) -> Engine {
    let board = &initial.position.board;
    let program = link::link(game, bounds, board);
    Engine {
        initial: initial.map(|planes| Board::new(&program, planes)),
        codec: KeyCodec::new(&program, key_fields::key_fields(game, bounds, board, &program)),
        keeps_checkpoint: program.uses(Commands::CHECKPOINT) && game.uses(Commands::RESTART),
        program,
    }
}
