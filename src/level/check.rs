//! Replaying someone's moves, and finding where they went wrong.

use super::{Engine, Game, Level, Move};
use crate::search::{Budget, Step, Stopped};

/// What came of a list of moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// How the replay ended.
    pub ending: Ending,
    /// The last move examined, from 1, or 0 if none was.
    pub last_move: usize,
    /// The ending in words, such as the rule that was broken.
    pub reason: String,
}

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The last move wins.
    Won,
    /// A move loses.
    Lost,
    /// A move can't be made, or comes after the end.
    Illegal,
    /// The moves run out while play goes on.
    Unfinished,
}

/// The greatest number of some moves after which a win was still possible, if it ever was.
pub type LastWinnable = Result<Option<usize>, Stopped>;

impl Check {
    pub(crate) fn of(game: &mut dyn Game, moves: &[Move]) -> Self {
        let (mut step, mut last_move) = (game.status().clone(), 0);
        while last_move < moves.len() && matches!(step, Step::On | Step::Won) {
            step = game.step(moves[last_move]);
            last_move += 1;
        }
        let (ending, reason) = match step {
            Step::Won => (Ending::Won, "the level is won".into()),
            Step::On => (Ending::Unfinished, "the moves end before the level is won".into()),
            Step::Lost(reason) => (Ending::Lost, reason),
            Step::Illegal(reason) => (Ending::Illegal, reason),
        };
        Self { ending, last_move, reason }
    }
}

impl Level {
    /// Once no win is left none comes back, so a binary search finds the point.
    pub(crate) fn last_winnable(
        &self,
        moves: &[Move],
        engine: Engine,
        budget: &Budget,
    ) -> LastWinnable {
        let end = self.after(moves);
        let mut hopeless = end.played() as usize;
        if end.can_win(engine, budget)? {
            return Ok(Some(hopeless));
        }
        let mut winnable = self.play();
        if hopeless == 0 || !winnable.can_win(engine, budget)? {
            return Ok(None);
        }
        // The very last move is the likeliest to be the fatal one, so it is tried first.
        let mut guess = hopeless - 1;
        while guess > winnable.played() as usize {
            let mut game = winnable.fork();
            Check::of(&mut *game, &moves[winnable.played() as usize..guess]);
            if game.can_win(engine, budget)? {
                winnable = game;
            } else {
                hopeless = guess;
            }
            guess = hopeless.midpoint(winnable.played() as usize);
        }
        Ok(Some(guess))
    }
}
