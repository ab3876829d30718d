//! Unpacks a batch of keys, makes each move from all of them, and packs the results.

use super::board::SlicedBoard;
use super::keys::{PlainKeys, SlicedKeys};
use super::lanes::Lanes;
use super::rewrite::{MAX_MATCHES, Match};
use super::turn::{Results, TurnRunner};
use crate::model::Move;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::engine::{Engine, as_input};
use crate::puzzles::puzzlescript::run::meter::WorkMeter;
use crate::search::{Budget, Reservation};

pub struct SlicedPlayer {
    runner: TurnRunner,
    /// The positions that the moves are made from. Between batches, the initial board.
    base: SlicedBoard,
    _memory: Reservation,
}

impl SlicedPlayer {
    /// `None` if it would take much of the memory, which the search has a better use for.
    pub fn new(engine: &Engine, budget: &Budget) -> Option<Box<Self>> {
        let words = engine.program.layout.words;
        let slices = 64 * (3 * words + (Motion::ALL.len() + 1) * engine.key_words());
        let bytes = slices * size_of::<Lanes>() + 2 * MAX_MATCHES * size_of::<Match>();
        drop(budget.reserve(8 * bytes * budget.available_threads()).ok()?);
        Some(Box::new(Self {
            _memory: budget.reserve(bytes).ok()?,
            runner: TurnRunner::new(engine, WorkMeter::new(budget.clone())),
            base: SlicedBoard::new(&engine.initial.position.board, words),
        }))
    }

    /// The results of each move, with the keys of the lanes that go on. `None` if a limit cut it
    /// short, which leaves this player in the middle of a turn.
    pub fn play(
        &mut self,
        engine: &Engine,
        moves: &[Move],
        keys: &[u64],
    ) -> Option<Vec<(Results, PlainKeys)>> {
        let lanes = Lanes::first(keys.len() / engine.key_words());
        let keys = SlicedKeys::new(keys, engine.key_words());
        keys.toggle(&engine.codec, &mut self.base);
        let play = |&mv: &Move| {
            let input = as_input(Motion::from_move(mv));
            let mut results = self.runner.play(&engine.program, &self.base, input, lanes).ok()?;
            let (keys, failed) =
                keys.patched(engine, [&self.base, self.runner.board()], results.on);
            results.on -= failed;
            results.deferred |= failed;
            Some((results, keys))
        };
        let results = moves.iter().map(play).collect();
        keys.toggle(&engine.codec, &mut self.base);
        results
    }
}
