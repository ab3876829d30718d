//! Makes every move from a batch of positions: sliced where that pays, and else one by one.

use super::keys::PlainKeys;
use super::lanes::LANES;
use super::player::SlicedPlayer;
use super::turn::Results;
use crate::model::Move;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::engine::{Engine, Simulator};
use crate::search::{BatchResults, Budget, Step};

/// Fewer positions than this are played faster one by one.
const MIN_BATCH: usize = 48;
/// Larger boards would fall out of the cache.
const MAX_BOARD_WORDS: usize = 1 << 12;
const MAX_KEY_WORDS: usize = 64;
/// After a batch that was mostly deferred, this many are played one by one.
const BATCHES_TO_SKIP: usize = 16;

/// One thread's workspace. It holds nothing of a position, so a clone starts afresh.
#[derive(Default)]
pub struct BatchPlayer {
    sliced: Option<Box<SlicedPlayer>>,
    /// How many positions have been played one by one. A small search is over before it would pay
    /// to set up the sliced boards.
    played: usize,
    /// The count of those before which slicing is not to be tried again.
    retry_at: usize,
}

impl Clone for BatchPlayer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BatchPlayer {
    /// How many positions it is best given at once, if `engine` can be sliced at all.
    pub fn batch_size(engine: &Engine) -> Option<usize> {
        let is_small =
            engine.program.layout.words <= MAX_BOARD_WORDS && engine.key_words() <= MAX_KEY_WORDS;
        (is_small && !engine.keeps_checkpoint).then_some(LANES)
    }

    /// Makes each of `moves` from each of `keys`.
    #[inline]
    pub fn expand(
        &mut self,
        engine: &Engine,
        simulator: &mut Simulator,
        moves: &[Move],
        keys: &[u64],
        successors: &mut BatchResults,
    ) {
        let sliced = self.play_sliced(engine, moves, keys, simulator.budget()).unwrap_or_default();
        for (lane, key) in keys.chunks_exact(engine.key_words()).enumerate() {
            let mut is_prepared = false;
            for (nth, &mv) in moves.iter().enumerate() {
                match sliced.get(nth) {
                    Some((results, keys)) if results.on.contains(lane) => {
                        successors.add(lane, |key| keys.read(lane, key));
                    }
                    Some((results, _)) if results.won.contains(lane) => successors.add_win(lane),
                    Some((results, _)) if !results.deferred.contains(lane) => {}
                    _ => {
                        if !std::mem::replace(&mut is_prepared, true) {
                            engine.prepare_expansion(simulator, key);
                        }
                        match engine.try_input(simulator, Motion::from_move(mv)) {
                            Some(Step::On) => successors.add(lane, |it| engine.pack(simulator, it)),
                            Some(Step::Won) => successors.add_win(lane),
                            _ => {}
                        }
                    }
                }
            }
        }
    }

    fn play_sliced(
        &mut self,
        engine: &Engine,
        moves: &[Move],
        keys: &[u64],
        budget: &Budget,
    ) -> Option<Vec<(Results, PlainKeys)>> {
        let count = keys.len() / engine.key_words();
        if !(MIN_BATCH..=Self::batch_size(engine)?).contains(&count)
            || self.played < self.retry_at.max(4 * engine.program.layout.words)
            || !engine.is_sound()
        {
            self.played += count;
            return None;
        }
        let player = self.sliced.take().or_else(|| SlicedPlayer::new(engine, budget));
        let played = player.and_then(|mut player| {
            let results = player.play(engine, moves, keys)?;
            self.sliced = Some(player);
            Some(results)
        });
        let deferred = played.iter().flatten().map(|(results, _)| results.deferred.len());
        if played.is_none() || 2 * deferred.sum::<usize>() > count * moves.len() {
            self.retry_at = self.played + BATCHES_TO_SKIP * LANES;
        }
        played
    }
}
